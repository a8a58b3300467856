package session

import (
	"context"
	"errors"
	"io"
	"regexp"
	"strings"
	"testing"
	"time"

	"marceau/internal/dev/exprgen"
	"marceau/internal/value"
)

var usesIdentity = regexp.MustCompile(`\b(id|hash|__hash__)\b`)

// FuzzEvaluate evaluates any text as a speculation, which refuses every side
// effect, with kernels and without. Neither may fail inside, and they must agree.
func FuzzEvaluate(f *testing.F) {
	g := exprgen.New(1)
	for range 60 {
		f.Add("[" + g.Expression(exprgen.Pick(g, exprgen.Types...), 2) + " for _ in range(1)]")
	}
	for _, seed := range []string{
		"'x' * 10 ** 12", "200 * 11 ** 7070070", "f'{1:{10 ** 12}}'", "(lambda f: f(f))(lambda f: f(f))",
		"re.sub(r'(a)|b', r'\\1', 'ab')",
		"json.loads('[1, {\"a\": null}]')", "collections.Counter('abb').most_common(1)", "b'a b'.split()[0].hex()",
		"datetime.date(2024, 2, 29) + datetime.timedelta(365)", "{**{1: 2}, 3: {4} | {5}}", "[x for x, *y in ['ab']]",
	} {
		f.Add(seed)
	}
	sessions := []*Session{fuzzSession(f, "off"), fuzzSession(f, "on")}
	f.Fuzz(func(t *testing.T, text string) {
		var results []string
		for _, s := range sessions {
			result, finished := speculate(t, s, text)
			if strings.HasPrefix(result, "SystemError: a ") {
				t.Fatalf("%q: %s", text, result)
			} else if !finished {
				return
			}
			results = append(results, result)
		}
		// Identities differ from one session to another.
		if results[0] != results[1] && !usesIdentity.MatchString(text) {
			t.Fatalf("%q:\ntier 1: %s\nkernel: %s", text, results[0], results[1])
		}
	})
}

func fuzzSession(f *testing.F, kernels string) *Session {
	s := New(Config{
		Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard,
		Dir: f.TempDir(), Environ: []string{kernelsVariable + "=" + kernels},
	})
	for _, name := range append([]string{"re", "json", "collections", "string", "heapq"}, exprgen.Modules...) {
		s.globals.Set(name, s.Import(name))
	}
	f.Cleanup(func() { _ = s.Close() })
	err := s.Do(f.Context(), nil, func(thread *value.Thread) error {
		return thread.Try(func() {
			s.globals.Set("k", 3)
			s.globals.Set("shared", value.Tuple{1, 2})
			for _, global := range exprgen.Globals {
				s.globals.Set(global[0], s.Eval(thread, global[1], nil))
			}
		})
	})
	if err != nil {
		f.Fatal(err)
	}
	return s
}

// speculate gives a repr or an error. It has not finished if it was interrupted or ran out of room.
func speculate(t *testing.T, s *Session, text string) (result string, finished bool) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	defer context.AfterFunc(ctx, value.AbandonArithmetic)()
	err := s.Do(ctx, nil, func(thread *value.Thread) error {
		return thread.Speculate(func() { result = value.Repr(s.Eval(thread, text, nil)) })
	})
	if raised, ok := errors.AsType[*value.Exception](err); ok {
		return raised.Error(), raised.Class != value.MemoryError && raised.Class != value.RecursionError
	}
	return result, err == nil
}
