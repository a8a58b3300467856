package builtins

import (
	"encoding/base64"
	"encoding/hex"
	"hash/crc32"
	"math"
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() { register("binascii", newBinascii) }

var binasciiError = value.NewType("binascii.Error", value.ValueError)

func newBinascii() *value.Module {
	toHex := func(_ *value.Thread, args []any) any {
		return value.Bytes(value.Hex(value.ToBytes(args[0]), args[1], value.ToInt(args[2])))
	}
	fromHex := func(_ *value.Thread, args []any) any { return decodeHex(encodedText(args[0])) }
	m := value.NewModule("binascii",
		value.Pure("hexlify(data, sep=?, bytes_per_sep=1)", "Two hexadecimal digits for each byte.", toHex),
		value.Pure("b2a_hex(data, sep=?, bytes_per_sep=1)", "The same as hexlify.", toHex),
		value.Pure("unhexlify(hexstr, /)", "The bytes that pairs of hexadecimal digits stand for.", fromHex),
		value.Pure("a2b_hex(hexstr, /)", "The same as unhexlify.", fromHex),
		value.Pure("b2a_base64(data, /, *, newline=True)", "Bytes as one line of Base64.",
			func(_ *value.Thread, args []any) any {
				return value.Bytes(encodeBase64(value.ToBytes(args[0])) +
					strings.Repeat("\n", value.BoolToInt(value.Truth(args[1]))))
			}),
		value.Pure("a2b_base64(data, /, *, strict_mode=False)", "The bytes that Base64 stands for.",
			func(_ *value.Thread, args []any) any {
				return decodeBase64(encodedText(args[0]), value.Truth(args[1]))
			}),
		value.Pure("crc32(data, crc=0, /)", "The CRC-32 checksum of bytes, continuing from crc.",
			func(_ *value.Thread, args []any) any {
				start := value.ToInt(value.Binary(syntax.BitAnd, args[1], math.MaxUint32))
				return int(crc32.Update(uint32(start), crc32.IEEETable, []byte(value.ToBytes(args[0]))))
			}),
	)
	m.Types(binasciiError)
	return m
}

// encodedText reads what is to be decoded: bytes, or a str of ASCII.
func encodedText(v any) string {
	s, ok := v.(string)
	if !ok {
		return value.ToBytes(v)
	}
	if !value.IsASCII(s) {
		panic(value.ValueError.New("string argument should contain only ASCII characters"))
	}
	return s
}

func decodeHex(text string) value.Bytes {
	if len(text)%2 != 0 {
		panic(binasciiError.New("Odd-length string"))
	}
	data, err := hex.DecodeString(text)
	if err != nil {
		panic(binasciiError.New("Non-hexadecimal digit found"))
	}
	return value.Bytes(data)
}

func encodeBase64(data string) string {
	value.CheckSize(base64.StdEncoding.EncodedLen(len(data)), 1)
	return base64.StdEncoding.EncodeToString([]byte(data))
}

// decodeBase64, unless strict, skips foreign characters and stops at the padding.
func decodeBase64(text string, strict bool) value.Bytes {
	if data, err := base64.StdEncoding.DecodeString(text); err == nil &&
		(!strict || !strings.ContainsAny(text, "\r\n")) {
		return value.Bytes(data)
	} else if strict {
		panic(binasciiError.New("Only base64 data, correctly padded, is allowed"))
	}
	var digits []byte
	padding, padded := 0, false
	for i := 0; i < len(text) && !padded; i++ {
		if c := text[i]; c == '=' && len(digits)%4 >= 2 {
			padding++
			padded = len(digits)%4+padding == 4
		} else if strings.IndexByte(asciiLetters+asciiDigits+"+/", c) >= 0 {
			digits, padding = append(digits, c), 0
		}
	}
	data, err := base64.RawStdEncoding.AppendDecode(nil, digits)
	if err != nil || len(digits)%4 != 0 && !padded {
		panic(binasciiError.New("Incorrect padding"))
	}
	return value.Bytes(data)
}
