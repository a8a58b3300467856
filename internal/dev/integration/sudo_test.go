//go:build integration

package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/servers"
)

func TestSudo(t *testing.T) {
	sudo, err := servers.Find("sudo")
	need(t, err)
	if exec.Command(sudo, "-n", "true").Run() != nil {
		need(t, fmt.Errorf("sudo without a password: %w", servers.ErrMissing))
	}
	box := e2e.New(t)
	// Another user must be able to reach the binary and the current folder.
	box.Dir, err = os.MkdirTemp("", "marceau-sudo-") //nolint:usetesting // The parent of a TempDir is private.
	need(t, err)
	t.Cleanup(func() { need(t, os.RemoveAll(box.Dir)) })
	need(t, os.Chmod(box.Dir, 0o755))
	need(t, exec.Command("install", "-m", "755", e2e.Binary(t), box.Dir).Run())
	need(t, os.WriteFile(filepath.Join(box.Dir, "private"), []byte("secret\n"), 0o600))
	inCopy := func(script string) string { return fmt.Sprintf("./marceau -c (%q)", script) }

	expect(t, box, inCopy("n = (2); sudo -n (| id -u | map (id: (int(id), {n})) |)"), "(0, {2})\n")
	expect(t, box, inCopy("sudo -n -u nobody (| whoami |)"), "nobody\n")
	expect(t, box, inCopy("sudo -n -u nobody (| read private |)"), "", "Permission denied")
	expect(t, box, inCopy("sudo -n -u nobody (| gen |) | head 2"), "0\n1\n")
	expect(t, box, inCopy("sudo -n -u no-such-user (| (1) |)"), "", "unknown user", "no worker started")
}
