package stream

import (
	"slices"
	"sort"
	"strings"
	"unsafe"

	"marceau/internal/value"
)

// Pile is a column that is gathered from many batches, and kept for long. Its texts lie end to end, where the
// collector has nothing to follow, and what was unread stays so. The zero Pile is empty.
type Pile struct {
	// flat has the first values, but only their Nulls if they are all texts. Those are in text, up to each of ends.
	flat Column
	text []byte
	ends []int
	// parts has the rest, from the first that was unread.
	parts []pilePart
	count int
}

type pilePart struct {
	start int
	Column
}

// longestPacked is the length from which a text is better shared than copied.
const longestPacked = 1 << 10

// Len is the number of values.
func (p *Pile) Len() int { return p.count }

// IsFlat says whether nothing is unread.
func (p *Pile) IsFlat() bool { return p.parts == nil }

// packs says whether texts can go end to end, as they can after nothing but None.
func (p *Pile) packs() bool {
	if p.ends == nil && p.parts == nil && len(p.flat.Nulls) == p.count && !slices.Contains(p.flat.Nulls, false) {
		p.flat, p.ends = Column{Nulls: p.flat.Nulls}, make([]int, 1+p.count)
	}
	return p.ends != nil && p.parts == nil
}

func (p *Pile) appendText(text string, isNull bool) {
	p.text = append(withRoom(p.text, len(text)), text...)
	p.ends = value.Append(p.ends, len(p.text))
	if isNull {
		p.flat.SetNull(p.count)
	}
	p.count++
}

func (p *Pile) textAt(i int) string {
	return unsafe.String(unsafe.SliceData(p.text), len(p.text))[p.ends[i]:p.ends[i+1]]
}

// last gives the column that takes so many more values, which are not packed.
func (p *Pile) last(more int) *Column {
	last := &p.flat
	switch {
	case p.parts != nil && p.parts[len(p.parts)-1].Kind == Unread:
		p.parts = append(p.parts, pilePart{start: p.count})
		fallthrough
	case p.parts != nil:
		last = &p.parts[len(p.parts)-1].Column
	case p.ends != nil:
		p.flat, p.text, p.ends = p.Column(), nil, nil
	}
	switch last.Kind {
	case Ints, Bools:
		last.Ints = withRoom(last.Ints, more)
	case Floats:
		last.Floats = withRoom(last.Floats, more)
	case Values:
		last.Values = withRoom(last.Values, more)
	}
	p.count += more
	return last
}

// withRoom doubles the room of a slice that is full, which copies less than append does.
func withRoom[T any](items []T, more int) []T {
	if len(items)+more <= cap(items) {
		return items
	}
	value.CheckSize(len(items)+more, int(unsafe.Sizeof(items[0])))
	return slices.Grow(items, len(items)+more)
}

// Append adds any value.
func (p *Pile) Append(v any) {
	text, isText := v.(string)
	if (isText && len(text) < longestPacked || v == nil && p.ends != nil) && p.packs() {
		p.appendText(text, v == nil)
	} else {
		p.last(1).Append(v)
	}
}

// AppendFrom adds a copy of one value of a column, which it reads if it is unread.
func (p *Pile) AppendFrom(other *Column, i int) {
	switch {
	case other.IsNull(i):
		p.Append(nil)
	case other.Kind == Strs && p.packs():
		p.appendText(other.Strs[i], false)
	default:
		p.last(1).AppendFrom(other, i)
	}
}

// AppendRange adds copies of some values of a column.
func (p *Pile) AppendRange(other *Column, from, to int) {
	switch {
	case from == to:
	case other.Kind == Unread:
		p.parts = append(p.parts, pilePart{start: p.count})
		rows := &unreadRows{other.unread.source, other.unread.at[from:to]}
		p.parts[len(p.parts)-1].setUnread(rows, other.position)
		p.count += to - from
	case other.Kind == Strs || p.ends != nil && p.parts == nil:
		for i := from; i < to; i++ {
			p.AppendFrom(other, i)
		}
	default:
		p.last(to-from).AppendRange(other, from, to)
	}
}

// Value boxes a value.
func (p *Pile) Value(i int) any {
	if after := sort.Search(len(p.parts), func(n int) bool { return p.parts[n].start > i }); after > 0 {
		return p.parts[after-1].Value(i - p.parts[after-1].start)
	}
	if p.ends != nil && !p.flat.IsNull(i) {
		return strings.Clone(p.textAt(i))
	}
	return p.flat.Value(i)
}

// Column gives all the values of a flat pile.
func (p *Pile) Column() (column Column) {
	if p.ends == nil {
		return p.flat
	}
	column = Column{Kind: Strs, Strs: make([]string, p.count), Nulls: slices.Clip(p.flat.Nulls)}
	for i := range column.Strs {
		column.Strs[i] = p.textAt(i)
	}
	column.PadNulls()
	return column
}

// PickInto sets a column to the values of a flat pile at some positions, with None for a negative one.
func (p *Pile) PickInto(column *Column, positions []int) {
	if p.ends == nil {
		column.PickOrNull(&p.flat, positions)
		return
	}
	column.Reset(Strs)
	column.Strs = slices.Grow(column.Strs, len(positions))[:len(positions)]
	for i, position := range positions {
		if position < 0 || p.flat.IsNull(position) {
			column.Strs[i] = ""
			column.SetNull(i)
		} else {
			column.Strs[i] = p.textAt(position)
		}
	}
	column.PadNulls()
}

// Piles is a Source with None in every negative row.
type Piles []Pile

// Cell implements Source.
func (p Piles) Cell(column, row int) any {
	if row < 0 {
		return nil
	}
	return p[column].Value(row)
}
