package urlparse

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"marceau/internal/value"
)

func quotingFunctions() []*value.Builtin {
	const decoding = "(string, encoding='utf-8', errors='replace')"
	return []*value.Builtin{
		value.Pure("quote(string, safe='/', encoding=None, errors=None)",
			"With %XX for each byte that is not safe in a URL.", func(_ *value.Thread, args []any) any {
				return quote(toData(args[0], args[2], args[3]), value.ToPath(args[1]), false)
			}),
		value.Pure("quote_plus(string, safe='', encoding=None, errors=None)",
			"Like quote, with + for a space, as in a query.", func(_ *value.Thread, args []any) any {
				return quote(toData(args[0], args[2], args[3]), value.ToPath(args[1]), true)
			}),
		value.Pure("quote_from_bytes(bs, safe='/')", "Like quote, for bytes only.",
			func(_ *value.Thread, args []any) any {
				return quote(value.ToBytes(args[0]), value.ToPath(args[1]), false)
			}),
		value.Pure("unquote"+decoding, "With each %XX decoded.", func(_ *value.Thread, args []any) any {
			c := newCodec(args[1], args[2], "replace")
			if data, ok := value.AsBytes(args[0]); ok {
				return value.Decode(unescape(data), c.encoding, c.errors)
			}
			return c.unquote(value.ToStr(args[0], "unquote() argument"))
		}),
		value.Pure("unquote_plus"+decoding, "Like unquote, with a space for each +.",
			func(_ *value.Thread, args []any) any {
				return newCodec(args[1], args[2], "replace").unquotePlus(value.ToStr(args[0],
					"unquote_plus() argument"))
			}),
		value.Pure("unquote_to_bytes(string)", "Like unquote, giving bytes.", func(_ *value.Thread, args []any) any {
			return value.Bytes(unescape(toData(args[0], nil, nil)))
		}),
	}
}

type codec struct{ encoding, errors string }

func newCodec(encoding, errors any, defaultErrors string) codec {
	c := codec{"utf-8", defaultErrors}
	if encoding != nil {
		c.encoding = value.ToStr(encoding, "encoding")
	}
	if errors != nil {
		c.errors = value.ToStr(errors, "errors")
	}
	return c
}

// toData gives bytes as they are, and encodes a str.
func toData(v, encoding, errors any) string {
	if s, ok := v.(string); ok {
		c := newCodec(encoding, errors, "strict")
		return string(value.Encode(s, c.encoding, c.errors))
	}
	if encoding != nil || errors != nil {
		panic(value.TypeError.New("only a str can be quoted with an encoding or errors, not %s", value.TypeName(v)))
	}
	return value.ToBytes(v)
}

func quote(data, safe string, plusForSpace bool) string {
	const hexDigits = "0123456789ABCDEF"
	value.CheckSize(len(data), len("%XX"))
	text := make([]byte, 0, len(data))
	for _, c := range []byte(data) {
		switch {
		case c == ' ' && plusForSpace:
			text = append(text, '+')
		case strings.IndexByte(letters+digits+"_.-~", c) >= 0, c < utf8.RuneSelf && strings.IndexByte(safe, c) >= 0:
			text = append(text, c)
		default:
			text = append(text, '%', hexDigits[c>>4], hexDigits[c&0xf])
		}
	}
	return string(text)
}

// unescape turns each %XX into its byte, and leaves any other % alone.
func unescape(text string) string {
	data := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		data = append(data, c)
	}
	return string(data)
}

// unquote decodes the runs of ASCII. What lies between them is text already.
func (c codec) unquote(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	isASCII := func(char rune) bool { return char < utf8.RuneSelf }
	var text strings.Builder
	for s != "" {
		rest := strings.TrimLeftFunc(s, isASCII)
		text.WriteString(value.Decode(unescape(s[:len(s)-len(rest)]), c.encoding, c.errors))
		s = strings.TrimLeftFunc(rest, func(char rune) bool { return !isASCII(char) })
		text.WriteString(rest[:len(rest)-len(s)])
	}
	return text.String()
}

func (c codec) unquotePlus(s string) string { return c.unquote(strings.ReplaceAll(s, "+", " ")) }
