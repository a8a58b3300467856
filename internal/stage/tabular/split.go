package tabular

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// split sends each group of rows through a run of its own.
type split struct {
	call  *op.Call
	block *engine.Pipeline
	keys  terms
	// keyOf, if set, is a function with parameters, which stands for the keys and takes any row.
	keyOf   value.Callable
	values  value.Tuple
	numbers value.Table[int]
	runs    []op.Branch
}

// Split is the stage of by.
func Split(c *op.Call, keys []op.Argument, block *engine.Pipeline) (op.Stage, error) {
	s := &split{call: c, block: block, values: make(value.Tuple, len(keys))}
	if params := block.Syntax.Params; len(params) > len(keys) {
		return op.Stage{}, diag.At(params[len(keys)], "the block has more parameters than there are keys")
	}
	c.OutputColumns, c.MayAddColumns = s.columns, true
	stage := op.Stage{Push: EachRecord(c, s.pushRecord), End: s.end, Close: s.close}
	if lambda, ok := keys[0].Syntax.(*syntax.Lambda); ok && len(keys) == 1 && len(lambda.Params) > 0 {
		s.keyOf, stage.Push = c.Scope.Function(lambda), s.pushRow
		return stage, nil
	}
	for _, key := range keys {
		if err := s.addKey(key.Syntax); err != nil {
			return op.Stage{}, err
		}
	}
	return stage, refuseFlags(c, keys)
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
	s.keys.all = append(s.keys.all, key)
	return err
}

func (s *split) pushRecord(r Record) error {
	if ok, err := s.keys.read(s.call, r, s.values); !ok {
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
	number, added := s.numbers.Insert(record.ByValue(slices.Clone(s.values)))
	if added {
		*number = len(s.runs)
		if err := s.open(s.values); err != nil {
			return err
		}
	}
	return s.runs[*number].Push(row)
}

// runSize is roughly the bytes that a run takes before it holds any row.
const runSize = 2048

// open starts one more run. The block's parameters, if it has any, are the keys.
func (s *split) open(keys []any) error {
	value.CheckSize(len(s.runs)+1, runSize)
	block := s.block
	if len(block.Syntax.Params) > 0 {
		bound := *block.Syntax
		bound.Params = nil
		block = &engine.Pipeline{Syntax: &bound, Scope: block.Bind(keys)}
	}
	run, err := s.call.Open(block, s.call.Emit)
	if err == nil {
		s.runs = append(s.runs, run)
	}
	return err
}

// columns gives those of the block's rows. If there was no group, a run is started just to learn them.
func (s *split) columns() []string {
	if s.call.Inner == nil && s.block.Syntax.Stages != nil && s.call.InputColumns() != nil {
		run, err := s.call.Open(s.block, s.call.Emit)
		if err != nil || run.Close(nil) != nil {
			return nil // With no row to run the block on, its faults do not count.
		}
	}
	return s.call.InnerColumns()
}

// end closes each run as it finishes, to free what it holds.
func (s *split) end() error {
	for len(s.runs) > 0 {
		run := s.runs[0]
		s.runs[0], s.runs = nil, s.runs[1:]
		if err := run.Close(run.End()); err != nil {
			return err
		}
	}
	return nil
}

func (s *split) close(failure error) error {
	for _, run := range s.runs {
		failure = run.Close(failure)
	}
	return failure
}
