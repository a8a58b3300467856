package session_test

import (
	"os"
	"strings"
	"testing"

	"marceau/internal/session"
	"marceau/internal/syntax"
)

// The binary's streams are always files, so only an embedded session copies them.
func TestProgramsUseStreamsThatAreNotFiles(t *testing.T) {
	var stdout, stderr strings.Builder
	s := session.New(session.Config{
		Stdin: strings.NewReader("one\ntwo\n"), Stdout: &stdout, Stderr: &stderr,
		Dir: t.TempDir(), Environ: os.Environ(), Args: []string{"test"},
	})
	status := s.RunScript(t.Context(), &syntax.Source{Name: "test", Text: `
		('before')
		printf 'raw\r\n\377'
		sh -c 'read line; echo $line >&2; exit 3'
		read | tr a-z A-Z
	`})
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if want := "before\nraw\r\n\xffTWO\n"; stdout.String() != want {
		t.Errorf("stdout is %q, want %q", stdout.String(), want)
	}
	if stderr.String() != "one\n" || status != 3 {
		t.Errorf("stderr is %q and the status %d", stderr.String(), status)
	}
}
