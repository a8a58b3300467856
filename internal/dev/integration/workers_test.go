//go:build integration

package integration

import (
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/workers"
)

const splitQueens = `(permutations(range(9))) | expand | remote --split lab (|
	select (*r: all(abs(r[j] - r[i]) != j - i for j in range(9) for i in range(j)))
|) | map (*r: 1) | red +`

// expect runs a script, and checks its output and the parts of its errors. With
// errors, it must fail.
func expect(t *testing.T, box *e2e.Sandbox, script, stdout string, errors ...string) {
	t.Helper()
	got := box.Run("", "-c", script)
	right := got.Stdout == stdout && (got.Status == 0) == (errors == nil) && (got.Stderr == "") == (errors == nil)
	for _, part := range errors {
		right = right && strings.Contains(got.Stderr, part)
	}
	if !right {
		t.Errorf("%s\ngave %+v\nwant %q and the errors %q", script, got, stdout, errors)
	}
}

// testTwoHosts tests what every launcher must do. Define sets lab to two hosts.
func testTwoHosts(t *testing.T, newBox func(*testing.T) *e2e.Sandbox, define string) {
	t.Run("nine queens", func(t *testing.T) {
		expect(t, newBox(t), define+splitQueens, "352\n")
	})
	t.Run("every byte passes", func(t *testing.T) {
		expect(t, newBox(t), define+"data = (bytes(range(256)) * 4000)\n@lab (| (data) |) | map (h, d: d == data)",
			"True\nTrue\n")
	})
	t.Run("head stops the workers", func(t *testing.T) { workers.CheckHead(t, newBox(t), define) })
	t.Run("an interrupt stops the workers", func(t *testing.T) { workers.CheckInterrupt(t, newBox(t), define) })
	t.Run("a worker dies in mid-stream", func(t *testing.T) {
		// The first to make the folder is the one that is killed.
		expect(t, newBox(t), define+`lock = (PWD + '/lock')
			@lab (| sh -c 'if mkdir "$0" 2>/dev/null; then kill -9 $PPID; else echo whole; fi' (lock) |) | map (h, s: s)`,
			"whole\n", "the result is incomplete")
	})
	t.Run("files go there and back", func(t *testing.T) {
		box := newBox(t)
		box.WriteFile("tree/it's $(a) name", "text\n")
		expect(t, box, define+`mkdir there back; upload lab (PWD + '/there') tree
			download back lab (PWD + '/there/tr*'); read back/*/tree/*name`, "text\ntext\n")
	})
}
