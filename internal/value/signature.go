package value

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/syntax"
)

// Signature binds the arguments of a call to parameters, for builtins and for
// users' functions alike.
type Signature struct {
	Function string
	Names    []string
	Kinds    []syntax.ParamKind
	// Defaults holds Required for a parameter without one.
	Defaults []any

	positional int // How many parameters take an argument by position.
	// enough is how many arguments by position leave only parameters that have a default, or *args.
	enough int
}

// Required is the default of a parameter that has none.
var Required = &Sentinel{"<required>", ObjectType}

// Add appends a parameter.
func (s *Signature) Add(name string, kind syntax.ParamKind, byDefault any) {
	s.Names = append(s.Names, name)
	s.Kinds = append(s.Kinds, kind)
	s.Defaults = append(s.Defaults, byDefault)
	if kind < syntax.Rest {
		s.positional++
	}
	if isRequired(byDefault) && kind != syntax.Rest || kind == syntax.RestKeywords {
		s.enough = len(s.Names)
	}
}

// Fits says whether n positional arguments are the parameters as they stand.
func (s *Signature) Fits(n int) bool { return n == s.positional && n == len(s.Names) }

// Bind fills bound, which has a place for each parameter.
func (s *Signature) Bind(bound, args []any, keywords []Keyword) {
	if len(keywords) > 0 || len(args) < s.enough || len(args) > s.positional {
		s.bindFully(bound, args, keywords)
		return
	}
	for i := range bound {
		switch {
		case i < len(args):
			bound[i] = args[i]
		case s.Kinds[i] == syntax.Rest:
			bound[i] = emptyTuple
		default:
			bound[i] = s.Defaults[i]
		}
	}
}

var emptyTuple any = Tuple{}

func (s *Signature) bindFully(bound, args []any, keywords []Keyword) {
	given := copy(bound[:s.positional], args)
	for i := given; i < len(bound); i++ {
		bound[i] = Required
	}
	if s.positional < len(s.Kinds) && s.Kinds[s.positional] == syntax.Rest {
		items, tuple := NewTuple(len(args) - given)
		copy(items, args[given:])
		bound[s.positional] = tuple
	} else if given < len(args) {
		panic(TypeError.New("%s() takes %s but %s given", s.Function, s.positionalCount(), wereGiven(len(args))).
			WithHint(s.surplusHint()))
	}
	var rest *Dict
	if last := len(s.Kinds) - 1; last >= 0 && s.Kinds[last] == syntax.RestKeywords {
		rest = &Dict{}
		bound[last] = rest
	}
	for _, keyword := range keywords {
		s.bindKeyword(bound, rest, keyword)
	}
	for i := given; i < len(bound); i++ {
		if !isRequired(bound[i]) {
			continue
		}
		bound[i] = s.Defaults[i]
		if isRequired(bound[i]) {
			panic(TypeError.New("%s() missing required argument: '%s'", s.Function, s.Names[i]))
		}
	}
}

// surplusHint is for the commonest slips in a stage's function.
func (s *Signature) surplusHint() string {
	switch {
	case s.Function != "<lambda>":
		return ""
	case s.positional == 0:
		return "name the parameters before a colon, as in (x: x > 1)"
	}
	return "name a parameter for each, or take them all with *, as in (*row: row[0])"
}

func isRequired(v any) bool {
	sentinel, _ := v.(*Sentinel)
	return sentinel == Required
}

func (s *Signature) bindKeyword(bound []any, rest *Dict, keyword Keyword) {
	i := slices.Index(s.Names, keyword.Name)
	switch {
	case i >= 0 && (s.Kinds[i] == syntax.Ordinary || s.Kinds[i] == syntax.KeywordOnly):
		if isRequired(bound[i]) {
			bound[i] = keyword.Value
			return
		}
	case rest == nil && i >= 0:
		panic(TypeError.New("%s() takes '%s' by position only", s.Function, keyword.Name))
	case rest == nil:
		panic(TypeError.New("%s() got an unexpected keyword argument '%s'", s.Function, keyword.Name).
			WithHint(textual.Suggest(keyword.Name, s.Names)))
	case !rest.Contains(keyword.Name):
		rest.Set(keyword.Name, keyword.Value)
		return
	}
	panic(TypeError.New("%s() got multiple values for argument '%s'", s.Function, keyword.Name))
}

func (s *Signature) positionalCount() string {
	text := fmt.Sprintf("%d positional argument", s.positional)
	if s.positional != 1 {
		text += "s"
	}
	if s.positional > 0 && !isRequired(s.Defaults[s.positional-1]) {
		return "at most " + text
	}
	return text
}

func wereGiven(n int) string {
	if n == 1 {
		return "1 was"
	}
	return fmt.Sprintf("%d were", n)
}

func (b *Builtin) parseHeader() {
	name, list, _ := strings.Cut(strings.TrimSuffix(b.Header, ")"), "(")
	s := &Signature{Function: name}
	kind := syntax.Ordinary
	for _, param := range splitParams(list) {
		name, text, optional := strings.Cut(param, "=")
		switch {
		case name == "/":
			for i := range s.Kinds {
				s.Kinds[i] = syntax.PositionalOnly
			}
		case name == "*":
			kind = syntax.KeywordOnly
		case strings.HasPrefix(name, "**"):
			s.Add(name[2:], syntax.RestKeywords, Required)
		case strings.HasPrefix(name, "*"):
			s.Add(name[1:], syntax.Rest, Required)
			kind = syntax.KeywordOnly
		case optional:
			s.Add(name, kind, parseDefault(text))
		default:
			s.Add(name, kind, Required)
		}
	}
	b.signature = s
}

// splitParams cuts a parameter list at the commas outside quotes.
func splitParams(list string) []string {
	var params []string
	start, quoted := 0, false
	for i, c := range list + "," {
		if c == '\'' {
			quoted = !quoted
		} else if c == ',' && !quoted && i > start {
			params = append(params, strings.TrimSpace(list[start:i]))
			start = i + 1
		}
	}
	return params
}

func parseDefault(text string) any {
	switch text {
	case "None":
		return nil
	case "True", "False":
		return text == "True"
	case "?":
		return Absent
	case "()":
		return Tuple{}
	}
	if n, err := strconv.ParseInt(text, 0, 0); err == nil {
		return int(n)
	}
	if f, err := strconv.ParseFloat(text, 64); err == nil {
		return f
	}
	literal, isBytes := strings.CutPrefix(text, "b")
	unquoted, err := strconv.Unquote(`"` + strings.Trim(literal, "'") + `"`)
	if err != nil || !strings.HasPrefix(literal, "'") {
		panic(SystemError.New("a builtin's header has the default %s", text))
	}
	if isBytes {
		return Bytes(unquoted)
	}
	return unquoted
}

// Keywords turns the **kwargs of a Builtin back into arguments.
func Keywords(kwargs *Dict) []Keyword {
	var keywords []Keyword
	for key, v := range kwargs.All() {
		name, ok := key.(string)
		if !ok {
			panic(TypeError.New("keywords must be strings"))
		}
		keywords = append(keywords, Keyword{name, v})
	}
	return keywords
}
