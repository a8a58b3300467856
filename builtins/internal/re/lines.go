package re

import (
	"context"

	lines "marceau/internal/format/pattern"
	"marceau/internal/value"
)

func init() { lines.Compile = compileForLines }

// compileForLines serves --pattern. A reader has no thread, so the matcher polls one that only ctx can alert.
func compileForLines(ctx context.Context, source string) lines.Matcher {
	p := compile(source, 0)
	t := value.NewThread(ctx, nil, &value.InterpreterLock{}, &value.Control{})
	var names []string
	var groups []int
	for name, group := range p.names.All() {
		names, groups = append(names, name.(string)), append(groups, group.(int))
	}
	return lines.Matcher{Names: names, Search: func(line string) []any {
		m := p.program.matcher(t, line)
		defer m.release()
		found := m.find(0, anywhere)
		if found == nil {
			return nil
		}
		cells := make([]any, len(groups))
		for i, group := range groups {
			cells[i] = toText(line).captured(t, found, group, "")
		}
		return cells
	}}
}
