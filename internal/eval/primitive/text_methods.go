package primitive

import (
	"slices"
	"strings"
	"unicode/utf8"

	"marceau/internal/value"
)

// TextMethods gives the fast forms of the methods of str, by name.
func TextMethods() map[string]Forms {
	return map[string]Forms{
		"lower": recasing(value.Lowered), "upper": recasing(value.Raised), "casefold": recasing(value.Folded),
		"capitalize": recasing(value.Capitalized), "title": recasing(value.EachWordCapitalized),
		"swapcase": recasing(value.Swapped),

		"strip":        stripping(value.Strip, true, true),
		"lstrip":       stripping(value.StripLeft, true, false),
		"rstrip":       stripping(value.StripRight, false, true),
		"removeprefix": {ofTexts(strings.TrimPrefix)},
		"removesuffix": {ofTexts(strings.TrimSuffix)},

		"isdigit": {Plain(value.Digits.HasAll)}, "isalpha": {Plain(value.Letters.HasAll)},
		"isalnum": {Plain((value.Letters | value.Numbers).HasAll)}, "isascii": {Plain(value.IsASCII)},
		"islower": {Plain(value.IsLower)}, "isupper": {Plain(value.IsUpper)},

		"ljust": padding('<'), "rjust": padding('>'), "center": padding('^'),
		"zfill": {Of2(func(m *Machine, text string, width int) string {
			return m.Text(value.AppendZeroFilled(m.Scratch(), text, width))
		})},
		"encode": {Plain(func(text string) Value { return ValueOf(value.Encode(text, "utf-8", "strict")) })},

		"startswith": affixTest(strings.HasPrefix),
		"endswith":   affixTest(strings.HasSuffix),
		"count":      {ofTexts(strings.Count)},
		"rfind":      {ofTexts(value.FindLast)},
		"find": {
			ofTexts(value.Find),
			Of3(func(_ *Machine, text, part string, start int) int { return value.FindFrom(text, part, start) }),
		},
		"index": {Checked2(func(_ *Machine, text, part string) (int, bool) {
			position := value.Find(text, part)
			return position, position >= 0
		})},

		"replace": {Of3(func(m *Machine, text, old, with string) string {
			return m.Edited(text, value.AppendReplaced(m.Scratch(), text, old, with, -1))
		})},
		"translate": {Of2(func(m *Machine, text string, table Value) string {
			// A table that is no dict may run other code, which could use the scratch buffer.
			room := m.Scratch()
			if _, plain := table.ref.(*value.Dict); !plain {
				room = nil
			}
			return m.Edited(text, value.AppendTranslated(m.Thread(), room, text, m.Box(table)))
		})},

		"split":     append(splitting(value.Split), splittingAtSpace()...),
		"rsplit":    splitting(value.SplitFromRight),
		"partition": partitioning(false), "rpartition": partitioning(true),
	}
}

// DecodeForms is bytes.decode() for valid UTF-8.
func DecodeForms() Forms {
	return Forms{Checked1(func(_ *Machine, self Value) (string, bool) {
		data, ok := self.Object().(value.Bytes)
		return string(data), ok && utf8.ValidString(string(data))
	}).Guessing()}
}

// Edited is Text for what was made of another text, which is used instead if it is the same.
func (m *Machine) Edited(original string, edited []byte) string {
	if string(edited) == original {
		m.spendOn(original)
		return original
	}
	return m.Text(edited)
}

func ofTexts[R any](f func(text, other string) R) *Primitive {
	return Of2(func(_ *Machine, text, other string) R { return f(text, other) })
}

func recasing(casing value.Casing) Forms {
	return Forms{Of1(func(m *Machine, text string) string { return m.Edited(text, casing.Append(m.Scratch(), text)) })}
}

func stripping(ofSpace func(string) string, left, right bool) Forms {
	return Forms{
		Plain(ofSpace),
		Of2(func(_ *Machine, text, chars string) string { return value.StripChars(text, chars, left, right) }),
	}
}

func padding(align byte) Forms {
	pad := func(m *Machine, text string, width int, fill string) string {
		return m.Text(value.AppendPadded(m.Scratch(), text, width, fill, align))
	}
	return Forms{Of2(func(m *Machine, text string, width int) string { return pad(m, text, width, " ") }), Of3(pad)}
}

func affixTest(has func(text, affix string) bool) Forms {
	return Forms{
		ofTexts(has),
		Of2(func(_ *Machine, text string, choices []string) bool {
			return slices.ContainsFunc(choices, func(affix string) bool { return has(text, affix) })
		}),
	}
}

func splitting(split func(into []string, text, separator string, limit int) []string) Forms {
	limited := func(m *Machine, text, separator string, limit int) []string {
		m.spendOn(text)
		return m.KeepStrs(split(m.RoomForStrs(), text, separator, limit))
	}
	whole := func(m *Machine, text, separator string) []string { return limited(m, text, separator, -1) }
	return Forms{Of2(whole).AsList(), Of3(limited).AsList()}
}

func splittingAtSpace() Forms {
	return Forms{
		Of1(func(m *Machine, text string) []string {
			m.spendOn(text)
			return m.KeepStrs(value.SplitFields(m.RoomForStrs(), text, -1))
		}).AsList(),
		Checked3(func(m *Machine, text string, separator Value, limit int) ([]string, bool) {
			if separator.ref != nil {
				return nil, false
			}
			return m.KeepStrs(value.SplitFields(m.RoomForStrs(), text, limit)), true
		}).AsList().Guessing(),
	}
}

func partitioning(fromRight bool) Forms {
	p := Of2(func(m *Machine, text, separator string) []string {
		parts := value.Partition(text, separator, fromRight)
		return m.KeepStrs(append(m.RoomForStrs(), parts[0], parts[1], parts[2]))
	})
	p.Width = 3
	return Forms{p}
}
