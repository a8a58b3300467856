package reader

import "bytes"

// cutter finds where records end. When no record is whole yet it remembers how
// far it has looked, so that a long one is scanned only once.
type cutter struct {
	// separator is nil if quotes mean nothing, and every line is a record.
	separator []byte
	at        int
	quoted    bool
	opened    int // Where the latest quoted cell began.
}

func (c *cutter) restart() { *c = cutter{separator: c.separator} }

// cut gives the length of the whole records in about the first size bytes of data,
// or zero. Final says that no more data will be added.
//
// A quote that is never closed spoils only its own line: the cut is made at the
// end of that line, where whoever splits the block finds the quote still open.
func (c *cutter) cut(data []byte, size int, final bool) (length int) {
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

// scanPlain goes on to the limit or past the next quote. It gives the position
// after the last line end on the way, or zero.
func (c *cutter) scanPlain(data []byte, limit int) (length int) {
	from, quote := c.at, -1
	if c.separator != nil {
		quote = indexQuote(data[from:limit])
	}
	if c.at = limit; quote >= 0 {
		limit = from + quote
		c.at = limit + 1
		if limit == 0 || isLineEnd(data[limit-1]) || bytes.HasSuffix(data[:limit], c.separator) {
			c.quoted, c.opened = true, limit
		}
	}
	if end := lastLineEnd(data[from:limit]); end >= 0 {
		return from + end + 1
	}
	return 0
}

// scanQuoted looks for the end of a quoted cell, which may not be known until more data comes.
func (c *cutter) scanQuoted(data []byte) (closed, known bool) {
	for {
		quote := indexQuote(data[c.at:])
		if quote < 0 {
			c.at = len(data)
			return false, false
		}
		if c.at += quote; c.at+1 == len(data) {
			return false, false
		}
		after := data[c.at+1]
		if after == '"' {
			c.at += 2
			continue
		}
		// A quote on a later line with text after it opens that line's cell,
		// rather than closing ours.
		if after != c.separator[0] && !isLineEnd(after) && indexLineEnd(data[c.opened:c.at]) >= 0 {
			return false, true
		}
		c.at, c.quoted = c.at+1, false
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
