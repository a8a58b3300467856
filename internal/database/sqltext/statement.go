package sqltext

import (
	"slices"
	"strings"
)

// Statement is one statement of a script.
type Statement struct {
	// Verb is the first word, in lower case.
	Verb       string
	Parameters int
	// IsQuery is set if it only reads, and ChangesRows if it inserts, updates or deletes.
	IsQuery, ChangesRows bool
	// Conditions is the first parameter that comes after WHERE or HAVING, or Parameters.
	Conditions int

	tokens []token
	first  int // The position in the script of its first parameter.
	// rowStart and rowEnd enclose the row of a statement that IsRowInsert.
	rowStart, rowEnd int
}

func newStatement(tokens []token, first int) *Statement {
	s := &Statement{tokens: tokens, first: first}
	writes, inCondition, previous := false, false, token{}
	for _, t := range tokens {
		switch t.kind {
		case parameter:
			s.Parameters++
			if !inCondition {
				s.Conditions++
			}
		case word:
			if s.Verb == "" {
				s.Verb = strings.ToLower(t.text)
			}
			locks := previous.is("for") || previous.is("key") // FOR UPDATE changes nothing.
			writes = writes || t.is("into") || t.is("delete") || t.is("update") && !locks
			inCondition = inCondition || t.is("where") || t.is("having")
			previous = t
		}
	}
	s.IsQuery = !writes && s.VerbIs("select", "with", "values", "table", "show", "explain")
	s.ChangesRows = writes && s.VerbIs("insert", "replace", "update", "delete", "merge", "with")
	s.findRow()
	return s
}

// VerbIs says whether the first word is one of these.
func (s *Statement) VerbIs(verbs ...string) bool { return slices.Contains(verbs, s.Verb) }

// ControlsTransaction says whether it starts or ends a transaction.
func (s *Statement) ControlsTransaction() bool {
	return s.VerbIs("begin", "start", "commit", "end", "rollback", "abort") && !s.has("prepared")
}

func (s *Statement) has(keywords ...string) bool {
	return slices.ContainsFunc(s.tokens, func(t token) bool { return slices.ContainsFunc(keywords, t.is) })
}

// Args picks the statement's own from the arguments of its script.
func (s *Statement) Args(all []any) []any { return all[s.first : s.first+s.Parameters] }

// findRow looks for INSERT ... VALUES (row), with every parameter in the row. A
// subquery rules it out, because it would not see the rows of its own batch.
func (s *Statement) findRow() {
	values := slices.IndexFunc(s.tokens, func(t token) bool { return t.is("values") })
	if s.Verb != "insert" || values < 0 || s.has("select", "table", "returning") {
		return
	}
	start := s.skipBlanks(values + 1)
	end, depth, parameters := start, 0, 0
	for ; end < len(s.tokens) && (depth > 0 || end == start && s.tokens[end].is("(")); end++ {
		switch t := s.tokens[end]; {
		case t.is("("):
			depth++
		case t.is(")"):
			depth--
		case t.kind == parameter:
			parameters++
		}
	}
	next := s.skipBlanks(end)
	if parameters > 0 && parameters == s.Parameters && (next == len(s.tokens) || s.tokens[next].is("on")) {
		s.rowStart, s.rowEnd = start, end
	}
}

func (s *Statement) skipBlanks(i int) int {
	for i < len(s.tokens) && s.tokens[i].kind == blank {
		i++
	}
	return i
}

// IsRowInsert says whether it inserts one row, which has all its parameters.
func (s *Statement) IsRowInsert() bool { return s.rowEnd > 0 }

// Insert is the parts of INSERT INTO table (columns) VALUES (row).
type Insert struct {
	// Columns has its parentheses, or is empty.
	Table, Columns string
	// Bare says that the row is only parameters, and that nothing follows it.
	Bare bool
}

// PlainInsert takes apart an insert that computes nothing: its row has only
// parameters and constants, and at most ON CONFLICT DO NOTHING follows.
func (s *Statement) PlainInsert() (insert Insert, ok bool) {
	if !s.IsRowInsert() || s.has("as", "overriding", "update", "[", "with") {
		return Insert{}, false
	}
	insert.Bare = s.skipBlanks(s.rowEnd) == len(s.tokens)
	for _, t := range s.tokens[s.rowStart+1 : s.rowEnd-1] {
		if t.kind == blank || t.kind == parameter || t.is(",") {
			continue
		}
		if !t.isConstant() {
			return Insert{}, false
		}
		insert.Bare = false
	}
	part := &insert.Table
	for _, t := range s.tokens[s.skipBlanks(1)+1 : s.rowStart] {
		if t.is("(") {
			part = &insert.Columns
		}
		if t.kind != blank && !t.is("values") {
			*part += t.text
		}
	}
	return insert, true
}

// SplitFile takes apart SQLite's ATTACH and VACUUM INTO. It gives a query for the
// file's name, and the statement with a parameter in its place; for others, nil.
func (s *Statement) SplitFile() (nameQuery, rest *Statement) {
	if !s.VerbIs("attach", "vacuum") {
		return nil, nil
	}
	start, end := 0, len(s.tokens)
	for i, t := range s.tokens {
		switch {
		case t.is("attach"), t.is("database") && i == s.skipBlanks(1), t.is("into"):
			start = i + 1
		case t.is("as") && s.Verb == "attach":
			end = i
		}
	}
	if start == 0 || s.skipBlanks(start) >= end {
		return nil, nil
	}
	return newStatement(slices.Concat([]token{{word, "select "}}, s.tokens[start:end]), 0),
		newStatement(slices.Concat(s.tokens[:start], []token{{parameter, "%s"}, {blank, " "}}, s.tokens[end:]), 0)
}

// Text gives the SQL to send, with mark(n) for the nth parameter, from 1. If
// the statement IsRowInsert, its row is written that many times.
func (s *Statement) Text(rows int, mark func(n int) string) string {
	var text strings.Builder
	marked := 0
	write := func(tokens []token) {
		for _, t := range tokens {
			if t.kind == parameter {
				marked++
				t.text = " " + mark(marked) // The space parts it from a word before it.
			}
			text.WriteString(t.text)
		}
	}
	write(s.tokens[:s.rowEnd])
	for range rows - 1 {
		text.WriteByte(',')
		write(s.tokens[s.rowStart:s.rowEnd])
	}
	write(s.tokens[s.rowEnd:])
	return text.String()
}
