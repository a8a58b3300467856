package outfile

import (
	"os/user"
	"strings"

	"marceau/internal/diag"
	"marceau/internal/op"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Name gives the name of the file that an argument means. A typed ~ is expanded,
// and all else is literal.
func Name(c *op.Call, arg syntax.Arg) (string, error) {
	v, err := op.Evaluate(c.Thread, c.Scope, arg)
	if err != nil {
		return "", err
	}
	if path, ok := v.(value.PathLike); ok {
		v = path.FSPath()
	}
	name, ok := v.(string)
	if !ok {
		return "", diag.At(arg, "wants the name of a file, not a value of type %s", value.TypeName(v))
	} else if name == "" {
		return "", diag.At(arg, "the name of the file is empty")
	}
	if word, ok := arg.(*syntax.Word); ok && word.Parts[0].Quoting != syntax.Escaped && strings.HasPrefix(word.Parts[0].Text, "~") {
		return expandHome(c, name), nil
	}
	return name, nil
}

func expandHome(c *op.Call, name string) string {
	owner, _, _ := strings.Cut(name[1:], "/")
	home := c.Shell.Environ().Get("HOME")
	if owner != "" {
		account, err := user.Lookup(owner)
		if err != nil {
			return name
		}
		home = account.HomeDir
	}
	return home + name[1+len(owner):]
}
