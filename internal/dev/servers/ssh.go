package servers

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"

	"marceau/internal/base/textual"
)

// SSH is an OpenSSH server on 127.0.0.1 that lets the current user in with one key.
type SSH struct {
	// Home is the HOME of its sessions, and holds all its files.
	Home string
	Port int
	// Identity is the path of the user's private key.
	Identity string

	process *Process
}

const sshdConfig = `ListenAddress 127.0.0.1:%[2]d
HostKey %[1]s/host_key
AuthorizedKeysFile %[3]s.pub
AuthenticationMethods publickey
PermitRootLogin prohibit-password
PermitUserRC no
DisableForwarding yes
StrictModes no
UsePAM no
PidFile none
SetEnv HOME=%[1]s PATH=%[4]s
`

// NewKey makes a private key, and the public one beside it.
func NewKey(path string) error {
	keygen, err := Find("ssh-keygen")
	if err != nil {
		return err
	}
	if printed, err := exec.Command(keygen, "-q", "-t", "ed25519", "-N", "", "-f", path).CombinedOutput(); err != nil {
		return fmt.Errorf("ssh-keygen: %w\n%s", err, printed)
	}
	return nil
}

// StartSSH makes a new server in an empty folder, whose sessions have searchPath
// as their PATH. The caller must Stop it.
func StartSSH(home, identity, searchPath string) (*SSH, error) {
	sshd, err := Find("sshd")
	if err != nil {
		return nil, err
	}
	s := &SSH{Home: home, Identity: identity}
	s.Port, err = FreePort()
	if err != nil {
		return nil, err
	}
	if os.Geteuid() == 0 {
		// Debian's sshd confines its unprivileged half here, and leaves making it to the service.
		err = os.MkdirAll("/run/sshd", 0o755)
	}
	config := filepath.Join(home, "sshd_config")
	err = errors.Join(err, NewKey(filepath.Join(home, "host_key")),
		os.WriteFile(config, fmt.Appendf(nil, sshdConfig, home, s.Port, identity, searchPath), 0o600))
	if err != nil {
		return nil, err
	}
	s.process, err = Start(exec.Command(sshd, "-D", "-e", "-f", config), filepath.Join(home, "log"), func() error {
		connection, err := net.Dial("tcp", "127.0.0.1:"+strconv.Itoa(s.Port))
		if err != nil {
			return err
		}
		return connection.Close()
	})
	return s, err
}

// Stop ends the server.
func (s *SSH) Stop() { s.process.Stop(syscall.SIGTERM) }

// WriteSSHClient puts in a folder a program named ssh: the system's, with a
// configuration that knows these servers' keys and nothing of the user's.
func WriteSSHClient(dir string, known ...*SSH) error {
	ssh, err := Find("ssh")
	if err != nil {
		return err
	}
	var knownHosts []byte
	for _, s := range known {
		key, err := os.ReadFile(filepath.Join(s.Home, "host_key.pub"))
		if err != nil {
			return err
		}
		knownHosts = fmt.Appendf(knownHosts, "[127.0.0.1]:%d %s", s.Port, key)
	}
	config := fmt.Sprintf(
		"UserKnownHostsFile %s/known_hosts\nGlobalKnownHostsFile none\nIdentitiesOnly yes\nIdentityAgent none\n", dir)
	script := fmt.Sprintf("#!/bin/sh\nexec %s -F %s \"$@\"\n", textual.ShellQuote(ssh),
		textual.ShellQuote(dir+"/ssh_config"))
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "known_hosts"), knownHosts, 0o600),
		os.WriteFile(filepath.Join(dir, "ssh_config"), []byte(config), 0o600),
		os.WriteFile(filepath.Join(dir, "ssh"), []byte(script), 0o755))
}
