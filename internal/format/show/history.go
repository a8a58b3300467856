package show

import (
	"strconv"
	"strings"

	"marceau/internal/types/color"
	"marceau/internal/types/history"
)

func (l *Lines) appendHistory(line []byte, record *history.Record) []byte {
	commandLines := strings.Split(record.Command, "\n")
	for i, text := range commandLines {
		commandLines[i] = l.scheme.Paint(color.HistoryCommand, l.safe(text))
	}
	id := l.scheme.Paint(color.HistoryID, strconv.Itoa(record.ID))
	return append(line, history.Layout(id, strings.Join(commandLines, "\n"))...)
}
