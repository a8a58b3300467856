package shell_test

import (
	"context"
	"errors"
	"math/big"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"marceau/shell"
)

func newSession(t *testing.T, options shell.Options) *shell.Session {
	t.Helper()
	s, err := shell.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

func collect(ctx context.Context, s *shell.Session, pipeline string) (rows [][]any, failures []error) {
	for fields, err := range s.Rows(ctx, pipeline) {
		if err != nil {
			failures = append(failures, err)
		} else {
			rows = append(rows, fields)
		}
	}
	return rows, failures
}

func TestValuesGoInAndComeBack(t *testing.T) {
	s := newSession(t, shell.Options{})
	huge := new(big.Int).Lsh(big.NewInt(1), 80)
	for _, test := range []struct{ in, out any }{
		{nil, nil},
		{uint8(7), 7},
		{huge, huge},
		{"caf\xe9", "caf\xe9"},
		{[]byte{0, 255}, []byte{0, 255}},
		{90 * time.Minute, 90 * time.Minute},
		{[][]float32{{0.5}, {}}, []any{[]any{0.5}, []any{}}},
		{map[string]bool{"on": true}, map[string]any{"on": true}},
	} {
		if err := s.Set("v", test.in); err != nil {
			t.Fatal(err)
		}
		if got, err := s.Get("v"); err != nil || !reflect.DeepEqual(got, test.out) {
			t.Errorf("%#v came back as %#v, %v", test.in, got, err)
		}
	}
	if err := s.Set("v", struct{}{}); err == nil || !strings.Contains(err.Error(), "struct {}") {
		t.Errorf("a struct gave %v", err)
	}
}

func TestSessionsShareNothing(t *testing.T) {
	dir := t.TempDir()
	before, _ := os.Getwd()
	first, second := newSession(t, shell.Options{Dir: dir}), newSession(t, shell.Options{Dir: dir})
	if err := first.Run(t.Context(),
		"mkdir sub; cd sub; x = 1; import os; (os.environ.update(ONLY_HERE='1'))"); err != nil {
		t.Fatal(err)
	}
	rows, failures := collect(t.Context(), second, "ls -d | (f: str(f))")
	if want := [][]any{{"."}, {"sub"}}; failures != nil || !reflect.DeepEqual(rows, want) {
		t.Errorf("the second session lists %v, %v", rows, failures)
	}
	if _, err := second.Get("x"); err == nil {
		t.Error("the second session has the first one's variable")
	}
	if after, _ := os.Getwd(); after != before || os.Getenv("ONLY_HERE") != "" {
		t.Error("the process's folder or environment changed")
	}
	pipeline, _ := first.Get("queens")
	if err := second.Set("borrowed", pipeline); err == nil {
		t.Error("one session took another's pipeline")
	}
}

func TestAContextEndsWhateverIsRunning(t *testing.T) {
	s := newSession(t, shell.Options{})
	for _, endless := range []string{
		"gen | select (n: False)",
		"gen 100 | (n: sum(i % 3 for i in range(10 ** 18)))",
		"(max(range(10 ** 18), default=0))",
		"sleep 1000",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), 30*time.Millisecond)
		if err := s.Run(ctx, endless); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Run(%q) gave %v", endless, err)
		}
		if _, failures := collect(ctx, s, endless); len(failures) != 1 ||
			!errors.Is(failures[0], context.DeadlineExceeded) {
			t.Errorf("Rows(%q) gave %v", endless, failures)
		}
		cancel()
	}
}

func TestEachRunHasItsOwnStatus(t *testing.T) {
	s := newSession(t, shell.Options{})
	if failed, ok := errors.AsType[*shell.StatusError](s.Run(t.Context(), "sh -c 'exit 7'")); !ok ||
		failed.Status != 7 {
		t.Errorf("got %v, want status 7", failed)
	}
	if err := s.Run(t.Context(), "(1)"); err != nil {
		t.Errorf("a good script after a bad one gave %v", err)
	}
}

func TestRowsEndsWithItsFailure(t *testing.T) {
	s := newSession(t, shell.Options{})
	must(s.AddFunction("broken", func(context.Context, ...any) (any, error) { panic("out of tea") }))
	for pipeline, want := range map[string]string{
		"gen 2 | (":   "SyntaxError",
		"x = 1":       "one pipeline",
		"gen 2 | srt": "no stored pipeline",
		"false":       "exit status 1",
		"(broken())":  "out of tea",
	} {
		if _, failures := collect(t.Context(), s, pipeline); len(failures) != 1 ||
			!strings.Contains(failures[0].Error(), want) {
			t.Errorf("%q gave %v, want %q", pipeline, failures, want)
		}
	}
}

func TestLeavingTheLoopStopsAProgram(t *testing.T) {
	s := newSession(t, shell.Options{})
	for fields, err := range s.Rows(t.Context(), "yes | cat") {
		// The session is free while the body runs.
		err = errors.Join(err, s.Set("seen", fields[0]))
		if err != nil {
			t.Fatal(err)
		}
		break
	}
	if seen, err := s.Get("seen"); seen != "y" {
		t.Errorf("got %v, %v", seen, err)
	}
}

func TestRowsOfABlock(t *testing.T) {
	s := newSession(t, shell.Options{})
	rows, failures := collect(t.Context(), s, "repeat 2 (| n = $(echo tea); (n); test (n) = tea |)")
	if len(failures) > 0 || len(rows) != 2 || rows[1][0] != "tea" {
		t.Errorf("got %v, %v", rows, failures)
	}
	rows, failures = collect(t.Context(), s, "if (True) (| (1); fail 'no disk'; (2) |)")
	if len(rows) != 1 || len(failures) != 1 || !strings.Contains(failures[0].Error(), "no disk") {
		t.Errorf("got %v, %v", rows, failures)
	}
}

func TestAProgramsOperatorHidesAnyButACoreOne(t *testing.T) {
	s := newSession(t, shell.Options{})
	ours := func(_ context.Context, _ []any, emit func(...any) error) (shell.Stage, error) {
		return shell.Stage{End: func() error { return emit("ours") }}, nil
	}
	if err := s.AddOperator("group", "", ours); err != nil {
		t.Fatal(err)
	}
	rows, failures := collect(t.Context(), s, "gen 2 | group")
	if !reflect.DeepEqual(rows, [][]any{{"ours"}}) || failures != nil {
		t.Errorf("got %v, %v", rows, failures)
	}
	rows, _ = collect(t.Context(), newSession(t, shell.Options{}), "(o(a=1)) | group | (count)")
	if !reflect.DeepEqual(rows, [][]any{{1}}) {
		t.Errorf("another session's group gave %v", rows)
	}
	for _, name := range []string{"group", "map", "red"} {
		if s.AddOperator(name, "", ours) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
