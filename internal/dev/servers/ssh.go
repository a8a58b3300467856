package servers

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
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
Subsystem sftp /usr/lib/openssh/sftp-server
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
	return startSSH(home, identity, searchPath, nil)
}

// StartSSHWithShell is StartSSH for a server that takes a program for the user's login shell.
// The system's accounts stay as they are: nss_wrapper shows the server a copy.
func StartSSHWithShell(home, identity, searchPath, shell string) (*SSH, error) {
	wrappers, _ := filepath.Glob("/usr/lib/*/libnss_wrapper.so")
	if len(wrappers) == 0 {
		return nil, fmt.Errorf("nss_wrapper: %w", ErrMissing)
	}
	me, err := user.Current()
	if err != nil {
		return nil, err
	}
	accounts := fmt.Sprintf("%s:*:%s:%s::%s:%s\nsshd:*:65534:65534::/run/sshd:/bin/false\n",
		me.Username, me.Uid, me.Gid, home, shell)
	passwd := filepath.Join(home, "passwd")
	if err := os.WriteFile(passwd, []byte(accounts), 0o600); err != nil {
		return nil, err
	}
	return startSSH(home, identity, searchPath,
		[]string{"LD_PRELOAD=" + wrappers[0], "NSS_WRAPPER_PASSWD=" + passwd, "NSS_WRAPPER_GROUP=/etc/group"})
}

func startSSH(home, identity, searchPath string, environ []string) (*SSH, error) {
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
	server := exec.Command(sshd, "-D", "-e", "-f", config)
	server.Env = append(os.Environ(), environ...)
	s.process, err = Start(server, filepath.Join(home, "log"), func() error {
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
