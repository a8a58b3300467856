//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
	"marceau/internal/dev/servers"
)

// sshLab starts servers that take one key.
type sshLab struct {
	t        *testing.T
	identity string
}

func (l sshLab) start(searchPath string) *servers.SSH {
	server, err := servers.StartSSH(l.t.TempDir(), l.identity, searchPath)
	need(l.t, err)
	l.t.Cleanup(server.Stop)
	return server
}

func (l sshLab) define(more string, ports ...int) string {
	var hosts []string
	for _, port := range ports {
		hosts = append(hosts, fmt.Sprintf("('127.0.0.1', %d)", port))
	}
	return fmt.Sprintf("lab = (cluster(hosts=[%s], identity=%q, %s))\n", strings.Join(hosts, ", "), l.identity, more)
}

func sshSandbox(t *testing.T, known ...*servers.SSH) *e2e.Sandbox {
	box := e2e.New(t)
	need(t, servers.WriteSSHClient(box.Home, known...))
	box.Env[0] = strings.Replace(box.Env[0], "PATH=", "PATH="+box.Home+":", 1)
	return box
}

func TestSSH(t *testing.T) {
	lab := sshLab{t, filepath.Join(t.TempDir(), "key")}
	need(t, servers.NewKey(lab.identity))
	const system = "/usr/bin:/bin"
	withMarceau := filepath.Dir(e2e.Binary(t)) + ":" + system
	a, b := lab.start(withMarceau), lab.start(withMarceau)
	testTwoHosts(t, func(t *testing.T) *e2e.Sandbox { return sshSandbox(t, a, b) }, lab.define("", a.Port, b.Port))

	// Each faulty host is beside one that works.
	faulty := func(t *testing.T, box *e2e.Sandbox, port int, errors ...string) {
		expect(t, box, lab.define("", a.Port, port)+"@lab (| (42) |)", fmt.Sprintf("(127.0.0.1:%d, 42)\n", a.Port),
			append(errors, fmt.Sprintf("remote: 127.0.0.1:%d: ", port))...)
	}
	t.Run("the configuration has a RemoteCommand", func(t *testing.T) {
		box := sshSandbox(t, a)
		path := filepath.Join(box.Home, "ssh_config")
		config, err := os.ReadFile(path)
		need(t, err)
		need(t, os.WriteFile(path, append(config, "RemoteCommand echo hello\n"...), 0o600))
		expect(t, box, lab.define("", a.Port)+"@lab (| (42) |) | (h, n: n)", "42\n")
	})
	t.Run("a host is down", func(t *testing.T) {
		closed, err := servers.FreePort()
		need(t, err)
		faulty(t, sshSandbox(t, a), closed, "Connection refused", "no worker started")
	})
	t.Run("a host key is unknown", func(t *testing.T) {
		faulty(t, sshSandbox(t, a), b.Port, "Host key verification failed")
	})
	t.Run("ssh asks its question at the terminal", func(t *testing.T) {
		s := screen.Start(t, sshSandbox(t), "-c", lab.define("", a.Port)+"@lab (| (6 * 7) |) | map (h, n: n)")
		s.WaitText("(yes/no")
		s.Type("yes\r")
		s.WaitRow("42")
	})
	t.Run("a host lacks marceau", func(t *testing.T) {
		bare := lab.start(system)
		faulty(t, sshSandbox(t, a, bare), bare.Port, "status 127", "must be installed")
	})
	withScript := func(t *testing.T, script string) *servers.SSH {
		dir := t.TempDir()
		need(t, os.WriteFile(filepath.Join(dir, "marceau"), []byte("#!/bin/sh\n"+script), 0o755))
		return lab.start(dir + ":" + system)
	}
	t.Run("a host prints a banner", func(t *testing.T) {
		chatty := withScript(t, "echo Welcome; exec "+e2e.Binary(t)+` "$@"`)
		faulty(t, sshSandbox(t, a, chatty), chatty.Port, "login banner", "Welcome")
	})
	t.Run("a host has another version", func(t *testing.T) {
		newer := withScript(t, "echo marceau-worker 999 there; cat")
		faulty(t, sshSandbox(t, a, newer), newer.Port, `version "999"`)
	})
	t.Run("the command is no shell code", func(t *testing.T) {
		const name = "it's; $(my) marceau"
		need(t, os.Symlink(e2e.Binary(t), filepath.Join(a.Home, name)))
		expect(t, sshSandbox(t, a), lab.define(fmt.Sprintf("user=USER, command=%q", "~/"+name), a.Port)+
			"@lab (| (HOME) |) | map (h, home: home)", a.Home+"\n")
	})
}
