package json

import (
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// DecodeOnly is Decode for a reader of just some keys, if wanted is not nil. The
// other members of objects are checked, but left out.
func (d *Decoder) DecodeOnly(text string, wanted *stream.KeyTree) (v any, err error) {
	defer d.finish(&err)
	d.text, d.at, d.depth = text, 0, 0
	if strings.HasPrefix(text, byteOrderMark) {
		d.fail("Unexpected UTF-8 BOM (decode using utf-8-sig)", 0)
	}
	decoded := d.part(wanted)
	d.peek()
	if d.at < len(text) {
		d.fail(ExtraData, d.at)
	}
	return decoded, nil
}

// part decodes a value of which something is wanted, or all if wanted is nil.
func (d *Decoder) part(wanted *stream.KeyTree) any {
	if wanted == nil || wanted.Whole || d.peek() != '{' {
		return d.value()
	}
	return d.object(wanted)
}

// longestSkim is how much text may be skimmed, which cannot be interrupted.
const longestSkim = 16 << 20

// pass steps over a member's value, and fails wherever value would.
func (d *Decoder) pass() {
	text := d.text[:min(len(d.text), d.at+longestSkim)]
	if end := skim(text, d.at, value.MaxNesting-d.depth); end < len(text) {
		d.at = end
	} else {
		d.value()
	}
}

// DecodeFirst decodes the value that a text starts with, and gives what follows it.
func (d *Decoder) DecodeFirst(text string) (v any, rest string, err error) {
	defer d.finish(&err)
	d.text, d.at, d.depth = text, 0, 0
	decoded := d.value()
	return decoded, text[d.at:], nil
}
