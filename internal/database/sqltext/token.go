package sqltext

import (
	"strings"
	"unicode/utf8"
)

// Dialect says whose rules of quoting apply.
type Dialect int

// The dialects.
const (
	Postgres Dialect = iota
	SQLite
)

type tokenKind int

const (
	blank tokenKind = iota // Space or a comment.
	word
	quoted
	parameter
	symbol
)

type token struct {
	kind tokenKind
	text string
}

// is says whether the token is a keyword, in any case, or a symbol.
func (t token) is(text string) bool { return t.kind != quoted && strings.EqualFold(t.text, text) }

// isConstant says whether the token is a string, an unsigned integer or a keyword for a value.
func (t token) isConstant() bool {
	isInteger := strings.Trim(t.text, "0123456789") == ""
	return isInteger || t.text[0] == '\'' || t.is("null") || t.is("true") || t.is("false") || t.is("default")
}

// tokenize cuts text up. What is left open runs to the end, for the database to complain of.
func tokenize(text string, dialect Dialect) []token {
	var tokens []token
	for text != "" {
		kind, length := dialect.next(text)
		tokens = append(tokens, token{kind, strings.ReplaceAll(text[:length], "%%", "%")})
		text = text[length:]
	}
	return tokens
}

func (d Dialect) next(text string) (kind tokenKind, length int) {
	switch char := text[0]; {
	case char <= ' ':
		return blank, 1
	case strings.HasPrefix(text, "--"):
		return blank, through(text, 2, "\n")
	case strings.HasPrefix(text, "/*"):
		return blank, d.commentLength(text)
	case char == '%':
		return percent(text)
	case char == '\'' || char == '"' || char == '`' && d == SQLite:
		return quoted, through(text, 1, text[:1]) // A doubled quote is as good as two strings.
	case char == '[' && d == SQLite:
		return quoted, through(text, 1, "]")
	case d == Postgres && (strings.HasPrefix(text, "e'") || strings.HasPrefix(text, "E'")):
		return quoted, escapedLength(text)
	case d == Postgres && dollarTag(text) != "":
		tag := dollarTag(text)
		return quoted, through(text, len(tag), tag)
	case isWordByte(char):
		return word, wordLength(text)
	}
	return symbol, 1
}

// through is the length of text up to and including the first closer after start.
func through(text string, start int, closer string) int {
	if i := strings.Index(text[start:], closer); i >= 0 {
		return start + i + len(closer)
	}
	return len(text)
}

func (d Dialect) commentLength(text string) int {
	if d == SQLite {
		return through(text, 2, "*/")
	}
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth, i = depth+1, i+1
		case "*/":
			depth, i = depth-1, i+1
			if depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}

// percent reads %s, %(name)s, %% or the operator.
func percent(text string) (kind tokenKind, length int) {
	if strings.HasPrefix(text, "%%") {
		return symbol, 2
	}
	end := 1
	if strings.HasPrefix(text, "%(") {
		end = through(text, 2, ")")
	}
	if rest := text[end:]; rest[:wordLength(rest)] == "s" {
		return parameter, end + 1
	}
	return symbol, 1
}

// escapedLength measures E'...', in which a backslash can hide a quote.
func escapedLength(text string) int {
	for i := 2; i < len(text); i++ {
		if text[i] == '\\' || strings.HasPrefix(text[i:], "''") {
			i++
		} else if text[i] == '\'' {
			return i + 1
		}
	}
	return len(text)
}

// dollarTag gives the $tag$ or $$ that text starts with, or "".
func dollarTag(text string) string {
	if text[0] != '$' || isNumberedParameter(text) {
		return ""
	}
	end := strings.IndexByte(text[1:wordLength(text)], '$')
	if end < 0 {
		return ""
	}
	return text[:end+2]
}

func isNumberedParameter(text string) bool {
	return len(text) > 1 && text[0] == '$' && '0' <= text[1] && text[1] <= '9'
}

func wordLength(text string) int {
	length := 0
	for length < len(text) && isWordByte(text[length]) {
		length++
	}
	return length
}

func isWordByte(char byte) bool {
	letter := char | ' '
	return 'a' <= letter && letter <= 'z' || '0' <= char && char <= '9' || char == '_' || char == '$' ||
		char >= utf8.RuneSelf
}
