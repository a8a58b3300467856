package prompt

import (
	"fmt"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/syntax/lex"
	"marceau/internal/value"
)

// note is what to say if a variable turns out to have been assigned.
type note struct{ variable, text string }

// assignmentNotes looks, before an entry runs, for new variables that may not do what is meant.
func (e *editor) assignmentNotes(entry string) (notes []note) {
	tokens, _ := lex.Script(source(entry))
	e.look(func(*value.Thread) {
		for _, token := range tokens {
			name := token.Text
			if token.Kind != lex.Variable || e.session.Globals().Assigned(name) {
				continue
			}
			v, _ := e.session.Variable(name)
			_, isBuiltin := v.(value.Callable)
			_, isInherited := e.session.Environ().Lookup(name)
			if isBuiltin {
				notes = append(notes, note{name,
					fmt.Sprintf("%s now hides a builtin, in later shells too; unset %[1]s undoes that", name)})
			} else if isInherited && name != "EDITOR" && name == strings.ToUpper(name) {
				notes = append(notes, note{name,
					fmt.Sprintf("programs still get the old %s; for them, write export %[1]s=...", name)})
			}
		}
	})
	return notes
}

func (e *editor) showNotes(notes []note) {
	e.look(func(*value.Thread) {
		for _, n := range slices.Compact(notes) {
			if e.session.Globals().Assigned(n.variable) {
				op.Note(e.session, n.text)
			}
		}
	})
}
