package reader

import "bytes"

// cutter finds where records end. When no record is whole yet it remembers how
// far it has looked, so that a long one is scanned only once.
type cutter struct {
	// dialect has no separator if every line is a record.
	dialect
	at             int
	quoted         bool
	opened, closed int // Where the latest quoted cell began and ended.
}

func (c *cutter) restart() { *c = cutter{dialect: c.dialect} }

// cut gives the length of the whole records in about the first size bytes of data,
// or zero. Final says that no more data will be added.
//
// A quote that is never closed spoils only its own line: the cut is made at the
// end of that line, where whoever splits the block finds the quote still open.
func (c *cutter) cut(data []byte, size int, final bool) (length int) {
	if c.at < size && c.separator != "" && c.quotes != NoQuotes && c.quotes != BackslashQuotes {
		if length = c.cutFromEnd(data[:min(size, len(data))]); length > 0 {
			return length
		}
	}
	for length == 0 && c.at < len(data) || c.quoted && length == 0 && final {
		for limit := min(c.at+size, len(data)); c.at < limit || c.quoted; {
			if !c.quoted {
				length = max(length, c.scanPlain(data, limit))
				continue
			}
			closed, known := c.scanQuoted(data)
			if !known && !final {
				return length
			} else if closed {
				continue
			}
			if end := indexLineEnd(data[c.opened:]); end >= 0 {
				return c.opened + end + 1
			}
			return length
		}
	}
	return length
}

// lookBack is how far cutFromEnd goes in search of a quote.
const lookBack = 1 << 10

// cutFromEnd spares most blocks a scan of every quote, which only one core could do. An odd number
// of quotes between text and the end of a cell opens nothing, and closes whatever was open; an even
// number changes nothing. It gives the length up to the last line end, or zero if that is in doubt.
func (c *cutter) cutFromEnd(data []byte) (length int) {
	end := lastLineEnd(data)
	for at := end - 1; at > max(end-lookBack, 0); at-- {
		if data[at] != '"' {
			continue
		}
		after, quotes := data[at+1], 0
		for ; at > 0 && data[at] == '"'; at-- {
			quotes++
		}
		before := data[at]
		switch {
		case after != c.separator[0] && !isLineEnd(after), len(c.separator) > 1, before == '"':
			return 0
		case quotes%2 == 0:
		case before == c.separator[0] || isLineEnd(before) || c.isPadding(before):
			return 0
		default:
			return end + 1
		}
	}
	return 0
}

// scanPlain goes on to the limit or past the next quote. It gives the position
// after the last line end on the way, or zero.
func (c *cutter) scanPlain(data []byte, limit int) (length int) {
	from, quote := c.at, -1
	if c.separator != "" && c.quotes != NoQuotes {
		quote = indexQuote(data[from:limit])
	}
	c.at = limit
	if quote >= 0 {
		limit = from + quote
		c.at = limit + 1
		if c.startsCell(data, limit) {
			c.quoted, c.opened = true, limit
		}
	}
	if end := lastLineEnd(data[from:limit]); end >= 0 {
		return from + end + 1
	}
	return 0
}

// startsCell says whether the quote at a position opens a cell.
func (c *cutter) startsCell(data []byte, at int) bool {
	if c.comment != "" {
		start := lastLineEnd(data[:at]) + 1
		if start >= c.closed && bytes.HasPrefix(data[start:], []byte(c.comment)) {
			return false
		}
	}
	for at > 0 && c.isPadding(data[at-1]) {
		at--
	}
	size := len(c.separator)
	if at == 0 || isLineEnd(data[at-1]) {
		return true
	}
	return data[at-1] == c.separator[size-1] && (size == 1 || at >= size && string(data[at-size:at]) == c.separator)
}

func isEscaped(before []byte) bool { return (len(before)-len(bytes.TrimRight(before, `\`)))%2 == 1 }

// scanQuoted looks for the end of a quoted cell, which may not be known until more data comes.
func (c *cutter) scanQuoted(data []byte) (closed, known bool) {
	for {
		quote := indexQuote(data[c.at:])
		if quote < 0 {
			c.at = len(data)
			return false, false
		}
		c.at += quote
		if c.quotes == BackslashQuotes && isEscaped(data[:c.at]) {
			c.at++
			continue
		}
		if c.at+1 == len(data) {
			return false, false
		}
		after := data[c.at+1]
		if after == '"' {
			c.at += 2
			continue
		}
		for next := c.at + 2; c.isPadding(after); next++ {
			if next == len(data) {
				return false, false
			}
			after = data[next]
		}
		// A quote on a later line with text after it opens that line's cell,
		// rather than closing ours.
		if after != c.separator[0] && !isLineEnd(after) && indexLineEnd(data[c.opened:c.at]) >= 0 {
			return false, true
		}
		c.at, c.closed, c.quoted = c.at+1, c.at+1, false
		return true, true
	}
}

// indexQuote spares the call of IndexByte between two quoted cells.
func indexQuote(data []byte) int {
	if len(data) > 1 && data[0] != '"' && data[1] == '"' {
		return 1
	}
	return bytes.IndexByte(data, '"')
}
