// Package scriptargs is parse_args, which reads a script's arguments, and the
// functions that describe them.
package scriptargs

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/value"
)

type kind int

const (
	textFlag kind = iota
	intFlag
	floatFlag
	booleanFlag
	anonymous
)

// spec describes one argument. Its spellings are checked by parse_args, which
// has the usage to show.
type spec struct {
	kind      kind
	spellings []string
	byDefault any
	required  bool
	help      string
	// variable is set in the copy that parse_args makes.
	variable string
}

var specType = value.NewType("argument", nil)

// Type implements value.Object.
func (s *spec) Type() *value.Type { return specType }

// Add adds the functions to the builtins.
func Add(m *value.Module) {
	m.Functions(
		value.Mutating("parse_args(usage=None, **specs)",
			"Set a variable for each keyword from the script's arguments, and give ARGV.", parseArgs),
		value.Pure("flag(f1, f2=None, default=None, required=False, *, help='')",
			"For parse_args: a flag followed by a word.", flagMaker(textFlag)),
		value.Pure("int_flag(f1, f2=None, default=0, required=False, *, help='')",
			"For parse_args: a flag followed by an integer.", flagMaker(intFlag)),
		value.Pure("float_flag(f1, f2=None, default=0.0, required=False, *, help='')",
			"For parse_args: a flag followed by a number.", flagMaker(floatFlag)),
		value.Pure("boolean_flag(f1, f2=None, default=False, *, help='')",
			"For parse_args: a flag that gives True.", flagMaker(booleanFlag)),
		value.Pure("anon(*, help='')", "For parse_args: a list of the words that belong to no flag.",
			func(_ *value.Thread, args []any) any {
				return &spec{kind: anonymous, help: value.ToStr(args[0], "help")}
			}),
	)
}

func flagMaker(k kind) value.Body {
	return func(_ *value.Thread, args []any) any {
		s := &spec{kind: k, byDefault: args[2], help: value.ToStr(args[len(args)-1], "help")}
		s.required = k != booleanFlag && value.Truth(args[3])
		for _, spelling := range args[:2] {
			if spelling != nil {
				s.spellings = append(s.spellings, value.Str(spelling))
			}
		}
		slices.SortStableFunc(s.spellings, func(a, b string) int {
			return value.BoolToInt(isLong(a)) - value.BoolToInt(isLong(b))
		})
		return s
	}
}

func isFlag(word string) bool { return len(word) > 1 && word[0] == '-' }
func isLong(word string) bool { return strings.HasPrefix(word, "--") }

// check says what is wrong with a spec, given those before it.
func (s *spec) check(earlier specs) error {
	switch {
	case s.kind == anonymous && earlier.anonymous() != nil:
		return fmt.Errorf("%s: there can be only one anon()", s.variable)
	case s.kind != anonymous && len(s.spellings) == 0:
		return fmt.Errorf("%s: a flag needs a spelling", s.variable)
	}
	for _, spelling := range s.spellings {
		if !isFlag(spelling) || spelling == "--" {
			return fmt.Errorf("%s: a flag is written -x or --word, not %s", s.variable, value.Repr(spelling))
		} else if other := earlier.find(spelling); other != nil {
			return fmt.Errorf("%s and %s both have the flag %s", other.variable, s.variable, spelling)
		}
	}
	if len(s.spellings) == 2 && isLong(s.spellings[0]) == isLong(s.spellings[1]) {
		return fmt.Errorf("%s: of %s, one must be short and one long", s.variable, strings.Join(s.spellings, " and "))
	}
	return nil
}

// specs is all of a script's arguments, in the order that it gave them.
type specs []*spec

func readSpecs(keywords []value.Keyword) (specs, error) {
	var all specs
	for _, keyword := range keywords {
		given, ok := keyword.Value.(*spec)
		if !ok {
			return all, fmt.Errorf("%s must be a flag(), int_flag(), float_flag(), boolean_flag() or anon()", keyword.Name)
		}
		s := *given
		s.variable = keyword.Name
		if err := s.check(all); err != nil {
			return all, err
		}
		all = append(all, &s)
	}
	return all, nil
}

func (all specs) first(fits func(*spec) bool) *spec {
	if i := slices.IndexFunc(all, fits); i >= 0 {
		return all[i]
	}
	return nil
}

func (all specs) find(spelling string) *spec {
	return all.first(func(s *spec) bool { return slices.Contains(s.spellings, spelling) })
}

func (all specs) anonymous() *spec {
	return all.first(func(s *spec) bool { return s.kind == anonymous })
}
