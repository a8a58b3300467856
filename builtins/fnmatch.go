package builtins

import (
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

func init() { register("fnmatch", newFnmatch) }

func newFnmatch() *value.Module {
	match := func(_ *value.Thread, args []any) any { return matchesWildcard(args[0], args[1]) }
	return value.NewModule("fnmatch",
		value.Pure("fnmatch(name, pat)", "Whether a name fits a pattern with *, ? and [...].", match),
		value.Pure("fnmatchcase(name, pat)", "The same as fnmatch: case always counts.", match),
		value.Pure("filter(names, pat)", "A list of the names that fit a pattern.",
			func(t *value.Thread, args []any) any {
				kept := &value.List{}
				for name := range value.Each(t, args[0]) {
					if matchesWildcard(name, args[1]) {
						kept.Items = value.Append(kept.Items, name)
					}
				}
				return kept
			}),
		value.Pure("translate(pat)", "The regular expression for a pattern.", func(_ *value.Thread, args []any) any {
			return wildcard.Regexp(value.ToStr(args[0], "the pattern"))
		}),
	)
}

func matchesWildcard(name, pattern any) bool {
	binaryName, nameIsBytes := value.AsBytes(name)
	if binaryPattern, ok := value.AsBytes(pattern); ok != nameIsBytes {
		panic(value.TypeError.New("the name and the pattern must both be str or both be bytes"))
	} else if ok {
		return wildcard.Match(value.Decode(binaryPattern, "latin-1", "strict"),
			value.Decode(binaryName, "latin-1", "strict"))
	}
	return wildcard.Match(value.ToPath(pattern), value.ToPath(name))
}
