package ops

import (
	"slices"

	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "case",
		Summary: "Send each row into the pipeline after the first function that is true of it.",
		Details: "A last pipeline with no function takes the other rows; without one they are dropped. Each " +
			"pipeline is one stream for the whole command, so a `sort` or a `red` in it sees all its rows. " +
			"At the end they finish in the order written. One that got no row starts no program, and runs no block. " +
			"One that leads back to itself is opened only when a row reaches it.\n\n" +
			"First in a command, `case` has one empty row, and runs only the pipeline that it chooses.",
		Place: op.Anywhere,
		Operands: []op.Operand{{Name: "BRANCH", Kind: op.Written, Many: true,
			Help: "A function and a pipeline, at least once, and then perhaps a pipeline alone."}},
		Examples: []op.Example{{
			Run:  "gen 5 | case (n: n % 2 == 1) (| (n: f'odd {n}') |) (| red + |)",
			Want: "odd 1\nodd 3\n6\n",
		}, {
			Run:  "deep = (False)\ncase (deep) (| gen 3 |) (| gen 1 |)",
			Want: "0\n",
		}},
		Start: startCase,
	})
}

type caseBranch struct {
	test     value.Callable // Nil for the branch that takes every row.
	pipeline *engine.Pipeline
	open     op.Branch
}

type caseBranches []*caseBranch

func startCase(c *op.Call) (op.Stage, error) {
	branches, err := resolveCaseBranches(c)
	if err != nil {
		return op.Stage{}, err
	}
	if c.First {
		return op.Stage{Run: func() error { return branches.runChosen(c) }}, nil
	}
	for i, branch := range branches {
		if c.Recurs(branch.pipeline) {
			continue
		}
		branch.open, err = c.Open(branch.pipeline)
		if err != nil {
			return op.Stage{}, branches[:i].close(err)
		}
	}
	return op.Stage{
		Push:     func(row stream.Row) error { return branches.push(c, row) },
		End:      branches.end,
		Close:    branches.close,
		NewTaker: func() op.Taker { return newCaseTaker(c, branches) },
		Needs:    branches.needs,
	}, nil
}

func resolveCaseBranches(c *op.Call) (caseBranches, error) {
	arguments := c.All("BRANCH")
	if len(arguments) < 2 {
		return nil, c.UsageError("it needs a function and a pipeline")
	}
	var branches caseBranches
	for pair := range slices.Chunk(arguments, 2) {
		branch := &caseBranch{}
		if len(pair) == 2 {
			test, err := c.Resolve(pair[0].Syntax, op.Function)
			if err != nil {
				return nil, err
			}
			branch.test = test.(value.Callable)
		}
		p, err := c.Resolve(pair[len(pair)-1].Syntax, op.Pipeline)
		if err != nil {
			return nil, err
		}
		branch.pipeline = p.(*engine.Pipeline)
		branches = append(branches, branch)
	}
	return branches, nil
}

// choose gives the branch that takes a row, or nil.
func (branches caseBranches) choose(c *op.Call, row stream.Row) (*caseBranch, error) {
	for _, branch := range branches {
		if branch.test == nil {
			return branch, nil
		}
		result, ok, err := c.Apply(branch.test, row)
		if !ok {
			return nil, err
		}
		if value.Truth(result) {
			return branch, nil
		}
	}
	return nil, nil
}

func (branches caseBranches) runChosen(c *op.Call) error {
	branch, err := branches.choose(c, stream.Of(value.Tuple{}))
	if branch == nil {
		return err
	}
	return c.RunAlone(branch.pipeline, c.Emit)
}

func (branches caseBranches) push(c *op.Call, row stream.Row) error {
	branch, err := branches.choose(c, row)
	if branch == nil {
		return err
	}
	if branch.open == nil {
		branch.open, err = c.Open(branch.pipeline)
		if err != nil {
			return err
		}
	}
	return branch.open.Push(row)
}

func (branches caseBranches) end() error {
	for _, branch := range branches {
		if branch.open == nil {
			continue
		}
		if err := branch.open.End(); err != nil {
			return err
		}
	}
	return nil
}

func (branches caseBranches) close(failure error) error {
	for _, branch := range branches {
		if branch.open != nil {
			failure = branch.open.Close(failure)
		}
	}
	return failure
}
