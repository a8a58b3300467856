package builtins

import (
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"marceau/internal/base/textual"
	"marceau/internal/value"
)

func init() { register("unicodedata", newUnicodedata) }

func newUnicodedata() *value.Module {
	m := value.NewModule("unicodedata",
		value.Pure("normalize(form, unistr, /)", "Text in the form NFC, NFD, NFKC or NFKD.",
			func(_ *value.Thread, args []any) any {
				return normalize(args[0], args[1])
			}),
		value.Pure("is_normalized(form, unistr, /)", "Whether text is already in a normal form.",
			func(_ *value.Thread, args []any) any {
				return normalize(args[0], args[1]) == args[1]
			}),
		value.Pure("lookup(name, /)", "The character with a name.", func(_ *value.Thread, args []any) any {
			char, ok := textual.CharNamed(value.ToStr(args[0], "lookup() argument"))
			if !ok {
				panic(value.NewKeyError("undefined character name " + value.Repr(args[0])))
			}
			return string(char)
		}),
		charProperty("category", "A character's general category, such as 'Lu'.", generalCategory),
		charProperty("bidirectional", "A character's class in right-to-left layout, such as 'L'.", bidiClass),
		charProperty("combining", "A character's combining class, or 0.", func(char rune) int {
			return int(norm.NFD.PropertiesString(string(char)).CCC())
		}),
		charProperty("east_asian_width", "A character's width class, such as 'W'.", func(char rune) string {
			return [...]string{
				width.Neutral: "N", width.EastAsianAmbiguous: "A", width.EastAsianWide: "W",
				width.EastAsianNarrow: "Na", width.EastAsianFullwidth: "F", width.EastAsianHalfwidth: "H",
			}[width.LookupRune(char).Kind()]
		}),
		optionalCharProperty("decimal", "decimal value", value.DecimalValue),
		optionalCharProperty("digit", "value as a digit", value.DigitValue),
		optionalCharProperty("name", "name", func(char rune) (string, bool) {
			name := textual.CharName(char)
			return name, name != ""
		}),
	)
	m.Set("unidata_version", unicode.Version)
	return m
}

func normalize(formName, text any) string {
	var form norm.Form
	switch value.ToStr(formName, "the form") {
	case "NFC":
		form = norm.NFC
	case "NFD":
		form = norm.NFD
	case "NFKC":
		form = norm.NFKC
	case "NFKD":
		form = norm.NFKD
	default:
		panic(value.ValueError.New("invalid normalization form"))
	}
	return form.String(value.ToStr(text, "the text to normalize"))
}

func toChar(v any) rune {
	s, _ := v.(string)
	char, ok := value.OnlyChar(s)
	if !ok {
		panic(value.TypeError.New("the argument must be a str of one character"))
	}
	return char
}

func charProperty[T any](name, help string, get func(rune) T) *value.Builtin {
	return value.Pure(name+"(chr, /)", help, func(_ *value.Thread, args []any) any { return get(toChar(args[0])) })
}

func optionalCharProperty[T any](name, described string, get func(rune) (T, bool)) *value.Builtin {
	return value.Pure(name+"(chr, default=?, /)", "A character's "+described+", or else the default.",
		func(_ *value.Thread, args []any) any {
			if property, ok := get(toChar(args[0])); ok {
				return property
			}
			if !value.Given(args[1]) {
				panic(value.ValueError.New("%s has no %s", value.Repr(args[0]), described))
			}
			return args[1]
		})
}

func generalCategory(char rune) string {
	const commonestFirst = "LlLuNdZsPoLoMnPdPsPePcPiPfSmScSkSoLtLmMcMeNlNoZlZpCcCfCsCo"
	for names := commonestFirst; names != ""; names = names[2:] {
		if unicode.Is(unicode.Categories[names[:2]], char) {
			return names[:2]
		}
	}
	return "Cn"
}

func bidiClass(char rune) string {
	switch generalCategory(char) {
	case "Cn":
		return ""
	case "Cs":
		return "L"
	}
	properties, _ := bidi.LookupRune(char)
	return [...]string{
		bidi.L: "L", bidi.R: "R", bidi.EN: "EN", bidi.ES: "ES", bidi.ET: "ET", bidi.AN: "AN", bidi.CS: "CS",
		bidi.B: "B",
		bidi.S: "S", bidi.WS: "WS", bidi.ON: "ON", bidi.BN: "BN", bidi.NSM: "NSM", bidi.AL: "AL", bidi.LRO: "LRO",
		bidi.RLO: "RLO", bidi.LRE: "LRE", bidi.RLE: "RLE", bidi.PDF: "PDF", bidi.LRI: "LRI", bidi.RLI: "RLI",
		bidi.FSI: "FSI", bidi.PDI: "PDI",
	}[properties.Class()]
}
