package textual

import (
	"errors"
	"strings"
)

// ShellQuote gives text as one word in which a shell finds nothing special.
func ShellQuote(text string) string {
	if text != "" && !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'"'"'`) + "'"
}

func needsQuotes(char rune) bool {
	alphanumeric := 'a' <= char && char <= 'z' || 'A' <= char && char <= 'Z' || '0' <= char && char <= '9'
	return !alphanumeric && !strings.ContainsRune("_@%+=:,./-", char)
}

// ShellDialect is how Split reads.
type ShellDialect struct {
	// Comments makes # hide the rest of its line.
	Comments bool
	// KeepQuotes leaves quotes in the words, and gives backslashes no meaning.
	KeepQuotes bool
}

const spaces = " \t\r\n"

var (
	errOpenQuote  = errors.New("No closing quotation")
	errOpenEscape = errors.New("No escaped character")
)

// Split cuts text into words. It expands nothing.
func (d ShellDialect) Split(text string) (words []string, err error) {
	for text = strings.TrimLeft(text, spaces); text != ""; text = strings.TrimLeft(text, spaces) {
		if d.Comments && text[0] == '#' {
			_, text, _ = strings.Cut(text, "\n")
			continue
		}
		cut := d.cutWord
		if d.KeepQuotes {
			cut = d.cutVerbatim
		}
		var word string
		word, text, err = cut(text)
		if err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	return words, nil
}

func (d ShellDialect) endsWord(c byte) bool {
	return strings.IndexByte(spaces, c) >= 0 || d.Comments && c == '#'
}

func (d ShellDialect) cutWord(text string) (word, rest string, err error) {
	var letters []byte
	var quote byte
	i := 0
	for ; i < len(text) && (quote != 0 || !d.endsWord(text[i])); i++ {
		switch c := text[i]; {
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		case c != '\\' || quote == '\'':
			letters = append(letters, c)
		case i+1 == len(text):
			return "", "", errOpenEscape
		case quote == 0 || text[i+1] == '"' || text[i+1] == '\\':
			i++
			letters = append(letters, text[i])
		default:
			letters = append(letters, c)
		}
	}
	if quote != 0 {
		return "", "", errOpenQuote
	}
	return string(letters), text[i:], nil
}

func (d ShellDialect) cutVerbatim(text string) (word, rest string, err error) {
	end := 0
	if text[0] == '\'' || text[0] == '"' {
		end = strings.IndexByte(text[1:], text[0]) + 2
		if end == 1 {
			return "", "", errOpenQuote
		}
	} else {
		for end < len(text) && !d.endsWord(text[end]) {
			end++
		}
	}
	return text[:end], text[end:], nil
}
