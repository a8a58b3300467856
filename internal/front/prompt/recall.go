package prompt

import (
	"slices"
	"strings"

	"marceau/internal/front/complete"
	"marceau/internal/syntax"
	"marceau/internal/syntax/lex"
)

// Expand implements line.Hooks.
func (e *editor) Expand(text string) string {
	expanded, err := e.history.Expand(text)
	if err == nil && expanded == text {
		expanded, err = e.expandWithin(text)
	}
	e.recallFailure = err
	if err != nil {
		return text
	}
	return expanded
}

// expandWithin replaces !! with the latest entry, and !$ with its last word.
func (e *editor) expandWithin(text string) (string, error) {
	places := recalls(text)
	if len(places) == 0 {
		return text, nil
	}
	latest, err := e.history.Latest(0)
	if err != nil {
		return "", err
	}
	for _, at := range slices.Backward(places) {
		recalled := strings.TrimSpace(latest)
		if text[at+1] == '$' {
			recalled = complete.LastWord(latest)
		}
		text = text[:at] + recalled + text[at+2:]
	}
	return text, nil
}

// recalls finds !! and !$ where they are unquoted, and start a word or follow /, = or :.
// So wow!! stays as it is, and so does an expression.
func recalls(text string) (places []int) {
	tokens, _ := lex.Script(&syntax.Source{Text: text}) // A mistake is for the parser to report.
	for _, token := range tokens {
		for at := token.Start; token.Kind == lex.Bare && at+2 <= token.End; at++ {
			starts := at == token.Start && !token.Joined || at > 0 && strings.ContainsAny(text[at-1:at], "/=:")
			if mark := text[at : at+2]; starts && (mark == "!!" || mark == "!$") {
				places = append(places, at)
			}
		}
	}
	return places
}
