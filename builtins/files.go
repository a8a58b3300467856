package builtins

import (
	"marceau/internal/base/textual"
	"marceau/internal/sys/account"
	"marceau/internal/types/file"
	"marceau/internal/value"
)

func init() { predefine(addFiles) }

func addFiles(m *value.Module) {
	m.Types(file.Type)
	m.Functions(
		file.OpenFunction("file"),
		value.IO("username(uid)", "A user's name, or the number as a string.", func(_ *value.Thread, args []any) any {
			return account.UserName(value.ToInt(args[0]))
		}),
		value.IO("groupname(gid)", "A group's name, or the number as a string.", func(_ *value.Thread, args []any) any {
			return account.GroupName(value.ToInt(args[0]))
		}),
		value.Pure("quote_files(*files)", "Paths, quoted for sh and joined by spaces.", quoteFiles),
	)
}

func quoteFiles(t *value.Thread, args []any) any {
	return value.JoinEach(t, args[0], " ", func(name any) string { return textual.ShellQuote(value.ToPath(name)) })
}
