package value

import (
	"encoding/hex"
	"strings"
)

const byteValues = 256

func init() { BytesType.Define(bytesKind.defineBinary) }

// defineBinary adds what the bytes-like types have and str has not.
func (k textKind) defineBinary(m *Members) {
	m.Constructor(Pure(m.owner.Name+"(source=?, encoding=?, errors=?)",
		"Bytes from text and an encoding, from integers, or a number of zeros.", func(t *Thread, args []any) any {
			return k.wrap(newBytes(t, args))
		}))
	m.Functions(
		Pure("fromhex(string, /)", "The bytes that pairs of hexadecimal digits stand for.",
			func(_ *Thread, args []any) any {
				return k.wrap(parseHexBytes(ToStr(args[0], "fromhex() argument")))
			}),
		Pure("maketrans(frm, to, /)", "A table for translate that maps each byte of frm to that of to.",
			makeBytesTable),
	)
	m.Methods(
		Pure("decode(self, /, encoding=?, errors=?)", "The text that the bytes stand for, by default in UTF-8.",
			func(_ *Thread, args []any) any {
				encoding, errors := codecArgs(args[1], args[2])
				return Decode(ToBytes(args[0]), encoding, errors)
			}),
		Pure("hex(self, /, sep=?, bytes_per_sep=1)", "Two hexadecimal digits for each byte.",
			func(_ *Thread, args []any) any {
				return Hex(ToBytes(args[0]), args[1], ToInt(args[2]))
			}),
		Pure("translate(self, table, /, delete=b'')",
			"Without the bytes to delete, and with the rest mapped by a table.", func(_ *Thread, args []any) any {
				return k.wrap(translateBytes(ToBytes(args[0]), args[1], ToBytes(args[2])))
			}),
	)
}

func newBytes(t *Thread, args []any) string {
	encoding, errors := codecArgs(args[1], args[2])
	s, isStr := args[0].(string)
	switch {
	case isStr && !Given(args[1]):
		panic(TypeError.New("string argument without an encoding"))
	case isStr:
		return string(Encode(s, encoding, errors))
	case Given(args[1]) || Given(args[2]):
		panic(TypeError.New("encoding or errors without a string argument"))
	case !Given(args[0]):
		return ""
	case !TypeOf(args[0]).Is(IntType):
		return collectBytes(t, args[0])
	case ToInt(args[0]) < 0:
		panic(ValueError.New("negative count"))
	}
	return Repeat("\x00", ToInt(args[0]))
}

func parseHexBytes(s string) string {
	var data []byte
	for group := range strings.FieldsFuncSeq(s, isByteSpace) {
		var err error
		data, err = hex.AppendDecode(data, []byte(group))
		if err != nil {
			panic(ValueError.New("non-hexadecimal number found in fromhex() arg: %s", quoteBriefly(group)))
		}
	}
	return string(data)
}

// Hex is data.hex(separator, groupSize). The separator may be Absent. Groups
// are counted from the right, or from the left if their size is negative.
func Hex(data string, separator any, groupSize int) string {
	CheckSize(len(data), 2)
	if !Given(separator) {
		return hex.EncodeToString([]byte(data))
	}
	between, ok := separator.(string)
	if !ok {
		between = ToBytes(separator)
	}
	if len(between) != 1 || !IsASCII(between) {
		panic(ValueError.New("sep must be one ASCII character"))
	}
	var text []byte
	for i := range len(data) {
		if i > 0 && (groupSize < 0 && i%groupSize == 0 || groupSize > 0 && (len(data)-i)%groupSize == 0) {
			text = append(text, between...)
		}
		text = hex.AppendEncode(text, []byte{data[i]})
	}
	return string(text)
}

func makeBytesTable(_ *Thread, args []any) any {
	from, to := ToBytes(args[0]), ToBytes(args[1])
	if len(from) != len(to) {
		panic(ValueError.New("maketrans arguments must have same length"))
	}
	table := make([]byte, byteValues)
	for i := range table {
		table[i] = byte(i)
	}
	for i := range len(from) {
		table[from[i]] = to[i]
	}
	return Bytes(table)
}

func translateBytes(data string, table any, deleted string) string {
	mapped := ""
	if table != nil {
		mapped = ToBytes(table)
		if len(mapped) != byteValues {
			panic(ValueError.New("translation table must be 256 characters long"))
		}
	}
	result := make([]byte, 0, len(data))
	for _, b := range []byte(data) {
		if strings.IndexByte(deleted, b) >= 0 {
			continue
		}
		if table != nil {
			b = mapped[b]
		}
		result = append(result, b)
	}
	return string(result)
}
