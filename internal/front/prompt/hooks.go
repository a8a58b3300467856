package prompt

import (
	"errors"
	"iter"

	"marceau/internal/front/complete"
	"marceau/internal/front/line"
	"marceau/internal/syntax"
	"marceau/internal/types/color"
	"marceau/internal/value"
	"marceau/parser"
)

// Unfinished implements line.Hooks.
func (e *editor) Unfinished(text string) bool {
	_, err := parser.Parse(source(text))
	wrong, ok := errors.AsType[*syntax.Error](err)
	return ok && wrong.Unfinished
}

// Complete implements line.Hooks.
func (e *editor) Complete(text string, cursor int) (start int, choices []line.Choice) {
	e.look(func(t *value.Thread) { start, choices = complete.At(t, e.session, text[:cursor]) })
	return start, choices
}

// LastWord implements line.Hooks.
func (e *editor) LastWord(text string) string { return complete.LastWord(text) }

// Recent implements line.Hooks.
func (e *editor) Recent() iter.Seq[string] { return e.history.Recent() }

// Colorful implements line.Hooks.
func (e *editor) Colorful() bool { return color.Enabled(e.session.Environ(), e.config.Screen) }
