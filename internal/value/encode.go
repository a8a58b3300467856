package value

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"marceau/internal/base/charset"
	"marceau/internal/base/textual"
)

func findEncoding(name string) *charset.Encoding {
	if name == "utf-8" {
		return charset.UTF8
	}
	encoding, ok := charset.Lookup(name)
	if !ok {
		checkNoNull(name)
		panic(LookupError.New("unknown encoding: %s", name))
	}
	return encoding
}

func checkNoNull(name string) {
	if strings.Contains(name, "\x00") {
		panic(ValueError.New("embedded null character"))
	}
}

func errUnknownHandler(name string) *Exception {
	checkNoNull(name)
	return LookupError.New("unknown error handler name %s", Repr(name))
}

// Encode is s.encode(encodingName, errors).
func Encode(s, encodingName, errors string) Bytes {
	encoding := findEncoding(encodingName)
	if encoding == charset.UTF8 && utf8.ValidString(s) || encoding.KeepsASCII && IsASCII(s) {
		return Bytes(s)
	}
	data := append(make([]byte, 0, len(s)), encoding.Mark...)
	for offset, char := range Chars(s) {
		if char < utf8.RuneSelf && encoding.KeepsASCII {
			data = append(data, byte(char))
			continue
		}
		CheckSize(len(data), 1)
		var ok bool
		data, ok = encoding.AppendChar(data, char)
		if ok {
			continue
		}
		data, ok = appendUnencodable(data, encoding, char, errors)
		if !ok {
			panic(UnicodeEncodeError.New("'%s' codec can't encode character '%s' in position %d",
				encoding.Name, charset.AppendCode(nil, char), StrLen(s[:offset])))
		}
	}
	return Bytes(data)
}

// appendUnencodable applies an error handler, which may refuse.
func appendUnencodable(data []byte, encoding *charset.Encoding, char rune, errors string) ([]byte, bool) {
	var substitute string
	switch errors {
	case "strict":
		return data, false
	case "surrogateescape":
		return append(data, byte(char)), IsEscapedByte(char)
	case "ignore":
	case "replace":
		substitute = "?"
	case "backslashreplace":
		substitute = string(charset.AppendCode(nil, char))
	case "xmlcharrefreplace":
		substitute = fmt.Sprintf("&#%d;", char)
	case "namereplace":
		substitute = string(charset.AppendCode(nil, char))
		if textual.CharName(char) != "" {
			substitute = `\N{` + textual.CharName(char) + "}"
		}
	default:
		panic(errUnknownHandler(errors))
	}
	for _, char := range substitute {
		data, _ = encoding.AppendChar(data, char)
	}
	return data, true
}

// Decode is data.decode(encodingName, errors).
func Decode(data, encodingName, errors string) string {
	encoding := findEncoding(encodingName)
	if encoding == charset.UTF8 && utf8.ValidString(data) || encoding.KeepsASCII && IsASCII(data) {
		return data
	}
	text := make([]byte, 0, len(data))
	for encoding, rest := encoding.Open(data); rest != ""; {
		CheckSize(len(text), 1)
		char, size, ok := encoding.DecodeChar(rest)
		if ok && char != charset.NoChar {
			text = AppendChar(text, char)
		} else if !ok {
			text, ok = appendUndecodable(text, rest[:size], errors)
			if !ok {
				panic(UnicodeDecodeError.New("'%s' codec can't decode byte %#02x in position %d", encoding.Name,
					rest[0], len(data)-len(rest)))
			}
		}
		rest = rest[size:]
	}
	return string(text)
}

// appendUndecodable applies an error handler, which may refuse.
func appendUndecodable(text []byte, invalid, errors string) ([]byte, bool) {
	switch errors {
	case "strict":
		return text, false
	case "surrogateescape":
		return append(text, invalid...), invalid[0] >= utf8.RuneSelf
	case "ignore":
	case "replace":
		text = utf8.AppendRune(text, utf8.RuneError)
	case "backslashreplace":
		for i := range len(invalid) {
			text = charset.AppendCode(text, rune(invalid[i]))
		}
	case "xmlcharrefreplace", "namereplace":
		panic(TypeError.New("the error handler '%s' is only for encoding", errors))
	default:
		panic(errUnknownHandler(errors))
	}
	return text, true
}

// codecArgs reads an encoding and an error handler, either of which may be Absent.
func codecArgs(encoding, errors any) (encodingName, handler string) {
	encodingName, handler = "utf-8", "strict"
	if Given(encoding) {
		encodingName = ToStr(encoding, "argument 'encoding'")
	}
	if Given(errors) {
		handler = ToStr(errors, "argument 'errors'")
		checkNoNull(handler)
	}
	return encodingName, handler
}
