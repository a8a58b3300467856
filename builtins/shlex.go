package builtins

import (
	"marceau/internal/base/textual"
	"marceau/internal/value"
)

func init() { register("shlex", newShlex) }

func newShlex() *value.Module {
	return value.NewModule("shlex",
		value.Pure("split(s, comments=False, posix=True)", "The words of a command line, with their quotes removed.",
			func(_ *value.Thread, args []any) any {
				dialect := textual.ShellDialect{Comments: value.Truth(args[1]), KeepQuotes: !value.Truth(args[2])}
				words, err := dialect.Split(value.ToStr(args[0], "split() argument"))
				if err != nil {
					panic(value.ValueError.New("%v", err))
				}
				return value.ListOf(words)
			}),
		value.Pure("quote(s)", "Text quoted so that a shell reads it as one plain word.",
			func(_ *value.Thread, args []any) any {
				return quoteWord(args[0])
			}),
		value.Pure("join(split_command)", "A command line of these words, each quoted.",
			func(t *value.Thread, args []any) any {
				return value.JoinEach(t, args[0], " ", quoteWord)
			}),
	)
}

func quoteWord(word any) string {
	if path, ok := word.(value.PathLike); ok {
		word = path.FSPath()
	}
	return textual.ShellQuote(value.ToStr(word, "a word to quote"))
}
