// Package diag describes failures to users: where, what, on which row, and what
// to try.
package diag

import (
	"errors"
	"fmt"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Error is a failure with its place.
type Error struct {
	Span  syntax.Span
	Stage string // The name of the operator or pipeline, if any.
	Cause error
	Hint  string
	// Row, for an error row, is the row that was dropped. A row that could not
	// even be read has an origin but no value.
	Row *stream.Row
	// Calls is the innermost call of a stored pipeline that led here, if any.
	Calls *Call
}

// Warning takes the place of an error row in a batch, so that it is printed in its turn and fails nothing.
type Warning struct {
	// Topic is the same for warnings of which only the first is printed.
	Topic         string
	Message, Hint string
}

func (w *Warning) Error() string { return w.Message }

// At makes an error that blames a piece of source.
func At(node syntax.Node, format string, args ...any) *Error {
	return &Error{Span: node.Where(), Cause: fmt.Errorf(format, args...)}
}

// WithHint sets the hint.
func (e *Error) WithHint(hint string) *Error {
	e.Hint = hint
	return e
}

// Locate gives err the place and the stage that it does not have yet.
func Locate(err error, span syntax.Span, stage string) *Error {
	located := Error{Cause: err}
	if known, ok := errors.AsType[*Error](err); ok {
		located = *known
	} else if raised, ok := errors.AsType[*value.Exception](err); ok {
		located.Span, located.Hint = raised.Span, raised.Hint
	} else if wrong, ok := errors.AsType[*syntax.Error](err); ok {
		located.Span, located.Cause = wrong.Span, errors.New("SyntaxError: "+wrong.Message)
	}
	if located.Span.Source == nil {
		located.Span = span
	}
	if located.Stage == "" {
		located.Stage = stage
	}
	return &located
}

func (e *Error) Unwrap() error { return e.Cause }

// Error is the first line of the report.
func (e *Error) Error() string {
	var text strings.Builder
	if e.Span.Source != nil {
		text.WriteString(e.Span.Position() + ": ")
	}
	if e.Stage != "" {
		text.WriteString(e.Stage + ": ")
	}
	return text.String() + e.Cause.Error()
}

// The most characters that a report gives to a message and to a row.
const (
	messageWidth = 2000
	rowWidth     = 200
)

// Report is the whole message, ending in a newline. Whatever a user's data holds,
// it has no control characters but line ends.
func (e *Error) Report() string {
	lines := strings.Split(shortenSafely(e.Error(), messageWidth), "\n")
	if e.Span.Source != nil {
		lines = append(lines, excerpt(e.Span)...)
	}
	if e.Row != nil {
		lines = append(lines, describeRow(*e.Row)...)
	}
	lines = append(lines, e.Calls.lines()...)
	if e.Hint != "" {
		lines = append(lines, "  hint: "+e.Hint)
	}
	var report strings.Builder
	for _, line := range lines {
		report.WriteString(Escape(line) + "\n")
	}
	return report.String()
}

// NoValue is the Value of a row that could not be read.
var NoValue = value.Absent

func describeRow(row stream.Row) []string {
	var lines []string
	if value.Given(row.Value) {
		lines = append(lines, "  row: "+ShowRow(row))
	}
	if row.Origin.File != nil {
		lines = append(lines, "  from: "+row.Origin.String())
	}
	return lines
}

// ShowRow is the start of a row's repr. It does not raise.
func ShowRow(row stream.Row) string {
	text := "too large or too deep to show"
	_ = value.Try(func() { text = shortenSafely(value.Repr(row.Whole()), rowWidth) })
	return text
}

func shorten(text string, width int) string {
	if end := value.StrOffset(text, width); end < len(text) {
		return text[:end] + "..."
	}
	return text
}
