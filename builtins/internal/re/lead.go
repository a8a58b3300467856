package re

// lead is what must come next in the subject for the rest of a pattern to have a chance:
// one of some bytes, or the end. It spares the matcher the choices that would fail at once.
type lead struct {
	bytes [4]uint64
	atEnd bool
}

var anyLead = lead{[4]uint64{1<<64 - 1, 1<<64 - 1, 1<<64 - 1, 1<<64 - 1}, true}

func (l *lead) add(b byte)      { l.bytes[b>>6] |= 1 << (b & 63) }
func (l *lead) has(b byte) bool { return l.bytes[b>>6]&(1<<(b&63)) != 0 }

func (l *lead) admits(text string, at int) bool {
	if at < len(text) {
		return l.has(text[at])
	}
	return l.atEnd
}

func either(a, b lead) lead {
	for i := range a.bytes {
		a.bytes[i] |= b.bytes[i]
	}
	a.atEnd = a.atEnd || b.atEnd
	return a
}

func both(a, b lead) lead {
	for i := range a.bytes {
		a.bytes[i] &= b.bytes[i]
	}
	a.atEnd = a.atEnd && b.atEnd
	return a
}

func shareBytes(a, b lead) bool { return both(a, b).bytes != [4]uint64{} }

// leadOf gives the lead of a node and of what follows it, together.
func (c *compiler) leadOf(n *node, follow lead) lead {
	switch n.kind {
	case oneChar:
		return c.leadOfChar(n)
	case sequence:
		// Nothing after a part that takes a character can come first.
		count := 0
		for count < len(n.parts) && (count == 0 || n.parts[count-1].min == 0) {
			count++
		}
		for i := count - 1; i >= 0; i-- {
			follow = c.leadOf(n.parts[i], follow)
		}
		return follow
	case repetition:
		if n.times.min == 0 {
			return either(c.leadOf(n.parts[0], follow), follow)
		}
	case lookaround:
		if n.behind || n.negated {
			return follow
		}
		return both(c.leadOf(n.parts[0], anyLead), follow)
	case assertion:
		return leadOfAnchor(n.anchor, follow)
	case backReference:
		return anyLead
	}
	var union lead
	for _, part := range n.parts {
		union = either(union, c.leadOf(part, follow))
	}
	return union
}

func (c *compiler) leadOfChar(n *node) lead {
	var first lead
	if literal := c.literalOf(n); literal != "" {
		first.add(literal[0])
		return first
	}
	for b, member := range c.tableOf(n).bytes {
		if member != outside {
			first.add(byte(b))
		}
	}
	return first
}

func leadOfAnchor(at anchor, follow lead) lead {
	if at != textEnd && at != lastLineEnd && at != lineEnd {
		return follow
	}
	narrowed := lead{atEnd: follow.atEnd}
	if at != textEnd && follow.has('\n') {
		narrowed.add('\n')
	}
	return narrowed
}
