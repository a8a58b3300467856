// Package reach finds the variables that a pipeline can reach, through functions,
// stored pipelines and containers, and copies them for a session that runs apart.
package reach

import (
	"marceau/internal/eval/engine"
	"marceau/internal/value"
)

// Snapshot is a private copy of some values, and of the globals that they reach.
// Nothing changes it, so it may be restored on several goroutines at once.
type Snapshot struct {
	Values []any
	// Variables holds the globals that a user has assigned, by name.
	Variables map[string]any
	// Shared is as for a Copier, and Size counts the values.
	Shared *value.Type
	Size   int
}

// Capture takes a snapshot. If an iterator can be reached, it raises, and names
// the variable that holds it.
func Capture(t *value.Thread, globals *engine.Globals, values ...any) *Snapshot {
	c := NewCopier(t, globals)
	s := &Snapshot{Values: c.CopyAll(values), Variables: map[string]any{}}
	followed := map[Use]bool{}
	for i := 0; i < len(c.globalsUsed); i++ {
		use := c.globalsUsed[i]
		if followed[use] {
			continue
		}
		followed[use] = true
		switch v, _ := globals.Get(use.Name); {
		case use.Name == everything:
			for _, name := range globals.Names() {
				c.globalsUsed = append(c.globalsUsed, Use{Name: name, Doubtful: true})
			}
		case globals.Assigned(use.Name):
			if wants(use, v) {
				s.Variables[use.Name] = c.copyVariable(use.Name, v)
			}
		case implied[use.Name] != "":
			c.globalsUsed = append(c.globalsUsed, Use{Name: implied[use.Name], Doubtful: true})
		}
	}
	s.Shared, s.Size = c.Shared, c.Visited
	return s
}

// wants spares a word from being refused because an iterator happens to have its name.
func wants(u Use, v any) bool {
	_, isIterator := v.(*value.Iterator)
	return !u.Doubtful || !isIterator
}

// Restore gives the thread's session, whose globals these are, its own copy of
// the variables. It returns that session's copy of some parts of Values.
func (s *Snapshot) Restore(t *value.Thread, globals *engine.Globals, parts ...any) []any {
	c := NewCopier(t, globals)
	for name, v := range s.Variables {
		globals.Set(name, c.Copy(v))
	}
	return c.CopyAll(parts)
}
