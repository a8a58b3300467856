package textual

import (
	"regexp"
	"sync"
)

// secrets match the ways in which a password is written, with it as their last
// group. They go by the text alone, since a line may fail before any of it has run.
var secrets = sync.OnceValue(func() []*regexp.Regexp {
	const (
		literal  = `'''(?s:.*?)'''|"""(?s:.*?)"""|'(?:[^'\\\n]|\\.)*'?|"(?:[^"\\\n]|\\.)*"?`
		quoted   = `[rbfuRBFUeE]{0,2}(?:` + literal + `)`
		argument = `(?:` + literal + `|\([^()]*\)|[^,()'"])*`
	)
	return []*regexp.Regexp{
		regexp.MustCompile(`(?i)password(?:['"]?\s*[=:]\s*\(?| +)(` + quoted + `(?:\s*` + quoted + `)*)`),
		regexp.MustCompile(`\bdatabase\((?:` + argument + `,){3}\s*(` + quoted + `)`),
		regexp.MustCompile(`(?:PG(?:SSL)?PASSWORD *= *|[?&](?:ssl)?password=)([^\s'"&()]+)`),
		regexp.MustCompile(`://[^\s:/'"]*:([^\s'"]+)@`),
	}
})

// Redact replaces passwords with stars, one for each byte, so that positions in
// the text still hold.
func Redact(text string) string {
	masked := []byte(text)
	for _, pattern := range secrets() {
		for _, match := range pattern.FindAllStringSubmatchIndex(text, -1) {
			for i := match[2]; i < match[3]; i++ {
				if masked[i] != '\n' {
					masked[i] = '*'
				}
			}
		}
	}
	return string(masked)
}
