// Package json turns JSON text into shell values and back, as Python's json
// module does. It builds values directly, because encoding/json would lose the
// order of keys and the size of integers, and would cost a second pass.
package json

import (
	"math"
	"math/rand/v2"
	"strings"

	"marceau/internal/value"
)

// Decoder decodes one text after another, and gets quicker as it learns their
// keys. The zero Decoder is ready, for one goroutine at a time. The strings
// that it gives may share memory with the text.
type Decoder struct {
	// Records makes objects records instead of plain dicts.
	Records bool
	// Lenient allows control characters inside strings.
	Lenient bool
	// Poll, if set, is called now and then during a long text.
	Poll  func()
	Hooks Hooks

	text    string
	at      int
	depth   int
	steps   int
	items   []any // Those of the arrays that are open.
	members []value.DictEntry
	escaped []byte
	boxes   value.Boxes
	keys    [256]knownKey
	// lastKey is the place in keys of the latest one.
	lastKey byte
	// passingKey holds one that is not worth a place.
	passingKey knownKey
}

// Hooks replace the usual values. Each may be nil.
type Hooks struct {
	// Object gets each finished dict.
	Object func(object any) any
	// Pairs gets each object as a list of pairs, and wins over Object.
	Pairs func(pairs any) any
	// Int, Float and Constant get the text of a number, NaN or an infinity.
	Int, Float, Constant func(text any) any
	// Long gets the text of a fraction that a float may not hold exactly.
	Long func(text string) any
}

// key is an object's key, boxed and hashed once for all the objects that have it.
type key struct {
	boxed any
	hash  int
}

type knownKey struct {
	key
	// written is the key as it stood in the text, from the brace or comma before it to its value.
	written string
	// next is the place of the key that came after it, and probably will again.
	next byte
}

const (
	pollEvery     = 1 << 12
	maxCachedKey  = 96
	byteOrderMark = "\ufeff"
)

// Decode decodes a text that holds one value. The error is an *Error, or what
// Poll or a hook raised.
func (d *Decoder) Decode(text string) (v any, err error) {
	defer d.finish(&err)
	d.text, d.at, d.depth = text, 0, 0
	if strings.HasPrefix(text, byteOrderMark) {
		d.fail("Unexpected UTF-8 BOM (decode using utf-8-sig)", 0)
	}
	decoded := d.value()
	d.peek()
	if d.at < len(text) {
		d.fail(ExtraData, d.at)
	}
	return decoded, nil
}

// DecodeFirst decodes the value that a text starts with, and gives what follows it.
func (d *Decoder) DecodeFirst(text string) (v any, rest string, err error) {
	defer d.finish(&err)
	d.text, d.at, d.depth = text, 0, 0
	decoded := d.value()
	return decoded, text[d.at:], nil
}

func (d *Decoder) finish(err *error) {
	d.text, d.items, d.members = "", d.items[:0], d.members[:0]
	switch panicked := recover().(type) {
	case nil:
	case *Error:
		*err = panicked
	default:
		*err = value.Recovered(panicked)
	}
}

func (d *Decoder) fail(reason string, at int) { panic(newError(reason, d.text[:at])) }

// peek skips white space and gives the next byte, or zero at the end.
func (d *Decoder) peek() byte {
	for ; d.at < len(d.text); d.at++ {
		if c := d.text[d.at]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c
		}
	}
	return 0
}

func (d *Decoder) skip(word string) bool {
	found := strings.HasPrefix(d.text[d.at:], word)
	if found {
		d.at += len(word)
	}
	return found
}

func (d *Decoder) value() any {
	switch c := d.peek(); {
	case c == '"':
		return d.boxes.Str(d.string())
	case isDigit(c) || c == '-' && isDigit(byteAt(d.text, d.at+1)):
		return d.number()
	case c == '{':
		return d.object()
	case c == '[':
		return d.array()
	case d.skip("true"):
		return true
	case d.skip("false"):
		return false
	case d.skip("null"):
		return nil
	}
	return d.constant()
}

func (d *Decoder) constant() any {
	start := d.at
	var f float64
	switch {
	case d.skip("NaN"):
		f = math.NaN()
	case d.skip("Infinity"):
		f = math.Inf(1)
	case d.skip("-Infinity"):
		f = math.Inf(-1)
	default:
		d.fail("Expecting value", start)
	}
	if d.Hooks.Constant != nil {
		return d.Hooks.Constant(d.text[start:d.at])
	}
	return f
}

// open steps into an array or an object, and says whether it holds anything.
func (d *Decoder) open(closer byte) bool {
	d.descend()
	d.at++
	return d.peek() != closer || d.more(closer)
}

func (d *Decoder) descend() {
	d.depth++
	if d.depth > value.MaxNesting {
		d.fail(TooDeep, d.at)
	}
}

func (d *Decoder) step() {
	d.steps++
	if d.steps%pollEvery == 0 && d.Poll != nil {
		d.Poll()
	}
}

// more steps over a comma, or else out of the array or the object.
func (d *Decoder) more(closer byte) bool {
	d.step()
	c := d.peek()
	if c == closer {
		d.depth--
	} else if c != ',' {
		d.fail("Expecting ',' delimiter", d.at)
	}
	d.at++
	return c == ','
}

func (d *Decoder) array() any {
	start := len(d.items)
	for more := d.open(']'); more; more = d.more(']') {
		item := d.value()
		d.items = value.Append(d.items, item)
	}
	list := value.NewList(len(d.items) - start)
	copy(list.Items, d.items[start:])
	d.items = d.items[:start]
	return list
}

func (d *Decoder) object() any {
	start := len(d.members)
	for known := d.nextKey('{'); known != nil; known = d.nextKey(',') {
		name := known.key
		held := d.value()
		d.members = append(d.members, value.NewDictEntry(name.boxed, name.hash, held))
	}
	members := d.members[start:]
	d.members = d.members[:start]
	if d.Hooks.Pairs != nil {
		return d.Hooks.Pairs(pairsOf(members))
	}
	dict := value.DictOf(members)
	dict.Record = d.Records
	if d.Hooks.Object != nil {
		return d.Hooks.Object(dict)
	}
	return dict
}

func pairsOf(members []value.DictEntry) *value.List {
	pairs := make([]any, len(members))
	for i, m := range members {
		pairs[i] = m.Pair()
	}
	return &value.List{Items: pairs}
}

// nextKey reads from the brace or comma that is due, up to a member's value. At the end of the object
// it steps out, and gives nil. The result holds until the next call.
func (d *Decoder) nextKey(due byte) *knownKey {
	next := d.keys[d.lastKey].next
	expected := &d.keys[next]
	if expected.written == "" || expected.written[0] != due || !d.skip(expected.written) {
		return d.unexpectedKey(due)
	}
	d.lastKey = next
	if due == '{' {
		d.descend()
	}
	d.step()
	return expected
}

func (d *Decoder) unexpectedKey(due byte) *knownKey {
	start := d.at
	if due == '{' && !d.open('}') || due == ',' && !d.more('}') {
		return nil
	}
	if d.peek() != '"' {
		d.fail("Expecting property name enclosed in double quotes", d.at)
	}
	name := d.string()
	if d.peek() != ':' {
		d.fail("Expecting ':' delimiter", d.at)
	}
	d.at++
	d.peek()
	written := d.text[start:d.at]
	if len(written) > maxCachedKey || d.Lenient { // A later text may not be allowed this key.
		d.passingKey.key = key{name, value.HashString(name)}
		return &d.passingKey
	}
	slot := due
	for i := range len(name) {
		slot = slot*31 + name[i]
	}
	// Two keys may share a pair of places, rather than push each other out for ever.
	if d.keys[slot].written != written && (d.keys[slot^1].written == written || rand.N(2) == 0) {
		slot ^= 1
	}
	cached := &d.keys[slot]
	if cached.written != written {
		// Copies, so that the key does not keep the whole text alive.
		*cached = knownKey{key: key{strings.Clone(name), value.HashString(name)}, written: strings.Clone(written)}
	}
	d.keys[d.lastKey].next, d.lastKey = slot, slot
	return cached
}
