package builtins

import (
	"encoding/base32"
	"slices"
	"strings"

	"marceau/internal/value"
)

func init() { register("base64", newBase64) }

func newBase64() *value.Module {
	const standard, urlSafe = value.Bytes("+/"), value.Bytes("-_")
	m := value.NewModule("base64",
		value.Pure("b64encode(s, altchars=None)", "Bytes in Base64, with altchars for + and /.",
			func(_ *value.Thread, args []any) any {
				return toBase64(args[0], args[1])
			}),
		value.Pure("b64decode(s, altchars=None, validate=False)", "The bytes that Base64 stands for.",
			func(_ *value.Thread, args []any) any {
				return fromBase64(args[0], args[1], value.Truth(args[2]))
			}),
		value.Pure("encodebytes(s)", "Bytes in Base64, in lines of 76 characters.",
			func(_ *value.Thread, args []any) any {
				const lineLength = 76
				var text []byte
				for line := range slices.Chunk([]byte(toBase64(args[0], nil)), lineLength) {
					text = append(append(text, line...), '\n')
				}
				return value.Bytes(text)
			}),
		value.Pure("decodebytes(s)", "The bytes that lines of Base64 stand for.",
			func(_ *value.Thread, args []any) any {
				return decodeBase64(value.ToBytes(args[0]), false)
			}),
		value.Pure("b16encode(s)", "Bytes in upper-case hexadecimal.", func(_ *value.Thread, args []any) any {
			return value.Bytes(strings.ToUpper(value.Hex(value.ToBytes(args[0]), value.Absent, 0)))
		}),
		value.Pure("b16decode(s, casefold=False)", "The bytes that upper-case hexadecimal stands for.",
			func(_ *value.Thread, args []any) any {
				text := encodedText(args[0])
				if !value.Truth(args[1]) && strings.ContainsAny(text, "abcdef") {
					panic(binasciiError.New("Non-base16 digit found"))
				}
				return decodeHex(text)
			}),
	)
	addBase64Alphabet(m, "standard", standard)
	addBase64Alphabet(m, "urlsafe", urlSafe)
	addBase32Alphabet(m, "b32", "Base32", base32.StdEncoding)
	addBase32Alphabet(m, "b32hex", "Base32 with the digits 0 to V", base32.HexEncoding)
	return m
}

func addBase64Alphabet(m *value.Module, name string, lastDigits value.Bytes) {
	described := "Base64 with the digits " + string(lastDigits)
	m.Functions(
		value.Pure(name+"_b64encode(s)", "Bytes in "+described+".", func(_ *value.Thread, args []any) any {
			return toBase64(args[0], lastDigits)
		}),
		value.Pure(name+"_b64decode(s)", "The bytes that "+described+" stands for.",
			func(_ *value.Thread, args []any) any {
				return fromBase64(args[0], lastDigits, false)
			}),
	)
}

func toBase64(data, lastDigits any) value.Bytes {
	text := encodeBase64(value.ToBytes(data))
	if lastDigits != nil {
		text = swapDigits(text, "+/", value.ToBytes(lastDigits))
	}
	return value.Bytes(text)
}

func fromBase64(encoded, lastDigits any, strict bool) value.Bytes {
	text := encodedText(encoded)
	if lastDigits != nil {
		text = swapDigits(text, encodedText(lastDigits), "+/")
	}
	return decodeBase64(text, strict)
}

func swapDigits(text, from, to string) string {
	if len(from) != len(to) {
		panic(value.AssertionError.New("altchars must be two characters"))
	}
	swapped := []byte(text)
	for i, c := range swapped {
		if j := strings.IndexByte(from, c); j >= 0 {
			swapped[i] = to[j]
		}
	}
	return string(swapped)
}

func addBase32Alphabet(m *value.Module, name, described string, encoding *base32.Encoding) {
	m.Functions(
		value.Pure(name+"encode(s)", "Bytes in "+described+".", func(_ *value.Thread, args []any) any {
			data := value.ToBytes(args[0])
			value.CheckSize(encoding.EncodedLen(len(data)), 1)
			return value.Bytes(encoding.EncodeToString([]byte(data)))
		}),
		value.Pure(name+"decode(s, casefold=False)", "The bytes that "+described+" stands for.",
			func(_ *value.Thread, args []any) any {
				text := encodedText(args[0])
				if value.Truth(args[1]) {
					text = value.Raised.Of(text)
				}
				data, err := encoding.DecodeString(text)
				if err != nil || encoding.EncodedLen(len(data)) != len(text) {
					panic(binasciiError.New("Incorrect padding, or a digit that is not Base32"))
				}
				return value.Bytes(data)
			}),
	)
}
