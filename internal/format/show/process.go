package show

import (
	"fmt"

	"marceau/internal/types/color"
	"marceau/internal/types/ps"
	"marceau/internal/value"
)

var processColumns = []struct {
	member string
	width  int // Negative to align left.
	color  color.Key
}{
	{"pid", 6, color.ProcessPid},
	{"ppid", 6, color.ProcessPpid},
	{"username", -8, color.ProcessUser},
	{"status", -10, color.ProcessStatus},
	{"command", 0, color.ProcessCommand},
}

func (l *Lines) appendProcess(line []byte, p *ps.Process) []byte {
	for i, column := range processColumns {
		if i > 0 {
			line = append(line, gap...)
		}
		cell := fmt.Sprintf("%*s", column.width, l.safe(value.Str(p.Member(column.member))))
		line = append(line, l.scheme.Paint(column.color, cell)...)
	}
	return line
}
