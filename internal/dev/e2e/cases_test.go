package e2e

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	diff "github.com/google/go-cmp/cmp"
	"github.com/google/shlex"
)

var (
	caseHeading    = regexp.MustCompile(`(?m)^=== (.*)\n`)
	sectionHeading = regexp.MustCompile(`(?m)^-- (.+) --\n`)
	unorderedTag   = regexp.MustCompile(`\[[^]]*\bunordered\b[^]]*\]$`)
)

// TestCases runs testdata/*.cases, whose format is in testdata/README.md.
func TestCases(t *testing.T) {
	eachFile(t, func(t *testing.T, text string) {
		eachPart(text, caseHeading, func(title, body string) {
			t.Run(title, func(t *testing.T) {
				t.Parallel()
				runCase(t, body, unorderedTag.MatchString(title))
			})
		})
	}, "testdata/*.cases")
}

// eachPart visits the headings of a text, each with what stands under it.
func eachPart(text string, heading *regexp.Regexp, visit func(name, body string)) {
	bodies := heading.Split(text, -1)
	for i, match := range heading.FindAllStringSubmatch(text, -1) {
		visit(match[1], bodies[i+1])
	}
}

func runCase(t *testing.T, body string, unordered bool) {
	sandbox := New(t)
	sections := prepare(t, sandbox, body)
	args, err := shlex.Split(sections["args"])
	if err != nil || sections["script"] == "" {
		t.Fatalf("the case needs a script, and args that can be split: %v", err)
	}
	script := sandbox.WriteFile("../case.marcel", sections["script"])
	result := sandbox.Run(sections["stdin"], append([]string{script}, args...)...)
	readable := func(output string) string { return strings.ReplaceAll(escapeInvalid(output), sandbox.Dir, "{cwd}") }

	want, got := lines(sections["stdout"]), lines(readable(result.Stdout))
	if unordered {
		slices.Sort(want)
		slices.Sort(got)
	}
	if !slices.Equal(want, got) {
		t.Errorf("stdout (-want +got):\n%s", diff.Diff(want, got))
	}
	checkFailure(t, sections, readable(result.Stderr), result.Status)
	if t.Failed() {
		t.Logf("script:\n%sstderr:\n%.2000s", sections["script"], result.Stderr)
	}
}

// prepare writes a case's files, and gives its other sections by name.
func prepare(t *testing.T, sandbox *Sandbox, body string) map[string]string {
	sections := map[string]string{}
	eachPart(body, sectionHeading, func(heading, text string) {
		text = strings.TrimRight(text, "\n")
		if text != "" {
			text += "\n"
		}
		switch kind, name, _ := strings.Cut(heading, " "); kind {
		case "file":
			sandbox.WriteFile(name, text)
		case "bytes":
			sandbox.WriteFile(name, unescape(strings.ReplaceAll(text, "\n", "")))
		case "script", "args", "stdin", "stdout", "stderr", "status":
			sections[kind] = text
		default:
			t.Fatalf("unknown section %q", heading)
		}
	})
	return sections
}

func checkFailure(t *testing.T, sections map[string]string, stderr string, status int) {
	fragments, fails := sections["stderr"]
	if fails != (stderr != "") {
		t.Errorf("stderr has text: %t, want %t", !fails, fails)
	}
	for _, fragment := range lines(fragments) {
		if !strings.Contains(stderr, fragment) {
			t.Errorf("stderr lacks %q", fragment)
		}
	}
	usual := "0"
	if fails {
		usual = "1"
	}
	if want := cmp.Or(strings.TrimSpace(sections["status"]), usual); strconv.Itoa(status) != want {
		t.Errorf("status %d, want %s", status, want)
	}
}

var byteEscape = regexp.MustCompile(`\\(x[[:xdigit:]]{2}|[0-7]{1,3}|[abfnrtv\\'"])`)

// unescape decodes the escapes of a Python bytes literal.
func unescape(text string) string {
	return byteEscape.ReplaceAllStringFunc(text, func(escape string) string {
		if code, err := strconv.ParseUint(escape[1:], 8, 8); err == nil {
			return string([]byte{byte(code)})
		}
		if decoded, err := strconv.Unquote(`"` + escape + `"`); err == nil {
			return decoded
		}
		return escape[1:]
	})
}

// escapeInvalid writes each byte that is not UTF-8 as \xNN.
func escapeInvalid(text string) string {
	var escaped strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		if r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&escaped, `\x%02x`, text[0])
		} else {
			escaped.WriteRune(r)
		}
		text = text[size:]
	}
	return escaped.String()
}
