package ops

import (
	"slices"

	"marceau/internal/engine"
	"marceau/internal/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "case",
		Summary: "Send each row into the pipeline after the first function that is true of it.",
		Details: "A last pipeline with no function takes the other rows; without one they are dropped. Each " +
			"pipeline is one stream for the whole command, so a `sort` or a `red` in it sees all its rows. " +
			"At the end they finish in the order written.",
		Operands: []op.Operand{{Name: "BRANCH", Kind: op.Written, Many: true,
			Help: "A function and a pipeline, at least once, and then perhaps a pipeline alone."}},
		Examples: []op.Example{{
			Run:  "gen 5 | case (n: n % 2 == 1) (| (n: f'odd {n}') |) (| red + |)",
			Want: "odd 1\nodd 3\n6\n",
		}},
		Start: startCase,
	})
}

type caseBranch struct {
	op.Branch
	test value.Callable // Nil for the branch that takes every row.
}

type caseBranches []caseBranch

func startCase(c *op.Call) (op.Stage, error) {
	arguments := c.All("BRANCH")
	if len(arguments) < 2 {
		return op.Stage{}, c.UsageError("it needs a function and a pipeline")
	}
	var branches caseBranches
	for pair := range slices.Chunk(arguments, 2) {
		branch, err := openCaseBranch(c, pair)
		if err != nil {
			return op.Stage{}, branches.close(err)
		}
		branches = append(branches, branch)
	}
	return op.Stage{
		Push:  func(row stream.Row) error { return branches.push(c, row) },
		End:   branches.end,
		Close: branches.close,
	}, nil
}

func openCaseBranch(c *op.Call, arguments []op.Argument) (branch caseBranch, err error) {
	if len(arguments) == 2 {
		test, err := c.Resolve(arguments[0].Syntax, op.Function)
		if err != nil {
			return branch, err
		}
		branch.test = test.(value.Callable)
	}
	p, err := c.Resolve(arguments[len(arguments)-1].Syntax, op.Pipeline)
	if err == nil {
		branch.Branch, err = c.Open(p.(*engine.Pipeline), c.Emit)
	}
	return branch, err
}

func (branches caseBranches) push(c *op.Call, row stream.Row) error {
	for _, branch := range branches {
		if branch.test == nil {
			return branch.Push(row)
		}
		result, ok, err := c.Apply(branch.test, row)
		if !ok {
			return err
		}
		if value.Truth(result) {
			return branch.Push(row)
		}
	}
	return nil
}

func (branches caseBranches) end() error {
	for _, branch := range branches {
		if err := branch.End(); err != nil {
			return err
		}
	}
	return nil
}

func (branches caseBranches) close(failure error) error {
	for _, branch := range branches {
		failure = branch.Close(failure)
	}
	return failure
}
