// Package syntax is the tree that the parser builds: commands, and the Python
// expressions inside them. A tree is never changed after parsing, so
// goroutines may share it.
package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Source is a text that was parsed, exactly as the user wrote it.
type Source struct {
	Name string
	Text string
	// Path is the absolute path of the file that held the text, if any.
	Path string
	// LinesBefore counts the lines of the same input that came before Text,
	// for input that is parsed a command at a time.
	LinesBefore int
	// Typed is set for an entry at the prompt.
	Typed bool
}

// Span is a range of bytes in a source. The zero Span is nowhere.
type Span struct {
	Source     *Source
	Start, End int
}

// Node is any part of the tree.
type Node interface{ Where() Span }

// Where makes every struct that embeds a Span a Node.
func (s Span) Where() Span { return s }

// Text is the source text that the span covers.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// To is the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Source, s.Start, last.End} }

// Line returns the line on which the span starts, without its ending, and the
// span's byte offset in it.
func (s Span) Line() (line string, offset int) {
	text := s.Source.Text
	start := strings.LastIndexByte(text[:s.Start], '\n') + 1
	line, _, _ = strings.Cut(text[start:], "\n")
	line = strings.TrimSuffix(line, "\r")
	return line, min(s.Start-start, len(line))
}

// Position gives the start of the span as FILE:LINE:COLUMN, counting from 1.
func (s Span) Position() string {
	line, offset := s.Line()
	number := s.Source.LinesBefore + strings.Count(s.Source.Text[:s.Start], "\n") + 1
	return fmt.Sprintf("%s:%d:%d", s.Source.Name, number, utf8.RuneCountInString(line[:offset])+1)
}

// Error is a syntax error.
type Error struct {
	Span
	Message string
	// Unfinished is set when more text could make the input right, so a
	// prompt should ask for another line.
	Unfinished bool
}

func (e *Error) Error() string { return e.Position() + ": SyntaxError: " + e.Message }
