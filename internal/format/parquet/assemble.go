package parquet

import "marceau/internal/value"

var levelsFault = fault{damaged("the parts of a nested value do not fit together")}

// cursor goes through the entries of a leaf. It panics with a fault if they end too soon.
type cursor struct {
	leaf  *leaf
	spans []span
}

func (c *cursor) ended() bool { return len(c.spans) == 0 }

func (c *cursor) current() *span {
	if c.ended() {
		panic(levelsFault)
	}
	return &c.spans[0]
}

func (c *cursor) definition() uint8 {
	if s := c.current(); s.definitions != nil {
		return uint8(s.definitions[s.from])
	}
	return c.leaf.definition
}

// repetition is zero at the start of a row, and at the end.
func (c *cursor) repetition() uint8 {
	if c.ended() || c.leaf.repetition == 0 {
		return 0
	}
	return uint8(c.spans[0].repetitions[c.spans[0].from])
}

func (c *cursor) advance() {
	s := c.current()
	s.from++
	if s.from == s.to {
		c.spans = c.spans[1:]
	}
}

// assembler makes the values of a nested column out of its leaves.
type assembler struct {
	column  *node
	cursors []cursor
	// doubt is as a converter's.
	doubt string
}

func (a *assembler) cursorsOf(n *node) []cursor {
	return a.cursors[n.first-a.column.first : n.end-a.column.first]
}

// row makes the column's next value.
func (a *assembler) row() any {
	v := a.value(a.column)
	for i := range a.cursors {
		if a.cursors[i].repetition() != 0 {
			panic(levelsFault)
		}
	}
	return v
}

func (a *assembler) value(n *node) any {
	lead := &a.cursorsOf(n)[0]
	if lead.definition() < n.present {
		a.skip(n)
		return nil
	}
	switch n.shape {
	case scalarShape:
		v := lead.current().value(lead.current().from)
		lead.advance()
		return v
	case recordShape:
		record := value.DictWithRoom(len(n.children))
		record.Record = true
		for _, child := range n.children {
			record.Set(child.name, a.value(child))
		}
		return record
	case listShape:
		list := &value.List{}
		a.repeat(n, func() { list.Items = append(list.Items, a.value(n.children[0])) })
		return list
	default:
		return a.mapping(n)
	}
}

// skip passes the one entry that each leaf has for what is None or empty.
func (a *assembler) skip(n *node) {
	cursors := a.cursorsOf(n)
	for i := range cursors {
		cursors[i].advance()
	}
}

// repeat calls read for each item of a list or a map.
func (a *assembler) repeat(n *node, read func()) {
	lead := &a.cursorsOf(n)[0]
	if lead.definition() < n.item.definition {
		a.skip(n)
		return
	}
	read()
	for lead.repetition() == n.item.repetition {
		read()
	}
}

func (a *assembler) mapping(n *node) any {
	key, held := n.children[0].children[0], n.children[0].children[1]
	var pairs []any
	a.repeat(n, func() { pairs = append(pairs, value.Tuple{a.value(key), a.value(held)}) })
	dict := value.DictWithRoom(len(pairs))
	if key.shape == scalarShape {
		for _, pair := range pairs {
			dict.Set(pair.(value.Tuple)[0], pair.(value.Tuple)[1])
		}
	}
	if dict.Len() == len(pairs) {
		return dict
	}
	a.doubt = "has maps with keys that are repeated or nested, which are given as lists of pairs"
	return &value.List{Items: pairs}
}
