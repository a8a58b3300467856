package scriptargs

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

var errWantsHelp = errors.New("help is wanted")

func parseArgs(t *value.Thread, args []any) any {
	argv, _ := t.Host.Variable("ARGV")
	var words []string
	for word := range value.Each(t, argv) {
		words = append(words, value.Str(word))
	}
	if len(words) == 0 {
		words = []string{"marceau"}
	}
	all, err := readSpecs(value.Keywords(args[1].(*value.Dict)))
	usage := all.usage(words[0], args[0])
	var values map[*spec]any
	if err == nil {
		values, err = all.parse(words[1:])
	}
	if errors.Is(err, errWantsHelp) {
		_, _ = io.WriteString(t.Host.Stdout(), usage+"\n\n"+all.help())
		value.RaiseExit(0)
	} else if err != nil {
		_, _ = fmt.Fprintf(t.Host.Stderr(), "%s\n%s\n", usage, diag.Escape(err.Error()))
		value.RaiseExit(1)
	}
	for _, s := range all {
		if err := t.Host.SetVariable(s.variable, values[s]); err != nil {
			panic(value.ValueError.New("%v", err))
		}
	}
	return argv
}

// parse gives every spec its value.
func (all specs) parse(words []string) (map[*spec]any, error) {
	values := map[*spec]any{}
	var others []string
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if name, joined, ok := strings.Cut(word, "="); ok && all.find(word) == nil && all.find(name) != nil {
			if all.find(name).kind == booleanFlag {
				return nil, fmt.Errorf("%s takes no value", name)
			}
			word, words = name, append([]string{joined}, words...)
		}
		switch s := all.find(word); {
		case word == "--":
			others, words = append(others, words...), nil
		case !isFlag(word):
			others = append(others, word)
		case s == nil:
			return nil, all.errUnknown(word)
		case s.kind == booleanFlag:
			values[s] = true
		case len(words) == 0:
			return nil, fmt.Errorf("%s must be followed by a value", word)
		case s.kind == intFlag:
			n, ok := value.ParseInt(words[0], 10)
			if !ok {
				return nil, fmt.Errorf("%s wants an integer, not %s", word, value.Repr(words[0]))
			}
			values[s], words = n, words[1:]
		case s.kind == floatFlag:
			var x any
			if value.Detached(func(t *value.Thread) { x = value.Call(t, value.FloatType, words[0]) }) != nil {
				return nil, fmt.Errorf("%s wants a number, not %s", word, value.Repr(words[0]))
			}
			values[s], words = x, words[1:]
		default:
			values[s], words = words[0], words[1:]
		}
	}
	return values, all.complete(values, others)
}

// complete gives values to the specs that no flag named.
func (all specs) complete(values map[*spec]any, others []string) error {
	for _, s := range all {
		switch _, given := values[s]; {
		case given:
		case s.kind == anonymous:
			values[s] = value.ListOf(others)
		case s.required:
			return fmt.Errorf("%s is required", strings.Join(s.spellings, " or "))
		default:
			values[s] = s.byDefault
		}
	}
	return nil
}

func (all specs) errUnknown(word string) error {
	if word == helpFlag {
		return errWantsHelp
	}
	var known []string
	for _, s := range all {
		known = append(known, s.spellings...)
	}
	word, _, _ = strings.Cut(word, "=")
	if hint := textual.Suggest(word, known); hint != "" && isLong(word) {
		return fmt.Errorf("unknown flag %s; %s", word, hint)
	}
	return fmt.Errorf("unknown flag %s", word)
}
