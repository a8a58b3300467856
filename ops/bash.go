package ops

import (
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/program"
	"marceau/internal/syntax"
)

func init() {
	declare(op.Op{
		Name:    "bash",
		Summary: "Run a command line with bash.",
		Details: "The words lose their quotes, are joined with spaces, and are run with `bash -c`, which takes and " +
			"gives rows as any executable does. An expression that is the first word is code; any later one is " +
			"quoted, so that its value is one argument. With no words, bash is interactive. " +
			"With a flag of bash's own, as in `bash -x script`, it runs as an ordinary executable.",
		Place:      op.Anywhere,
		OwnFlags:   true,
		Concurrent: true,
		Launches:   true,
		Flags: []op.Flag{
			{Short: 'i', Long: "interactive", Help: "Hand over the terminal: the output is shown, and makes no rows."},
		},
		Operands: []op.Operand{{Name: "WORD", Kind: op.Written, Optional: true, Many: true, Help: "The command line."}},
		Examples: []op.Example{
			{Run: "bash 'echo {a..c} | tr -d \" \"'", Want: "abc\n"},
			{Run: "bash echo ('one; argument') | (s: len(s))", Want: "13\n"},
		},
		Start: startBash,
	})
}

func startBash(c *op.Call) (op.Stage, error) {
	words, interactive := c.Syntax.Args, false
	if len(words) > 0 {
		flag, isFlag := op.FlagText(words[0])
		interactive = isFlag && (flag == "-i" || flag == "--interactive")
		if interactive {
			words = words[1:]
		} else if isFlag {
			return startExecutable(c)
		}
	}
	if len(words) == 0 {
		alone := c.First && c.Last
		return program.Start(c, program.Invocation{Args: []string{"bash"}, Interactive: interactive || alone})
	}
	var code, settings []string
	for i, word := range words {
		texts, err := bashCode(c, word, i == 0)
		if err != nil {
			return op.Stage{}, err
		}
		code = append(code, texts...)
		if word, ok := word.(*syntax.Word); ok {
			named, err := program.Settings(c, word)
			if err != nil {
				return op.Stage{}, err
			}
			settings = append(settings, named...)
		}
	}
	args := []string{"bash", "-c", strings.Join(code, " ")}
	return program.Start(c, program.Invocation{Args: args, Settings: settings, Interactive: interactive})
}

// bashCode gives the text that one argument adds to the command line.
func bashCode(c *op.Call, arg syntax.Arg, first bool) ([]string, error) {
	word, ok := arg.(*syntax.Word)
	if !ok {
		texts, err := program.Values(c, arg)
		if !first {
			for i := range texts {
				texts[i] = textual.ShellQuote(texts[i])
			}
		}
		return texts, err
	}
	var code strings.Builder
	for i, part := range word.Parts {
		text, err := program.PartText(c, word, i)
		if err != nil {
			return nil, err
		}
		if part.Quoting == syntax.Computed || part.Quoting == syntax.Given && !first {
			text = textual.ShellQuote(text)
		}
		code.WriteString(text)
	}
	return []string{code.String()}, nil
}
