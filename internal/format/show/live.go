package show

import (
	"io"
	"strings"
	"sync"
	"time"
)

// holdTime is the longest that a row waits for others to share its columns.
const holdTime = 150 * time.Millisecond

// LiveTable prints a Table for someone who is watching: however slow the next
// row is, those before it appear.
type LiveTable struct {
	mutex  sync.Mutex
	table  Table
	output io.Writer
	timer  *time.Timer // Set while rows are held.
	err    error
}

// NewLiveTable makes one whose output is safe for concurrent use.
func NewLiveTable(table Table, output io.Writer) *LiveTable {
	return &LiveTable{table: table, output: output}
}

// Add takes an entry, and gives any failure to print so far.
func (l *LiveTable) Add(e Entry) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.table.Add(e) {
		l.print()
	} else if l.timer == nil {
		l.timer = time.AfterFunc(holdTime, func() { _ = l.Flush() })
	}
	return l.err
}

// Flush prints what is held, and gives any failure to print so far.
func (l *LiveTable) Flush() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.print()
	return l.err
}

// End is Flush after the last entry.
func (l *LiveTable) End() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.print()
	l.write(l.table.Note())
	return l.err
}

func (l *LiveTable) print() {
	if l.timer != nil {
		l.timer.Stop()
		l.timer = nil
	}
	l.write(l.table.Lines())
}

func (l *LiveTable) write(lines []string) {
	if len(lines) > 0 && l.err == nil {
		_, l.err = io.WriteString(l.output, strings.Join(lines, "\n")+"\n")
	}
}
