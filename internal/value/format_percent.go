package value

import (
	"errors"
	"math"
	"math/big"
	"strings"
)

// PercentFormat is template % args.
func PercentFormat(template string, args any) string { return percentFormat(template, args, false) }

// percent is the state of one % operation, on a str or on bytes.
type percent struct {
	template string
	rest     cursor
	binary   bool
	args     []any
	mapping  Indexable
}

func percentFormat(template string, args any, binary bool) string {
	p := percent{template: template, rest: cursor(template), binary: binary}
	if items, ok := AsTuple(args); ok {
		p.args = items
	} else {
		p.args = []any{args}
		if _, isBytes := AsBytes(args); !isBytes || !binary {
			p.mapping, _ = args.(Indexable)
		}
	}
	return string(p.appendAll(make([]byte, 0, shortText)))
}

// AppendPercent appends template % items, for a tuple of items, which it only borrows.
func AppendPercent(text []byte, template string, items []any) []byte {
	p := percent{template: template, rest: cursor(template), args: items}
	return p.appendAll(text)
}

func (p *percent) appendAll(text []byte) []byte {
	for {
		text = append(text, p.rest.until("%")...)
		if !p.rest.accept('%') {
			break
		}
		if p.rest.accept('%') {
			text = append(text, '%')
		} else {
			text = p.appendField(text)
		}
		CheckSize(len(text), 1)
	}
	if len(p.args) > 0 && p.mapping == nil {
		panic(TypeError.New("not all arguments converted during string formatting"))
	}
	return text
}

func (p *percent) nextArg() any {
	if len(p.args) == 0 {
		panic(TypeError.New("not enough arguments for format string"))
	}
	arg := p.args[0]
	p.args = p.args[1:]
	return arg
}

// keyedArg reads a key up to its closing parenthesis, and looks it up.
func (p *percent) keyedArg() any {
	if p.mapping == nil {
		panic(TypeError.New("format requires a mapping"))
	}
	key, ok := p.rest.balanced("()")
	if !ok {
		panic(ValueError.New("incomplete format key"))
	}
	if p.binary {
		return itemWithoutEffect(p.mapping, Bytes(key))
	}
	return itemWithoutEffect(p.mapping, key)
}

// itemWithoutEffect is mapping[key] for an operator, which has no thread and
// so can have no effect.
func itemWithoutEffect(mapping Indexable, key any) (item any) {
	if d, ok := mapping.(*Dict); ok {
		return d.Item(nil, key)
	}
	err := Detached(func(t *Thread) { item = mapping.Item(t, key) })
	if errors.Is(err, ErrSideEffect) {
		panic(NotImplementedError.New("%% cannot look up %s in this %s, as that has a side effect", Repr(key),
			TypeName(mapping)).
			WithHint("use str.format_map"))
	} else if err != nil {
		panic(err)
	}
	return item
}

// amount reads a width or a precision.
func (p *percent) amount() int {
	if !p.rest.accept('*') {
		n, _ := p.rest.number()
		return n
	}
	arg := p.nextArg()
	if !TypeOf(arg).Is(IntType) {
		panic(TypeError.New("* wants int"))
	}
	return max(ToInt(arg), -math.MaxInt)
}

func (p *percent) spec() FormatSpec {
	const flags = "-+ #0"
	f := FormatSpec{Precision: -1}
	rest := p.rest
	rest.widthAndPrecision(&f)
	if rest != "" && (rest[0] == 'd' || rest[0] == 'f' || rest[0] == 's') {
		f.Code, p.rest = rune(rest[0]), rest
		return f
	}
	f = FormatSpec{Precision: -1}
	start := string(p.rest)
	p.rest = cursor(strings.TrimLeft(start, flags))
	has := func(flag byte) bool { return strings.IndexByte(start[:len(start)-len(p.rest)], flag) >= 0 }
	left := has('-')
	f.Alternate, f.Zero = has('#'), has('0')
	if has('+') {
		f.Sign = '+'
	} else if has(' ') {
		f.Sign = ' '
	}
	f.Width = p.amount()
	if f.Width < 0 || left {
		f.Width = max(f.Width, -f.Width)
		f.Align = '<'
		f.Zero = false
	}
	if p.rest.accept('.') {
		f.Precision = max(p.amount(), 0)
		if f.Precision > math.MaxInt32 {
			panic(ValueError.New("precision too big"))
		}
	}
	p.rest.acceptAny("hlL")
	if p.rest == "" {
		panic(ValueError.New("incomplete format"))
	}
	f.Code, _ = DecodeChar(string(p.rest))
	return f
}

func (p *percent) appendField(text []byte) []byte {
	if p.rest.accept('(') {
		p.args = []any{p.keyedArg()}
	}
	f := p.spec()
	arg := p.nextArg()
	switch p.rest.acceptAny("sdfrxiuoXeEFgGac") {
	case 'd', 'i', 'u', 'o', 'x', 'X':
		if n, ok := arg.(int); ok && f.Code == 'd' && f.Precision < 0 {
			return f.AppendInt(text, n)
		}
		return f.appendDigits(text, percentInteger(arg, &f), f.Precision)
	case 'e', 'E', 'f', 'F', 'g', 'G':
		return f.AppendFloat(text, ToFloat(arg))
	case 0:
		if !p.binary || !p.rest.accept('b') {
			panic(ValueError.New("unsupported format character %s (%#x) at index %d",
				Repr(Chr(int(f.Code))), f.Code, StrLen(p.template[:len(p.template)-len(p.rest)])))
		}
	}
	f.Zero = false
	if f.Code == 'c' {
		f.Precision = -1
	}
	if p.binary {
		s := percentBytes(arg, f.Code)
		if f.Precision >= 0 {
			s = s[:min(f.Precision, len(s))]
		}
		return f.appendPadded(text, s, len(s), '>')
	}
	s := percentStr(arg, f.Code)
	if f.Precision >= 0 {
		s = s[:StrOffset(s, f.Precision)]
	}
	return f.appendPadded(text, s, StrLen(s), '>')
}

func percentInteger(arg any, f *FormatSpec) any {
	if TypeOf(arg).Is(IntType) {
		return arg
	}
	if f.radix() != 10 {
		panic(TypeError.New("%%%c format: an integer is required, not %s", f.Code, TypeName(arg)))
	}
	n, ok := wholePart(arg)
	if !ok {
		panic(TypeError.New("%%%c format: a real number is required, not %s", f.Code, TypeName(arg)))
	}
	return n
}

func percentStr(arg any, code rune) string {
	switch code {
	case 's':
		return Str(arg)
	case 'r':
		return Repr(arg)
	case 'a':
		return ASCII(arg)
	}
	switch arg := arg.(type) {
	case int, bool, *big.Int:
		return formattedChar(arg)
	case string:
		if _, ok := OnlyChar(arg); ok {
			return arg
		}
	}
	panic(TypeError.New("%%c requires int or char"))
}

func percentBytes(arg any, code rune) string {
	data, isBytes := AsBytes(arg)
	switch {
	case code == 'r' || code == 'a':
		return ASCII(arg)
	case isBytes && (code != 'c' || len(data) == 1):
		return data
	case code != 'c':
		panic(TypeError.New("%%b requires a bytes-like object, not '%s'", TypeName(arg)))
	case !TypeOf(arg).Is(IntType):
		panic(TypeError.New("%%c requires an integer in range(256) or a single byte"))
	}
	n, ok := AsInt(arg)
	if !ok || n < 0 || n > math.MaxUint8 {
		panic(OverflowError.New("%%c arg not in range(256)"))
	}
	return string([]byte{byte(n)})
}
