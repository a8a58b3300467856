package lex

import (
	"strings"
	"unicode/utf8"
)

// place is where in a command the lexer stands, which decides what is special.
type place int

const (
	pipelineStart place = iota // A parameter list may come.
	stageStart                 // NAME=, ^ and @ are special.
	stageName                  // after ^ or @
	arguments
	reducers       // arguments among which a lone & is a word
	namedFunctions // arguments among which NAME=(x: ...) holds a function, and no format
)

// enclosure is what stands around some commands.
type enclosure int

const (
	topLevel enclosure = iota
	inBlock
	inCapture
)

// commands reads to the end of the text or of the brackets that it is in.
func (l *lexer) commands(around enclosure) {
	space, first := isSpaceInLine, true
	if around != topLevel {
		space = IsSpace
	}
	for where := pipelineStart; ; {
		l.skip(space)
		mayHaveParams := where == pipelineStart && (around == topLevel || around == inBlock && first)
		switch {
		case l.atEnd(), around != topLevel && (l.at("|)") || l.at(")")):
			return
		case l.at("#"):
			l.comment()
		case l.at("\n") && !l.lineMayEnd():
			l.pos++
		case l.at("(|"):
			l.block()
		case mayHaveParams && l.params(around):
			where, first = stageStart, false
		default:
			where, first = l.commandToken(where, space), false
		}
	}
}

func (l *lexer) block() {
	l.bracketed(PipelineOpen, PipelineClose, "(|", "|)", func() { l.commands(inBlock) })
}

// lineMayEnd is false on a blank line and after punctuation that continues one.
func (l *lexer) lineMayEnd() bool {
	last := len(l.tokens) - 1
	if last >= 0 && l.tokens[last].Kind == Comment {
		last-- // A second comment is on an earlier line, so this line is blank.
	}
	if last < 0 {
		return false
	}
	switch l.tokens[last].Kind {
	case Newline, Semicolon, Background, And, Or, Bar, Comment:
		return false
	default:
		return true
	}
}

// commandToken reads one word or mark, and gives the place after it.
func (l *lexer) commandToken(where place, space func(rune) bool) place {
	switch {
	case where == reducers && l.atLoneAmpersand():
		l.take(Bare, 1)
	case where >= arguments && (l.stderrArrow() || l.stdinArrow() || l.toStderr()):
	case !startsWord(l.rest()):
		return l.punctuation()
	case where == namedFunctions && l.namedFunction():
	case where >= arguments:
		l.word()
	case where == stageName:
		l.stageWord()
		return arguments
	default:
		return l.stageOpening(space)
	}
	return where
}

func (l *lexer) atLoneAmpersand() bool {
	before, _ := utf8.DecodeLastRuneInString(l.text[:l.pos])
	return l.at("&") && !l.at("&&") && IsSpace(before) && !startsWord(l.rest()[1:])
}

// marks is the punctuation between words, each before any that it starts with.
var marks = [...]struct {
	text string
	kind Kind
	next place
}{
	{"\n", Newline, pipelineStart},
	{";", Semicolon, pipelineStart},
	{"&&", And, pipelineStart},
	{"&>>", OutArrow, arguments},
	{"&>", OutArrow, arguments},
	{"&", Background, pipelineStart},
	{"||", Or, pipelineStart},
	{"|", Bar, stageStart},
	{"<$", InArrow, stageStart},
	{"<", InArrow, stageStart},
	{">>$", OutArrow, arguments},
	{">>", OutArrow, arguments},
	{">$", OutArrow, arguments},
	{">", OutArrow, arguments},
}

func (l *lexer) punctuation() place {
	switch {
	case l.at(">&"):
		l.fail(l.pos, l.pos+2, "of sh's >& there are only >&2 and 2>&1, after a command; for a file write &> FILE")
	case l.at("|)"):
		l.fail(l.pos, l.pos+2, "this |) closes nothing")
	}
	for _, mark := range marks {
		if l.at(mark.text) {
			l.take(mark.kind, len(mark.text))
			return mark.next
		}
	}
	panic(l.errorAt(l.pos, l.pos+1, "this ) closes nothing"))
}

// stderrArrow reads 2>, 2>> or 2>&1 if one is next.
func (l *lexer) stderrArrow() bool {
	if !l.at("2>") {
		return false
	}
	if l.at("2>&1") && !startsWord(l.rest()[4:]) {
		l.take(StderrMerge, 4)
		return true
	}
	size := 2
	if l.at("2>>") {
		size = 3
	}
	// In "gen 2>$ v" the 2 is an operand; in "make 2>$LOG" it is not.
	if after, ok := strings.CutPrefix(l.rest()[size:], "$"); ok && !startsWord(after) {
		return false
	}
	l.take(StderrArrow, size)
	return true
}

// namedFunction reads a word that starts with NAME=(, if one is next.
func (l *lexer) namedFunction() bool {
	size := prefixLen(l.rest(), isBare)
	if !strings.HasSuffix(l.rest()[:size], "=") || !l.followedByExpression(size) {
		return false
	}
	l.take(Bare, size)
	first := len(l.tokens)
	defer l.markJoined(first, true)
	l.embedded(firstInWord)
	for startsWord(l.rest()) {
		l.piece(true)
	}
	return true
}

func (l *lexer) followedByExpression(size int) bool {
	after := l.rest()[size:]
	return strings.HasPrefix(after, "(") && startsWord(after)
}

// stageOpening reads the word or mark with which a stage or an assignment starts.
func (l *lexer) stageOpening(space func(rune) bool) place {
	switch {
	case l.at("^"):
		l.take(Caret, 1)
		return stageName
	case l.at("@"):
		l.take(At, 1)
		return stageName
	}
	if size, ok := assignedNameLen(l.rest()); ok {
		return l.binding(size, space)
	}
	start := l.pos
	l.stageWord()
	switch l.text[start:l.pos] {
	case "red", "reduce", "squish":
		return reducers
	case "by", "cols", "group", "put":
		return namedFunctions
	}
	return arguments
}

func (l *lexer) stageWord() {
	first := len(l.tokens)
	// Deferred, so that a word with an open quote is marked too.
	defer func() {
		if first < len(l.tokens) {
			l.tokens[first].Head = true
		}
	}()
	l.word()
}

// assignedNameLen measures the word that s starts with, if = follows it. A path
// is a program whatever follows, and so is the echo of "echo ====".
func assignedNameLen(s string) (size int, ok bool) {
	size = prefixLen(s, func(r rune) bool { return r != '=' && isBare(r) })
	after := strings.TrimLeftFunc(s[size:], isSpaceInLine)
	spaced := size+len(after) < len(s)
	return size, strings.HasPrefix(after, "=") && !strings.Contains(s[:size], "/") &&
		(!spaced || !strings.HasPrefix(after, "=="))
}

// binding reads "NAME =", and the value too if nothing is spaced. Another word
// after that makes it a setting for a program instead of an assignment.
func (l *lexer) binding(size int, space func(rune) bool) place {
	name := l.rest()[:size]
	switch {
	case size == 0:
		l.failHere("a variable's name must come before =")
	case !isNameStart(firstRune(name)) ||
		prefixLen(name, func(r rune) bool { return r == '-' || isNamePart(r) }) < size:
		l.fail(l.pos, l.pos+size, "cannot assign to %q: a name is a letter or _, then letters, digits, _ and -", name)
	}
	index := len(l.tokens)
	l.take(Variable, size)
	spaced := !l.at("=")
	l.skip(isSpaceInLine)
	l.take(Equals, 1)
	if spaced || !startsWord(l.rest()) {
		return arguments
	}
	l.word()
	l.skip(space)
	if l.at("#") || !startsWord(l.rest()) {
		return arguments
	}
	l.tokens[index].Kind = EnvName
	return stageStart
}
