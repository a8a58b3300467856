package diag

import (
	"strings"
	"unicode"

	"github.com/rivo/uniseg"

	"marceau/internal/base/textual"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// excerptContext is how many characters are shown on each side of a culprit.
const excerptContext = 100

// excerpt gives the source line of a span, and a line that marks the span.
func excerpt(span syntax.Span) []string {
	line, start := redactedLine(span)
	end := min(start+span.End-span.Start, len(line))
	before := line[:start]
	culprit := line[start:end]
	after := line[end:]
	if extra := value.StrLen(before) - excerptContext; extra > 0 {
		before = "..." + before[value.StrOffset(before, extra):]
	}
	shown := func(text string) string {
		return Escape(strings.ReplaceAll(shorten(text, excerptContext+len("...")), "\t", " "))
	}
	before = shown(before)
	culprit = shown(culprit)
	after = shown(after)
	mark := strings.Repeat(" ", uniseg.StringWidth(before)) + strings.Repeat("^", max(uniseg.StringWidth(culprit), 1))
	return []string{"    " + before + culprit + after, "    " + mark}
}

// secretContext is how many bytes around a text are searched for what marks part of it as a password.
const secretContext = 2000

// redactedLine is Span.Line, with any password that is near enough to be shown hidden.
func redactedLine(span syntax.Span) (line string, offset int) {
	text := span.Source.Text
	from, to := max(span.Start-secretContext, 0), min(span.End+secretContext, len(text))
	return syntax.Span{Source: &syntax.Source{Text: textual.Redact(text[from:to])}, Start: span.Start - from}.Line()
}

// shortenSafely is shorten for text that may hold a password.
func shortenSafely(text string, width int) string {
	return shorten(textual.Redact(shorten(text, width+secretContext)), width)
}

// Escape makes text safe to show on a terminal: control characters, those that
// reorder text, and bytes that are not UTF-8 become backslash escapes.
func Escape(text string) string {
	var escaped []byte
	clean := 0 // The start of what has not been copied yet.
	for i := 0; i < len(text); {
		char, size := value.DecodeChar(text[i:])
		invalid := size == 1 && char > unicode.MaxASCII
		if invalid {
			char = rune(text[i])
		}
		if invalid || unicode.IsControl(char) || char > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, char) {
			escaped = value.AppendEscape(append(escaped, text[clean:i]...), char)
			clean = i + size
		}
		i += size
	}
	if escaped == nil {
		return text
	}
	return string(escaped) + text[clean:]
}
