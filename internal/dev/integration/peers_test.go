//go:build integration

package integration

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/servers"
)

// exchange is a folder in which marceau and other programs read each other's files.
type exchange struct {
	*e2e.Sandbox
	t *testing.T
}

func newExchange(t *testing.T) exchange {
	t.Helper()
	t.Parallel()
	return exchange{e2e.New(t), t}
}

func (x exchange) run(command []string) string {
	x.t.Helper()
	var complaints strings.Builder
	process := exec.CommandContext(x.t.Context(), command[0], command[1:]...)
	process.Dir = x.Dir
	process.Env = x.Env
	process.Stderr = &complaints
	output, err := process.Output()
	if err != nil {
		x.t.Fatalf("%s: %v\n%s", command[0], err, &complaints)
	}
	return string(output)
}

func (x exchange) duckDB(sql string) string {
	x.t.Helper()
	command, err := servers.DuckDB(sql)
	need(x.t, err)
	return x.run(command)
}

// python runs a script after importing a module, with Debian's Python, which has Debian's packages.
func (x exchange) python(module, script string) string {
	x.t.Helper()
	if exec.CommandContext(x.t.Context(), servers.SystemPython, "-c", "import "+module).Run() != nil {
		need(x.t, fmt.Errorf("%s: %w", module, servers.ErrMissing))
	}
	return x.run([]string{servers.SystemPython, "-c", "import datetime, " + module + "\n" + script})
}

// marceau runs a script that must succeed, with a warning for each fragment and no other.
func (x exchange) marceau(script string, warnings ...string) string {
	x.t.Helper()
	result := x.Run("", "-c", "import decimal\n"+script)
	ok := result.Status == 0 && strings.Count(result.Stderr, "warning:") == len(warnings)
	for _, warning := range warnings {
		ok = ok && strings.Contains(result.Stderr, warning)
	}
	if !ok {
		x.t.Fatalf("%s\ngave status %d, and not just the warnings %q:\n%s", script, result.Status, warnings,
			result.Stderr)
	}
	return result.Stdout
}

func (x exchange) expect(got, want string) {
	x.t.Helper()
	if diff := cmp.Diff(strings.TrimSpace(want), strings.TrimSpace(got)); diff != "" {
		x.t.Errorf("(-want +got):\n%s", diff)
	}
}

// showCells prints each column of each record on a line.
const showCells = ` | (r: [k + ' ' + repr(v) for k, v in r.items()]) | each`
