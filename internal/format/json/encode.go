package json

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"marceau/internal/value"
)

// Encoder writes values as JSON. The zero Encoder does as json.dumps does by
// default. It is for one goroutine at a time.
type Encoder struct {
	// Rich writes named tuples as objects, sets as arrays, a PathLike as its
	// path, and whatever is Dated or Numeric.
	Rich bool
	// Unicode leaves the characters beyond ASCII as they are.
	Unicode bool
	// Indented puts each item on a line, after one Indent for each level.
	Indented bool
	Indent   string
	// Comma and Colon replace the usual separators.
	Comma, Colon *string
	SortKeys     bool
	// SkipKeys drops the members whose keys JSON cannot hold.
	SkipKeys bool
	// RefuseNaN raises for NaN and the infinities.
	RefuseNaN bool
	// NullNaN writes them as null.
	NullNaN bool
	// WroteNaN is set once one of them has been written.
	WroteNaN bool
	// Default, if set, gives a stand-in for a value that JSON cannot hold.
	Default func(v any) any
	// Poll, if set, is called for each array and object.
	Poll func()

	text  []byte
	open  []any // The values being written, from the outermost.
	level int   // How many brackets are open.
}

// What a Rich encoder takes besides the plain types.
type (
	// Dated is a date or a time, and is written as a string.
	Dated interface{ ISO() string }
	// Moment is a Dated that is quicker to write.
	Moment interface {
		Dated
		AppendISO(text []byte) []byte
	}
	// Numeric is a number whose text is that of a JSON number, NaN or Infinity.
	Numeric interface{ JSONNumber() string }
)

// Append appends v as JSON, or raises.
func (e *Encoder) Append(text []byte, v any) []byte {
	e.text, e.open, e.level = text, e.open[:0], 0
	e.value(v)
	text, e.text = e.text, nil
	return text
}

func (e *Encoder) write(text string) { e.text = append(e.text, text...) }

func (e *Encoder) value(v any) {
	if s, ok := v.(string); ok {
		e.text = appendString(e.text, s, !e.Unicode)
	} else if !e.literal(v) {
		e.enter(v)
		e.compound(v)
		e.open = e.open[:len(e.open)-1]
	}
}

// literal writes v if it is None, a bool or a number.
func (e *Encoder) literal(v any) bool {
	switch x := v.(type) {
	case nil:
		e.write("null")
	case bool:
		e.write([...]string{"false", "true"}[value.BoolToInt(x)])
	case int:
		e.text = strconv.AppendInt(e.text, int64(x), 10)
	case *big.Int:
		e.text = value.AppendStr(e.text, v)
	case float64:
		e.float(x)
	default:
		return false
	}
	return true
}

func (e *Encoder) float(f float64) {
	switch {
	case !math.IsNaN(f) && !math.IsInf(f, 0):
		e.text = value.AppendFloat(e.text, f)
		return
	case e.NullNaN:
		e.write("null")
	case e.RefuseNaN:
		panic(value.ValueError.New("Out of range float values are not JSON compliant"))
	case f > 0:
		e.write("Infinity")
	case f < 0:
		e.write("-Infinity")
	default:
		e.write("NaN")
	}
	e.WroteNaN = true
}

// enter looks for a cycle only at the limit of depth, which every cycle reaches.
func (e *Encoder) enter(v any) {
	if e.Poll != nil {
		e.Poll()
	}
	if len(e.open) >= value.MaxNesting {
		if slices.ContainsFunc(e.open, func(outer any) bool { return value.Identical(outer, v) }) {
			panic(value.ValueError.New("Circular reference detected"))
		}
		panic(value.RecursionError.New(TooDeep))
	}
	e.open = append(e.open, v)
}

func (e *Encoder) compound(v any) {
	switch v := v.(type) {
	case *value.Dict:
		e.dict(v)
	case *value.List:
		e.array(v.Items)
	default:
		e.otherCompound(v)
	}
}

func (e *Encoder) otherCompound(v any) {
	if dict, ok := value.AsDict(v); ok {
		e.dict(dict)
		return
	}
	if e.Rich && e.rich(v) {
		return
	}
	if items, ok := value.AsItems(v); ok {
		e.array(items)
		return
	}
	if e.Default == nil {
		panic(value.TypeError.New("Object of type %s is not JSON serializable", value.TypeName(v)))
	}
	e.value(e.Default(v))
}

func (e *Encoder) rich(v any) bool {
	if text, ok := richText(v); ok {
		e.value(text)
		return true
	}
	switch v := v.(type) {
	case *value.NamedTuple:
		e.begin("{")
		for i, item := range v.Tuple {
			e.member(i, v.Class.Keys()[i], item)
		}
		e.close(len(v.Tuple), "}")
	case *value.Set:
		var items []any
		for item := range v.All() {
			items = append(items, item)
		}
		e.array(items)
	case Numeric:
		number := v.JSONNumber()
		finite := number[len(number)-1] <= '9' // The others end in a letter.
		if !finite && e.NullNaN {
			number = "null"
		}
		e.write(number)
		e.WroteNaN = e.WroteNaN || !finite
	default:
		return false
	}
	return true
}

func richText(v any) (string, bool) {
	switch v := v.(type) {
	case Dated:
		return v.ISO(), true
	case value.PathLike:
		return v.FSPath(), true
	}
	return "", false
}

func (e *Encoder) array(items []any) {
	e.begin("[")
	for i, item := range items {
		e.separate(i)
		e.value(item)
	}
	e.close(len(items), "]")
}

func (e *Encoder) dict(dict *value.Dict) {
	if e.SortKeys {
		dict = sortedByKey(dict)
	}
	e.begin("{")
	count := 0
	for name, held := range dict.All() {
		if text, ok := e.keyText(name); ok {
			e.member(count, text, held)
			count++
		} else if !e.SkipKeys {
			panic(value.TypeError.New("keys must be str, int, float, bool or None, not %s", value.TypeName(name)))
		}
	}
	e.close(count, "}")
}

func sortedByKey(dict *value.Dict) *value.Dict {
	var names []any
	for name := range dict.All() {
		names = append(names, name)
	}
	slices.SortStableFunc(names, func(a, b any) int { return -value.BoolToInt(value.Less(a, b)) })
	sorted := &value.Dict{}
	for _, name := range names {
		held, _ := dict.Get(name)
		sorted.Set(name, held)
	}
	return sorted
}

func (e *Encoder) keyText(name any) (string, bool) {
	if text, ok := name.(string); ok {
		return text, true
	}
	if scratch := (Encoder{RefuseNaN: e.RefuseNaN}); scratch.literal(name) {
		return string(scratch.text), true
	}
	text, ok := richText(name)
	return text, ok && e.Rich
}

func (e *Encoder) member(position int, name string, held any) {
	e.separate(position)
	e.text = appendString(e.text, name, !e.Unicode)
	if e.Colon != nil {
		e.write(*e.Colon)
	} else {
		e.write(": ")
	}
	e.value(held)
}

// separate writes what goes before the item at a position.
func (e *Encoder) separate(position int) {
	value.CheckSize(len(e.text), 1)
	switch {
	case position == 0:
	case e.Comma != nil:
		e.write(*e.Comma)
	case e.Indented:
		e.write(",")
	default:
		e.write(", ")
	}
	e.newLine()
}

func (e *Encoder) begin(bracket string) {
	e.level++
	e.write(bracket)
}

func (e *Encoder) close(count int, bracket string) {
	e.level--
	if count > 0 {
		e.newLine()
	}
	e.write(bracket)
}

func (e *Encoder) newLine() {
	if e.Indented {
		e.indent()
	}
}

func (e *Encoder) indent() {
	e.write("\n")
	value.CheckSize(e.level, len(e.Indent))
	for range e.level {
		e.write(e.Indent)
	}
}
