package nested

import (
	"fmt"
	"io"
)

// Limited fails when too much is read for something that is held in memory whole.
type Limited struct {
	Input io.Reader
	// What names that thing, for the error.
	What  string
	Limit int
	// Count is the bytes read. Set it to zero at the start of each such thing.
	Count int
	// Err is the error of Input or of the limit, for where a parser hides it.
	Err error
}

// Read implements io.Reader.
func (l *Limited) Read(into []byte) (int, error) {
	if l.Count > l.Limit {
		l.Err = fmt.Errorf("%s is larger than the limit of %d MiB", l.What, l.Limit>>20)
		return 0, l.Err
	}
	n, err := l.Input.Read(into)
	l.Count += n
	if err != io.EOF {
		l.Err = err
	}
	return n, err
}
