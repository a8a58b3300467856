package e2e

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"marceau/internal/stage/help"
	"marceau/ops"
)

var update = flag.Bool("update", false, "rewrite docs/operators.md")

func TestOperatorExamples(t *testing.T) {
	t.Parallel()
	Binary(t)
	for _, operator := range ops.Table().Operators {
		if len(operator.Examples) == 0 {
			t.Errorf("%s has no example", operator.Name)
		}
		for _, example := range operator.Examples {
			t.Run(operator.Name, func(t *testing.T) {
				if example.Untested != "" {
					t.Skip("it needs " + example.Untested)
				}
				t.Parallel()
				got := New(t).Run("", "-c", example.Run)
				if got.Stderr != "" || !showsOutput(step{want: example.Want}, got.Stdout) {
					t.Errorf("%s\n got: %s%s\nwant: %s", example.Run, got.Stdout, got.Stderr, example.Want)
				}
			})
		}
	}
}

func TestOperatorReferenceIsCurrent(t *testing.T) {
	path, want := filepath.Join(root(), "docs", "operators.md"), help.Reference(ops.Table())
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Error("docs/operators.md does not match the declarations: run make docs")
	}
}
