package primitive

import (
	"math"
	"strconv"
	"unicode/utf8"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// CharSize is the size in bytes of the first character of a string that has one.
func CharSize(s string) int {
	if s[0] < utf8.RuneSelf {
		return 1
	}
	_, size := utf8.DecodeRuneInString(s)
	return size
}

// Text copies some bytes to a str. They may have been appended to Scratch.
func (m *Machine) Text(bytes []byte) string {
	text := m.texts.of(bytes)
	m.spendOn(text)
	return text
}

// spendOn counts a pass over a long text as many iterations, or else a loop of those would seldom poll.
func (m *Machine) spendOn(text string) {
	const bytesPerIteration = 16
	if len(text) > textBlock {
		m.Spend(len(text) / bytesPerIteration)
	}
}

// Scratch is an empty buffer, good until the primitive returns.
func (m *Machine) Scratch() []byte { return m.texts.scratch }

// ConcatText joins any number of strs.
func ConcatText() *Primitive {
	return Custom(func(c *Call) func() string {
		parts := allArgs[string](c)
		return func() string {
			// Not on the arena's stack, since getting a part may finish a sequence that was begun there.
			var room [8]string
			texts := room[:0]
			for _, part := range parts {
				texts = append(texts, part.Get())
			}
			return c.enter().texts.join(texts, "")
		}
	})
}

// JoinText is separator.join(parts).
func JoinText() *Primitive {
	return Of2(func(m *Machine, separator string, parts []string) string { return m.texts.join(parts, separator) })
}

// RepeatText is text * count.
func RepeatText() *Primitive {
	return Of2(func(_ *Machine, text string, count int) string {
		if count <= 1 {
			return text[:len(text)*max(count, 0)]
		}
		return value.Repeat(text, count)
	})
}

// Percent is template % items, for a tuple.
func Percent() *Primitive {
	return Of2(func(m *Machine, template string, items []any) string {
		return m.Text(value.AppendPercent(m.Scratch(), template, items))
	})
}

// TextContains is "part in text".
func TextContains() *Primitive {
	return Of2(func(_ *Machine, part, text string) bool { return value.Index(text, part) >= 0 }).
		comparison(syntax.In).safe()
}

// TextLength is len(text).
func TextLength() *Primitive {
	return Custom(func(c *Call) func() int {
		x := Arg[string](c, 0)
		return func() int { return c.cursor.Len(x.Get()) }
	}, Str).Means(Length).safe()
}

// TextItem is text[i].
func TextItem() *Primitive {
	return Custom(func(c *Call) func() string {
		x, index := Arg[string](c, 0), Arg[int](c, 1)
		return func() string {
			text, i := x.Get(), index.Get()
			c.M.Site = c.Site
			return c.cursor.At(text, i)
		}
	}, Str, Int).Means(Subscript)
}

// TextSlice is Sequence.Slice for a str.
func TextSlice() *Primitive {
	return Custom(func(c *Call) func() string {
		x := Arg[string](c, 0)
		start := Arg[int](c, 1)
		stop := Arg[int](c, 2)
		step := Arg[int](c, 3)
		return func() string {
			text := x.Get()
			from := start.Get()
			to := stop.Get()
			by := step.Get()
			if by == 1 {
				return c.cursor.Substring(text, from, to)
			}
			m, length := c.enter(), c.cursor.Len(text)
			picked := value.Positions(from, to, by, length)
			if length != len(text) {
				return value.SliceStr(text, picked)
			}
			built := m.Scratch()
			for i := range picked.Len() {
				built = append(built, text[picked.At(i)])
			}
			return m.Text(built)
		}
	}, Str, Int, Int, Int)
}

// Characters is tuple(text).
func Characters() *Primitive {
	return withArena(func(memory *Arena[string]) *Primitive {
		return Of1(func(_ *Machine, text string) []string {
			chars := memory.Take(value.StrLen(text))
			for i := range chars {
				size := CharSize(text)
				chars[i], text = text[:size], text[size:]
			}
			return chars
		})
	})
}

// StrForms is str() of a number.
func StrForms() Forms {
	return Forms{
		Of1(func(m *Machine, n int) string { return m.Text(strconv.AppendInt(m.Scratch(), int64(n), 10)) }),
		Of1(func(m *Machine, f float64) string { return m.Text(value.AppendFloat(m.Scratch(), f)) }),
		Plain(func(text string) string { return text }),
	}
}

// Format is format(v, spec) for a scalar and a constant spec. It is nil if the spec is wrong, or the type is another.
func Format(typ Type, spec string) *Primitive {
	var parsed value.FormatSpec
	if value.Try(func() { parsed = value.ParseFormatSpec(spec, typ.String()) }) != nil {
		return nil
	}
	switch typ {
	case Int:
		return Of1(func(m *Machine, n int) string {
			own := parsed
			return m.Text(own.AppendInt(m.Scratch(), n))
		})
	case Float:
		return Of1(func(m *Machine, f float64) string {
			own := parsed
			return m.Text(own.AppendFloat(m.Scratch(), f))
		})
	case Str:
		return Of1(func(m *Machine, text string) string {
			own := parsed
			return m.Text(own.AppendStr(m.Scratch(), text))
		})
	default:
		return nil
	}
}

// FormatValue is {v!conversion:spec}.
func FormatValue(conversion byte) *Primitive {
	return Of2(func(m *Machine, v Value, spec string) string {
		converted := value.Convert(m.Box(v), conversion)
		if text, ok := converted.(string); ok && spec == "" {
			return text
		}
		return m.Text(value.AppendFormat(m.Scratch(), converted, spec))
	})
}

// IntForms is int().
func IntForms() Forms {
	return append(RoundingForms(math.Trunc), Checked1(func(_ *Machine, text string) (int, bool) {
		if len(text) == 1 && text[0]-'0' <= 9 {
			return int(text[0] - '0'), true
		}
		return value.ParseSmallInt(text)
	}))
}

// FloatForms is float().
func FloatForms() Forms {
	return Forms{
		Plain(func(f float64) float64 { return f }).Means(Unchanged),
		Checked1(func(_ *Machine, text string) (float64, bool) { return value.ParseFloat(text) }),
	}
}

// RoundingForms is a function that leaves an int alone, and rounds a float to an int.
func RoundingForms(round func(float64) float64) Forms {
	return Forms{
		Plain(func(n int) int { return n }).Means(Unchanged),
		Checked1(func(_ *Machine, f float64) (int, bool) {
			whole := round(f)
			return int(whole), math.Abs(whole) < 1<<63
		}),
	}
}

// Chr is chr().
func Chr(m *Machine, code int) (string, bool) {
	if uint(code) < utf8.RuneSelf {
		return value.Chr(code), true
	} else if code != int(rune(code)) || !utf8.ValidRune(rune(code)) {
		return "", false
	}
	return m.Text(utf8.AppendRune(m.Scratch(), rune(code))), true
}

// Ord is ord().
func Ord(_ *Machine, text string) (int, bool) {
	if len(text) == 1 && text[0] < utf8.RuneSelf {
		return int(text[0]), true
	} else if text == "" || CharSize(text) != len(text) {
		return 0, false
	}
	char, _ := value.DecodeChar(text)
	return int(char), true
}

// InBase is bin(), oct() or hex().
func InBase(prefix string, base int) Forms {
	return Forms{Of1(func(m *Machine, n int) string {
		text, size := m.Scratch(), uint64(n)
		if n < 0 {
			text, size = append(text, '-'), -size
		}
		return m.Text(strconv.AppendUint(value.AppendShort(text, prefix), size, base))
	})}
}

// Quoted is repr() of a str.
func Quoted() *Primitive {
	return Of1(func(m *Machine, text string) string { return m.Text(value.AppendQuoted(m.Scratch(), text)) })
}
