// Package sqltext reads just enough of SQL to split it into statements, find
// their parameters and tell queries from changes.
package sqltext

import (
	"errors"
	"slices"
	"strings"
)

// ErrForeignParameter is the failure of a statement with a database's own kind of parameter.
var ErrForeignParameter = errors.New("write each parameter as %s")

// Script is one or more statements.
type Script struct {
	Statements []*Statement
	// Parameters counts those of all the statements.
	Parameters int
	// Names has the name in each %(name)s. It is empty if they are written %s.
	Names []string
}

// Parse reads statements that are separated by semicolons.
func Parse(text string, dialect Dialect) (*Script, error) {
	if strings.Contains(text, "\x00") {
		return nil, errors.New("a statement cannot hold a NUL character")
	}
	script := &Script{}
	for tokens := tokenize(text, dialect); len(tokens) > 0; {
		if tokens[0].kind == blank || tokens[0].is(";") {
			tokens = tokens[1:]
			continue
		}
		end := statementLength(tokens, dialect)
		script.add(newStatement(tokens[:end], script.Parameters))
		tokens = tokens[end:]
	}
	return script, script.check()
}

// statementLength counts the tokens before the semicolon that ends a statement.
// The body of a trigger, a rule or a function has semicolons of its own. BEGIN and
// END can name columns too, so a body ends only at an END where a statement could start.
func statementLength(tokens []token, dialect Dialect) int {
	inBody := dialect == SQLite && creates(tokens, "trigger")
	isRoutine := dialect == Postgres && creates(tokens, "function", "procedure")
	parentheses, atStart, previous := 0, false, token{}
	for i, t := range tokens {
		if t.kind == blank {
			continue
		}
		opensBody := isRoutine && !inBody && parentheses == 0 && previous.is("begin") && t.is("atomic")
		switch {
		case opensBody:
			inBody = true
		case t.is("end") && atStart:
			inBody = false
		case t.is("("):
			parentheses++
		case t.is(")"):
			parentheses--
		case t.is(";") && !inBody && parentheses <= 0:
			return i
		}
		atStart, previous = opensBody || t.is(";"), t
	}
	return len(tokens)
}

// creates says whether a statement creates one of these kinds of object.
func creates(tokens []token, kinds ...string) bool {
	modifiers := []string{"explain", "query", "plan", "or", "replace", "temp", "temporary"}
	creating := false
	for _, t := range tokens {
		if t.is("create") {
			creating = true
		} else if t.kind != blank && !slices.ContainsFunc(modifiers, t.is) {
			return creating && slices.ContainsFunc(kinds, t.is)
		}
	}
	return false
}

func (s *Script) add(statement *Statement) {
	s.Statements = append(s.Statements, statement)
	s.Parameters += statement.Parameters
	for _, t := range statement.tokens {
		if t.kind == parameter && t.text != "%s" {
			s.Names = append(s.Names, t.text[len("%("):len(t.text)-len(")s")])
		}
	}
}

func (s *Script) check() error {
	switch {
	case len(s.Statements) == 0:
		return errors.New("the statement is empty")
	case len(s.Names) > 0 && len(s.Names) < s.Parameters:
		return errors.New("a statement cannot have both %s and %(name)s")
	case len(s.Statements) == 1 && s.Statements[0].ControlsTransaction():
		return errors.New("a transaction cannot span commands: each sql stage makes its own")
	}
	for _, statement := range s.Statements {
		if statement.Parameters > 0 &&
			slices.ContainsFunc(statement.tokens, func(t token) bool { return isNumberedParameter(t.text) }) {
			return ErrForeignParameter
		}
		if statement.Verb == "copy" && statement.has("stdin", "stdout") {
			return errors.New(
				"COPY with STDIN or STDOUT is not supported: pipe rows into an INSERT, or out of a SELECT")
		}
	}
	return nil
}

// IsQuery says whether the script only reads, as far as its text shows.
func (s *Script) IsQuery() bool {
	for _, statement := range s.Statements {
		if !statement.IsQuery {
			return false
		}
	}
	return true
}
