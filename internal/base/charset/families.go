package charset

import (
	"errors"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/transform"
)

// marked is a Unicode encoding with a byte order mark.
func marked(name string, plain *Encoding) *Encoding {
	mark, _ := plain.AppendChar(nil, '\ufeff')
	return &Encoding{Name: name, Mark: string(mark), DecodeChar: plain.DecodeChar, AppendChar: plain.AppendChar}
}

// firstChars writes each of the first count characters as its own code.
func firstChars(name string, count rune) *Encoding {
	return singleByte(name,
		func(b byte) (rune, bool) { return rune(b), rune(b) < count },
		func(char rune) (byte, bool) { return byte(char), char < count })
}

func codePage(name string, page *charmap.Charmap) *Encoding {
	return singleByte(name, func(b byte) (rune, bool) {
		char := page.DecodeByte(b)
		return char, char != utf8.RuneError
	}, page.EncodeRune)
}

func singleByte(name string, decode func(byte) (rune, bool), encode func(rune) (byte, bool)) *Encoding {
	letter, _ := decode('A')
	return &Encoding{
		Name:       name,
		KeepsASCII: letter == 'A',
		DecodeChar: func(data string) (rune, int, bool) {
			char, ok := decode(data[0])
			return char, 1, ok
		},
		AppendChar: func(data []byte, char rune) ([]byte, bool) {
			if b, ok := encode(char); ok {
				return append(data, b), true
			}
			return data, false
		},
	}
}

// withControls adds the controls from 0x80 to 0x9f, which x/text leaves out of ISO 8859.
func withControls(e *Encoding) *Encoding {
	const firstGraphic = 0xa0
	decode, encode := e.DecodeChar, e.AppendChar
	e.DecodeChar = func(data string) (rune, int, bool) {
		if data[0] < firstGraphic {
			return rune(data[0]), 1, true
		}
		return decode(data)
	}
	e.AppendChar = func(data []byte, char rune) ([]byte, bool) {
		if char < firstGraphic {
			return append(data, byte(char)), true
		}
		return encode(data, char)
	}
	return e
}

// units is the layout of UTF-16 or UTF-32.
type units struct {
	size      int
	bigEndian bool
}

func wide(name string, unitSize int, bigEndian bool) *Encoding {
	u := units{unitSize, bigEndian}
	return &Encoding{Name: name, DecodeChar: u.decodeChar, AppendChar: u.appendChar}
}

func (u units) shift(i int) int {
	if u.bigEndian {
		return 8 * (u.size - 1 - i)
	}
	return 8 * i
}

func (u units) read(data string) (unit rune) {
	for i := range u.size {
		unit |= rune(data[i]) << u.shift(i)
	}
	return unit
}

func (u units) write(data []byte, unit rune) []byte {
	for i := range u.size {
		data = append(data, byte(unit>>u.shift(i)))
	}
	return data
}

func (u units) decodeChar(data string) (char rune, size int, ok bool) {
	if len(data) < u.size {
		return 0, len(data), false
	}
	char = u.read(data)
	if startsPair := u.size == 2 && 0xd800 <= char && char < 0xdc00; !startsPair {
		return char, u.size, utf8.ValidRune(char)
	}
	if len(data) < 2*u.size {
		return 0, len(data), false
	}
	char = utf16.DecodeRune(char, u.read(data[u.size:]))
	if char == utf8.RuneError {
		return 0, u.size, false
	}
	return char, 2 * u.size, true
}

func (u units) appendChar(data []byte, char rune) ([]byte, bool) {
	switch {
	case !utf8.ValidRune(char):
		return data, false
	case u.size == 2 && utf16.RuneLen(char) == 2:
		first, second := utf16.EncodeRune(char)
		return u.write(u.write(data, first), second), true
	}
	return u.write(data, char), true
}

// multibyte adapts an East Asian encoding that has no shift states.
func multibyte(name string, e encoding.Encoding) *Encoding {
	decoder, encoder := e.NewDecoder(), e.NewEncoder()
	replacement, _ := encoder.String("\ufffd")
	return &Encoding{
		Name:       name,
		KeepsASCII: true,
		DecodeChar: func(data string) (rune, int, bool) {
			var decoded [2 * utf8.UTFMax]byte
			for size := 1; size <= len(data); size++ {
				n, _, err := decoder.Transform(decoded[:], []byte(data[:size]), false)
				if n == 0 && errors.Is(err, transform.ErrShortSrc) {
					continue
				}
				if char, width := utf8.DecodeRune(decoded[:n]); width == n &&
					(char != utf8.RuneError || data[:size] == replacement) {
					return char, size, true
				}
				return 0, 1, false
			}
			return 0, len(data), false
		},
		AppendChar: func(data []byte, char rune) ([]byte, bool) {
			var encoded [utf8.UTFMax]byte
			n, _, err := encoder.Transform(encoded[:], []byte(string(char)), true)
			if err != nil || !utf8.ValidRune(char) {
				return data, false
			}
			return append(data, encoded[:n]...), true
		},
	}
}
