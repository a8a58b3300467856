package charset

import (
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/transform"
)

// NewReader turns encoded text into UTF-8. At bytes that are not valid it gives
// an error that says where they are, after all the text before them.
func (e *Encoding) NewReader(encoded io.Reader) io.Reader {
	return transform.NewReader(encoded, &decoder{encoding: e})
}

// NewMarkingReader is NewReader, except that it goes on after bytes that are not
// valid, and leaves in their place one that is never found in UTF-8.
func (e *Encoding) NewMarkingReader(encoded io.Reader) io.Reader {
	return transform.NewReader(encoded, &decoder{encoding: e, marking: true})
}

type decoder struct {
	transform.NopResetter
	marking  bool
	encoding *Encoding
	offset   int
}

// longestChar is the most bytes that any encoding takes for a character.
const longestChar = len(`\U0010ffff`)

// Transform implements transform.Transformer.
func (d *decoder) Transform(out, in []byte, atEOF bool) (written, read int, err error) {
	data := string(in)
	if d.offset == 0 {
		if len(data) < len(d.encoding.Mark) && !atEOF {
			return 0, 0, transform.ErrShortSrc
		}
		d.encoding, data = d.encoding.Open(data)
	}
	for data != "" && err == nil {
		char, size, ok := d.encoding.DecodeChar(data)
		switch valid := ok && (char == NoChar || utf8.ValidRune(char)); {
		case !ok && !atEOF && len(data) < longestChar:
			err = transform.ErrShortSrc
		case len(out)-written < utf8.UTFMax:
			err = transform.ErrShortDst
		case !valid && d.marking:
			out[written] = 0xff
			written, data = written+1, data[size:]
		case !valid:
			err = fmt.Errorf("the byte %#02x at offset %d is not valid %s", data[0], d.offset+len(in)-len(data),
				d.encoding.Name)
		default:
			if char != NoChar {
				written += utf8.EncodeRune(out[written:], char)
			}
			data = data[size:]
		}
	}
	read = len(in) - len(data)
	d.offset += read
	return written, read, err
}
