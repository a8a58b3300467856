package json

import (
	"fmt"
	"strings"

	"marceau/internal/value"
)

// DecodeError is json.JSONDecodeError.
var DecodeError = value.NewType("json.decoder.JSONDecodeError", value.ValueError)

// The reasons that callers tell apart.
const (
	// ExtraData means that a whole value is followed by more text.
	ExtraData = "Extra data"
	// TooDeep means that arrays and objects are nested over value.MaxNesting deep.
	TooDeep = "JSON is nested over 1000 deep"
)

// Error says why and where a text is not JSON.
type Error struct {
	Reason string
	// Line and Column count from 1, and Char from 0, all in characters.
	Line, Column, Char int
}

func newError(reason, before string) *Error {
	return &Error{
		Reason: reason,
		Line:   strings.Count(before, "\n") + 1,
		Column: value.StrLen(before[strings.LastIndexByte(before, '\n')+1:]) + 1,
		Char:   value.StrLen(before),
	}
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: line %d column %d (char %d)", e.Reason, e.Line, e.Column, e.Char)
}

// Exception is what Python raises for the error.
func (e *Error) Exception() *value.Exception {
	if e.Reason == TooDeep {
		return value.RecursionError.New("%v", e)
	}
	return DecodeError.New("%v", e)
}
