package tabular

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/keys"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// split sends each group of rows through a run of its own.
type split struct {
	call  *op.Call
	block *engine.Pipeline
	key   terms
	// keyOf, if set, is a function with parameters, which stands for the keys and takes any row.
	keyOf  value.Callable
	values value.Tuple
	table  keys.Table
	runs   []run
	opened int
	ended  bool
	keeping
	// changed is set once a value has changed since the first run started.
	changed bool
	unwatch func()
}

// run is one group's. Its Branch is nil while all its rows are in the tops.
type run struct {
	op.Branch
	// isLate is set if a value has changed between the start of the first run and its own.
	isLate bool
	// keeps is set if its rows may wait in the tops.
	keeps                  bool
	stopped, pooled, waits bool
	// spared counts the rows that it has yet to hear of.
	spared int
}

// look notes what the run can do, after it has had a row.
func (r *run) look() { r.stopped, r.pooled, r.waits = r.Stopped(), r.IsPooled(), r.Waits() }

// Split is the stage of by.
func Split(c *op.Call, arguments []op.Argument, block *engine.Pipeline) (op.Stage, error) {
	s := &split{call: c, block: block, values: make(value.Tuple, len(arguments))}
	if params := block.Syntax.Params; len(params) > len(arguments) {
		return op.Stage{}, diag.At(params[len(arguments)], "the block has more parameters than there are keys")
	}
	c.OutputColumns, c.MayAddColumns = s.columns, true
	stage := op.Stage{Push: EachRecord(c, s.pushRecord), End: s.end, Close: s.close, Needs: s.needs}
	if lambda, ok := arguments[0].Syntax.(*syntax.Lambda); ok && len(arguments) == 1 && len(lambda.Params) > 0 {
		s.keyOf, stage.Push = c.Scope.Function(lambda), s.pushRow
		stage.NewTaker = func() op.Taker { return &splitTaker{split: s, keyFunction: c.NewEvaluator(s.keyOf)} }
		return stage, nil
	}
	for _, key := range arguments {
		if err := s.addKey(key.Syntax); err != nil {
			return op.Stage{}, err
		}
	}
	stage.NewTaker = func() op.Taker { return &splitTaker{split: s, batch: s.key.newBatch(c)} }
	return stage, refuseFlags(c, arguments)
}

func (s *split) addKey(arg syntax.Arg) error {
	name, expression, err := definition(s.call, arg)
	if err != nil {
		return err
	}
	if lambda, ok := arg.(*syntax.Lambda); ok && len(lambda.Params) == 0 && computesKey(s.call, arg) {
		expression = arg // No column is made of it, so it needs no name.
	}
	key, err := keyTerm(s.call, arg, name, expression)
	s.key.all = append(s.key.all, key)
	return err
}

func (s *split) pushRecord(r Record) error {
	if ok, err := s.key.read(s.call, r, s.values); !ok {
		return err
	}
	return s.send(r.Row)
}

func (s *split) pushRow(row stream.Row) error {
	key, ok, err := s.call.Apply(s.keyOf, row)
	if !ok {
		return err
	}
	s.values[0] = key
	return s.send(row)
}

// send pushes a row into the run for the keys that have just been read.
func (s *split) send(row stream.Row) error {
	number, added := s.table.InsertRow(asKey(s.values)...)
	if added {
		s.runs = append(s.runs, run{})
	}
	return s.push(number, row)
}

func (s *split) push(number int, row stream.Row) error {
	if err := s.catchUp(number); err != nil {
		return err
	}
	r := &s.runs[number]
	err := r.Push(row)
	r.look()
	return err
}

// runSize is roughly the bytes that a run takes before it holds any row.
const runSize = 2048

// open starts a run. The block's parameters, if it has any, are the keys that have just been read.
func (s *split) open(number int) error {
	s.opened++
	value.CheckSize(s.opened, runSize)
	block := s.block
	if len(block.Syntax.Params) > 0 {
		bound, args := *block.Syntax, make([]any, len(block.Syntax.Params))
		for i := range args {
			args[i] = record.Original(s.values[i])
		}
		bound.Params = nil
		block = &engine.Pipeline{Syntax: &bound, Scope: block.Bind(args)}
	}
	branch, err := s.call.Open(block)
	if err != nil {
		return err
	}
	r := &s.runs[number]
	r.Branch, r.isLate = branch, s.changed
	if number == 0 {
		s.unwatch = s.call.Thread.InterpreterLock().BeforeChange(func() { s.changed = true })
		s.startKeeping(branch)
	}
	if !r.isLate && !s.ended && s.call.Shell.Globals().Specialise != nil {
		r.keeps = s.keepsAlike(branch)
		branch.JoinPool(s.runs[0].Branch, number)
	}
	return nil
}

func (s *split) needs(later *stream.KeyTree) *stream.KeyTree {
	if len(s.runs) == 0 || s.runs[0].Branch == nil {
		return &stream.KeyTree{Whole: true}
	}
	needed := s.runs[0].Needs(later).Clone()
	if s.keyOf != nil {
		return op.AddReads(needed, s.keyOf)
	}
	return s.key.addReads(needed)
}

// columns gives those of the block's rows. If there was no group, a run is started just to learn them.
func (s *split) columns() []string {
	if s.ended && s.call.Inner == nil && s.block.Syntax.Stages != nil && s.call.InputColumns() != nil {
		branch, err := s.call.Open(s.block)
		if err != nil || branch.Close(nil) != nil {
			return nil // With no row to run the block on, its faults do not count.
		}
	}
	return s.call.InnerColumns()
}

// end closes each run as it finishes, to free what it holds.
func (s *split) end() error {
	s.ended = true
	for next := 0; next < len(s.runs); {
		first := next
		for next < len(s.runs) && s.runs[next].Branch == nil {
			next++
		}
		if next > first {
			if err := s.call.EmitHeld(s.tops.Chunks(first, next)); err != nil {
				return err
			}
			continue
		}
		err := s.catchUp(next)
		branch := s.runs[next].Branch
		s.runs[next] = run{}
		if err == nil {
			err = branch.End()
		}
		if err := branch.Close(err); err != nil {
			return err
		}
		next++
	}
	return nil
}

func (s *split) close(failure error) error {
	if s.unwatch != nil {
		s.unwatch()
	}
	for _, r := range s.runs {
		if r.Branch != nil {
			failure = r.Close(failure)
		}
	}
	return failure
}
