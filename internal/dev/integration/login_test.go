//go:build integration

package integration

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
	"marceau/internal/dev/servers"
)

// loginLab is a server on which marceau is the user's shell, and a client that knows it as "there".
type loginLab struct {
	*e2e.Sandbox
	server *servers.SSH
	ssh    string
	life   context.Context
}

func newLoginLab(t *testing.T) loginLab {
	identity := filepath.Join(t.TempDir(), "key")
	need(t, servers.NewKey(identity))
	server, err := servers.StartSSHWithShell(t.TempDir(), identity, "/usr/bin:/bin", e2e.Binary(t))
	need(t, err)
	t.Cleanup(server.Stop)
	box := sshSandbox(t, server)
	path := filepath.Join(box.Home, "ssh_config")
	config, err := os.ReadFile(path)
	need(t, err)
	config = fmt.Appendf(config, "Host there\nHostName 127.0.0.1\nPort %d\nIdentityFile %s\n", server.Port, identity)
	need(t, os.WriteFile(path, config, 0o600))
	life, cancel := context.WithTimeout(t.Context(), time.Minute) // It only ends a hang.
	t.Cleanup(cancel)
	return loginLab{box, server, filepath.Join(box.Home, "ssh"), life}
}

func (l loginLab) command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(l.life, program, args...)
	command.Dir, command.Env = l.Dir, l.Env
	return command
}

func (l loginLab) expect(t *testing.T, want, program string, args ...string) {
	t.Helper()
	if got, err := l.command(program, args...).CombinedOutput(); err != nil || string(got) != want {
		t.Errorf("%s %q: %v\n got: %s\nwant: %s", program, args, err, got, want)
	}
}

func TestLoginShell(t *testing.T) {
	lab := newLoginLab(t)
	profile := []byte("echo welcome\nexport FROM_PROFILE=yes\n")
	need(t, os.WriteFile(filepath.Join(lab.server.Home, ".profile"), profile, 0o600))
	const name, content = "it's a (file) & $more", "\x00\xff\r\nbytes"
	lab.WriteFile("tree/"+name, content)
	arrived := func(t *testing.T, path ...string) {
		t.Helper()
		if got, err := os.ReadFile(filepath.Join(path...)); string(got) != content {
			t.Errorf("got %q, %v", got, err)
		}
	}

	t.Run("a prompt", func(t *testing.T) {
		s := screen.StartCommand(t, lab.command(lab.ssh, "there"))
		s.WaitRow("welcome")
		s.Run("gen 2 | red count | (n: (n, '$' in HOME)); echo $FROM_PROFILE")
		s.WaitRow("(2, False)")
		s.WaitRow("yes")
		s.Type("exit 4", screen.Enter)
		if status := s.ExitStatus(); status != 4 {
			t.Errorf("the status is %d", status)
		}
	})
	t.Run("commands", func(t *testing.T) {
		lab.expect(t, "3\n", lab.ssh, "there", "gen 3 | red +")
		lab.expect(t, "a b\n", lab.ssh, "there", "echo {a,b}")
		lab.expect(t, "PATH\n", lab.ssh, "there", "env A=1 printenv | sort -rf | grep -o ^PATH")
		lab.expect(t, "hello\n", lab.ssh, "there", "exec sh -c 'echo hello'")
		failing := lab.command(lab.ssh, "there", "sh -c 'cat; exit 9'")
		failing.Stdin = strings.NewReader(content)
		if got, _ := failing.Output(); string(got) != content || failing.ProcessState.ExitCode() != 9 {
			t.Errorf("got %q and %v", got, failing.ProcessState)
		}
	})
	t.Run("nohup", func(t *testing.T) {
		const waiter = `sh -c 'until [ -e go ] || [ ! -e host_key ]; do sleep 0.02; done; echo late'`
		lab.expect(t, "", lab.ssh, "there", "nohup "+waiter+" > out 2>&1 &")
		lab.expect(t, "late\n", lab.ssh, "there", "touch go; tail -f out | head 1")
	})
	for protocol, flags := range map[string][]string{"sftp": {"-r"}, "scp": {"-r", "-O"}} {
		t.Run("scp by "+protocol, func(t *testing.T) {
			lab.expect(t, "", "scp", append(flags, "-S", lab.ssh, "tree", "there:"+protocol)...)
			arrived(t, lab.server.Home, protocol, name)
			lab.expect(t, "", "scp", append(flags, "-S", lab.ssh, "there:~/"+protocol, "back-"+protocol)...)
			arrived(t, lab.Dir, "back-"+protocol, name)
		})
	}
	t.Run("rsync", func(t *testing.T) {
		_, err := servers.Find("rsync")
		need(t, err)
		lab.expect(t, "", "rsync", "-az", "-e", lab.ssh, "tree/", "there:my copy/")
		arrived(t, lab.server.Home, "my copy", name)
		lab.expect(t, "", "rsync", "-a", "-e", lab.ssh, "there:my copy/"+name, "fetched")
		arrived(t, lab.Dir, "fetched")
	})
}
