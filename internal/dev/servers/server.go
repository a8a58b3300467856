// Package servers starts throwaway servers on loopback, for integration tests
// and benchmarks. It never touches one that the system runs.
package servers

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"
)

// ErrMissing is the cause of a failure to start a server that this machine cannot run.
var ErrMissing = errors.New("not installed")

// serverTimeout only ends a wait for a server that will never start or stop.
const serverTimeout = time.Minute

// Find looks for a program in PATH, then in the folders that match the patterns.
func Find(name string, folderPatterns ...string) (string, error) {
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	for _, pattern := range append(folderPatterns, "/usr/sbin") {
		if matches, _ := filepath.Glob(filepath.Join(pattern, name)); len(matches) > 0 {
			return slices.Max(matches), nil
		}
	}
	return "", fmt.Errorf("%s: %w", name, ErrMissing)
}

// FreePort gives a TCP port of 127.0.0.1 that was unused a moment ago.
func FreePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

// Process is a server that runs in the foreground, as a child of this program.
type Process struct {
	cmd   *exec.Cmd
	ended chan struct{}
}

// Start runs cmd with its output in the file log, and waits until ready gives nil.
func Start(cmd *exec.Cmd, log string, ready func() error) (*Process, error) {
	output, err := os.Create(log)
	if err != nil {
		return nil, err
	}
	defer output.Close()
	cmd.Stdout, cmd.Stderr = output, output
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, ended: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The log says more than the status does.
		close(p.ended)
	}()
	if err := p.await(ready); err != nil {
		p.Stop(os.Kill)
		printed, _ := os.ReadFile(log)
		return nil, fmt.Errorf("%s did not start: %w\n%s", cmd.Path, err, printed)
	}
	return p, nil
}

func (p *Process) await(ready func() error) error {
	deadline := time.After(serverTimeout)
	for {
		err := ready()
		if err == nil {
			return nil
		}
		select {
		case <-p.ended:
			return err
		case <-deadline:
			return err
		case <-time.After(50 * time.Millisecond):
		}
	}
}

// Stop signals the process and waits for it to end, killing it if it does not.
func (p *Process) Stop(signal os.Signal) {
	_ = p.cmd.Process.Signal(signal) // It may have ended already.
	select {
	case <-p.ended:
	case <-time.After(serverTimeout):
		_ = p.cmd.Process.Kill()
		<-p.ended
	}
}
