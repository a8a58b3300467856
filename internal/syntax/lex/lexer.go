package lex

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"marceau/internal/syntax"
)

// maxNesting bounds open brackets of all kinds, and so the recursion of the
// lexer and of the command grammar.
const maxNesting = 200

// Script reads commands. After an error the tokens are those before it; a quote
// that was left open is the last of them, and runs to the end.
func Script(source *syntax.Source) ([]Token, *syntax.Error) {
	return run(source, func(l *lexer) { l.commands(topLevel) })
}

// Expression reads plain Python, in which line ends are white space.
func Expression(source *syntax.Source) ([]Token, *syntax.Error) {
	return run(source, func(l *lexer) {
		l.python(plainPython)
		if !l.atEnd() {
			l.failHere("this %s closes nothing", l.rest()[:1])
		}
	})
}

// Embedded reads the part of a source from one offset to another as an expression
// in a word, with its parentheses. No commands may be inside it.
func Embedded(source *syntax.Source, start, end int) ([]Token, *syntax.Error) {
	tokens, err := run(&syntax.Source{Text: source.Text[start:end]}, func(l *lexer) {
		l.onlyPython = true
		l.embedded(laterInWord)
		if !l.atEnd() {
			l.failHere("the expression has ended")
		}
	})
	for i := range tokens {
		tokens[i].Start += start
		tokens[i].End += start
	}
	return tokens, err
}

// lexer gives up by panicking with a *syntax.Error, which run recovers.
type lexer struct {
	source *syntax.Source
	joined joinedText
	// text is the joined text, cut short at the closing quote while an
	// f-string is read.
	text    string
	pos     int
	nesting int
	// fstrings counts the f-strings around pos.
	fstrings int
	tokens   []Token
	// onlyPython keeps commands out of expressions.
	onlyPython bool
	// noParams has the positions where a list of parameters was tried in vain. Trying
	// again would take time that doubles with each level of nesting.
	noParams map[int]bool
}

func run(source *syntax.Source, read func(*lexer)) (tokens []Token, err *syntax.Error) {
	l := &lexer{source: source, joined: joinLines(source.Text)}
	l.text = l.joined.text
	defer func() { tokens, err = l.tokens, Recovered(recover()) }()
	read(l)
	l.needNoContinuation()
	return
}

// Recovered gives the syntax error that recover returned, if any, and panics
// again with anything else.
func Recovered(thrown any) *syntax.Error {
	err, ok := thrown.(*syntax.Error)
	if thrown != nil && !ok {
		panic(thrown)
	}
	return err
}

// attempt reads on, and gives the error that stopped it, if any.
func (l *lexer) attempt(read func()) (err *syntax.Error) {
	defer func() { err = Recovered(recover()) }()
	read()
	return nil
}

func (l *lexer) rest() string { return l.text[l.pos:] }

func (l *lexer) atEnd() bool { return l.pos == len(l.text) }

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.rest(), prefix) }

func (l *lexer) skip(test func(rune) bool) { l.pos += prefixLen(l.rest(), test) }

// emit adds a token for the text from start to the current position.
func (l *lexer) emit(kind Kind, start int, text string) {
	from, to := l.joined.inSource(start, l.pos)
	l.tokens = append(l.tokens, Token{Kind: kind, Start: from, End: to, Text: text})
}

// take makes the next n bytes a token.
func (l *lexer) take(kind Kind, n int) {
	start := l.pos
	l.pos += n
	l.emit(kind, start, l.text[start:l.pos])
}

func (l *lexer) comment() {
	line, _, _ := strings.Cut(l.rest(), "\n")
	l.take(Comment, len(line))
}

// bracketed reads an opening bracket, what is inside, and the closing bracket.
// inside stops at the end of the text or before a closing bracket of any sort.
func (l *lexer) bracketed(openKind, closeKind Kind, opener, closer string, inside func()) {
	start := l.pos
	l.nesting++
	if l.nesting > maxNesting {
		l.fail(start, start+len(opener), "brackets are nested more than %d deep", maxNesting)
	}
	l.take(openKind, len(opener))
	inside()
	switch {
	case l.atEnd() && l.fstrings > 0:
		l.fail(start, start+1,
			"this %s is never closed before the f-string ends; a string inside one needs other quotes", opener)
	case l.atEnd():
		err := l.errorAt(start, start+len(opener), "this %s is never closed by %s", opener, closer)
		err.Unfinished = true
		panic(err)
	case !l.at(closer):
		l.failHere("expected %s to close the %s before this %s", closer, opener, l.rest()[:1])
	}
	l.take(closeKind, len(closer))
	l.nesting--
}

// needNoContinuation fails if the source ends in a continuing backslash.
func (l *lexer) needNoContinuation() {
	if at := l.joined.dangling; at >= 0 {
		panic(&syntax.Error{
			Span:       syntax.Span{Source: l.source, Start: at, End: at + 1},
			Message:    "no line follows this backslash",
			Unfinished: true,
		})
	}
}

func (l *lexer) errorAt(start, end int, format string, args ...any) *syntax.Error {
	start, end = l.joined.inSource(start, end)
	return &syntax.Error{
		Span:    syntax.Span{Source: l.source, Start: start, End: end},
		Message: fmt.Sprintf(format, args...),
	}
}

func (l *lexer) fail(start, end int, format string, args ...any) {
	panic(l.errorAt(start, end, format, args...))
}

// failHere blames the next character.
func (l *lexer) failHere(format string, args ...any) {
	_, size := utf8.DecodeRuneInString(l.rest())
	l.fail(l.pos, l.pos+size, format, args...)
}

// failOpenQuote blames the quote at start, which has reached the current
// position without being closed.
func (l *lexer) failOpenQuote(start int, quote string, unfinished bool) {
	err := l.errorAt(start, start+len(quote), "this %s is never closed", quote)
	err.Unfinished = unfinished
	line, _, _ := strings.Cut(l.text[start:l.pos], "\n")
	if i := strings.IndexFunc(line, isTypographicQuote); i >= 0 {
		err.Message += fmt.Sprintf("; the typographic quote %c does not close it", firstRune(line[i:]))
	}
	panic(err)
}

// refuseTypography fails if the next character is a typographic quote or dash.
func (l *lexer) refuseTypography(advice string) {
	switch r := firstRune(l.rest()); {
	case isTypographicQuote(r):
		l.failHere(`%c is a typographic quote; type ' or " instead%s`, r, advice)
	case isTypographicDash(r):
		l.failHere("%c is a typographic dash; type - instead%s", r, advice)
	}
}
