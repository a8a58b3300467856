package reader

import (
	"encoding/binary"
	"math/bits"
)

// splitQuickly puts the cells of an ordinary line in a row of the columns that are not nil, and
// gives the line's length and its last cell. It gives zero for one that needs more care: blank, of
// another width, or with a quote or a line end in a quoted cell. Text ends in a line end.
func (t *table) splitQuickly(text string, columns [][]string, row int) (length int, last string) {
	separator, at, content := t.separator[0], 0, 0
	for i, column := range columns {
		start, sought := at, separator
		quoted := text[at] == '"'
		if quoted {
			at++
			start, sought = at, '"'
		}
		for {
			if at+8 <= len(text) {
				marks := mayEndCell(binary.LittleEndian.Uint64([]byte(text[at:at+8])), sought)
				if marks == 0 {
					at += 8
					continue
				}
				at += bits.TrailingZeros64(marks) / 8
			}
			if c := text[at]; c == sought || c == '"' || isLineEnd(c) {
				break
			}
			at++
		}
		content |= at - start
		if column != nil {
			column[row] = text[start:at]
		}
		end := at
		if quoted {
			if text[at] != '"' {
				return 0, ""
			}
			at++
		}
		switch {
		case i == len(columns)-1:
			last = text[start:end]
		case text[at] == separator:
			at++
		default:
			return 0, ""
		}
	}
	if content == 0 || !isLineEnd(text[at]) {
		return 0, ""
	}
	return afterLineEnd(text, at), last
}

// mayEndCell looks at eight bytes at once. Its lowest bit that is set is in the first of
// them that is the ASCII character sought, a quote, or a control character up to \r.
func mayEndCell(word uint64, sought byte) uint64 {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	isSought, isQuote, isControl := (word^ones*uint64(sought))-ones, (word^ones*'"')-ones, word-ones*('\r'+1)
	return (isSought | isQuote | isControl) &^ word & highs
}
