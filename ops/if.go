package ops

import (
	"marceau/internal/eval/engine"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "if",
		Summary: "Run the block after the first test that holds.",
		Details: "It is written `if TEST BLOCK [elif TEST BLOCK]... [else BLOCK]`. A TEST is an expression, judged " +
			"by its truth, or a block, judged by its success. Such a block's rows are dropped, and its failure is " +
			"not the script's.\n\nPiped rows go into the block that is chosen, or pass on if none is. " +
			"To choose for each row, use `case`.",
		Place:   op.Anywhere,
		Control: true,
		Operands: []op.Operand{
			{Name: "TEST", Kind: op.Written, Help: "An expression or a block."},
			{Name: "BLOCK", Kind: op.Written, Help: "What to run if it holds."},
			{Name: "MORE", Kind: op.Written, Optional: true, Many: true,
				Help: "`elif TEST BLOCK` any number of times, and then perhaps `else BLOCK`."},
		},
		Examples: []op.Example{
			{Run: "if (2 > 3) (| ('more') |) else (| ('less') |)", Want: "less\n"},
			{Run: "if (| test -d . |) (| ('a folder') |)", Want: "a folder\n"},
			{Run: "gen 2 | if (True) (| reverse |)", Want: "1\n0\n"},
		},
		Start: startIf,
	})
}

// ifBranch is a block, and the test that chooses it. That of else is nil.
type ifBranch struct {
	test  *condition
	block *engine.Pipeline
}

func startIf(c *op.Call) (op.Stage, error) {
	branches, err := resolveIfBranches(c)
	if err != nil {
		return op.Stage{}, err
	}
	return c.BlockStage(func() (*op.Block, error) {
		for _, branch := range branches {
			if holds, err := branch.test.holds(c); holds || err != nil {
				return &op.Block{Pipeline: branch.block}, err
			}
		}
		return nil, nil
	}), nil
}

func resolveIfBranches(c *op.Call) (branches []ifBranch, err error) {
	const usage = "usage: if TEST BLOCK [elif TEST BLOCK]... [else BLOCK]"
	for args, tested := c.Syntax.Args, true; ; {
		var branch ifBranch
		if tested {
			branch.test, err = resolveCondition(c, args[0])
			if err != nil {
				return nil, err
			}
			args = args[1:]
		}
		branch.block, err = resolveBlock(c, args[0])
		if err != nil {
			return nil, err
		}
		branches, args = append(branches, branch), args[1:]
		if len(args) == 0 {
			return branches, nil
		}
		switch word := plainText(args[0]); {
		case !tested:
			return nil, diag.At(args[0], "nothing can follow the block of else").WithHint("is a ; missing?")
		case word == "elif" && len(args) >= 3, word == "else" && len(args) >= 2:
			args, tested = args[1:], word == "elif"
		default:
			return nil, diag.At(args[0], "expected elif TEST BLOCK or else BLOCK").WithHint(usage)
		}
	}
}

func plainText(arg syntax.Arg) string {
	word, ok := arg.(*syntax.Word)
	if !ok {
		return ""
	}
	text, _ := word.Plain()
	return text
}

// resolveBlock gives a block that is to run without arguments.
func resolveBlock(c *op.Call, arg syntax.Arg) (*engine.Pipeline, error) {
	resolved, err := c.Resolve(arg, op.Pipeline)
	if err != nil {
		return nil, err
	}
	block := resolved.(*engine.Pipeline)
	return block, refuseParametersOf(arg, block)
}

// condition is the TEST of if or while: an expression, or else a block.
type condition struct {
	expression *engine.Function
	block      *engine.Pipeline
}

func resolveCondition(c *op.Call, arg syntax.Arg) (*condition, error) {
	lambda, isExpression := arg.(*syntax.Lambda)
	switch {
	case isExpression && len(lambda.Params) > 0:
		return nil, diag.At(arg, "a test cannot have parameters").WithHint("to test each row, use select or case")
	case isExpression:
		return &condition{expression: c.Scope.Function(lambda)}, nil
	}
	block, err := resolveBlock(c, arg)
	if err != nil && isWord(arg) {
		return nil, diag.At(arg, "a test is an expression or a block").
			WithHint("write " + c.Name() + " (n > 0) (| ... |), or " + c.Name() + " (| test -f NAME |) (| ... |)")
	}
	return &condition{block: block}, err
}

// holds judges the test. A nil one always holds.
func (test *condition) holds(c *op.Call) (bool, error) {
	if test == nil {
		return true, nil
	}
	block := test.block
	if block == nil {
		result := test.expression.Call(c.Thread, nil, nil)
		block, _ = result.(*engine.Pipeline)
		if block == nil {
			return value.Truth(result), nil
		}
	}
	outcome, err := c.RunBlock(op.Block{Pipeline: block, Tested: true, Emit: func(stream.Row) error { return nil }})
	if err == nil || !c.CanCatch(err) {
		return err == nil && outcome.Status == 0, err
	}
	if _, speaks := op.StatusOf(err); speaks {
		c.Command.Report(c.Locate(err))
	}
	return false, nil
}
