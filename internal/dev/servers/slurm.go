package servers

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// Slurm is a controller and the nodes n1 and n2, all on 127.0.0.1, with a munged of their own.
type Slurm struct {
	dir       string
	processes []*Process
}

const slurmConfig = `ClusterName=test
SlurmctldHost=%[2]s(127.0.0.1)
SlurmctldPort=%[3]d
SlurmUser=root
AuthInfo=socket=%[1]s/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
MessageTimeout=60
ReturnToService=2
StateSaveLocation=%[1]s/state
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdSpoolDir=%[1]s/spool-%%n
SlurmdPidFile=%[1]s/slurmd-%%n.pid
SlurmdLogFile=%[1]s/slurmd-%%n.log
NodeName=n1 NodeHostname=n1 NodeAddr=127.0.0.1 Port=%[4]d CPUs=2
NodeName=n2 NodeHostname=n2 NodeAddr=127.0.0.1 Port=%[5]d CPUs=2
PartitionName=main Nodes=n1,n2 Default=YES State=UP
`

// StartSlurm makes a new cluster in a temporary folder. The caller must Stop it.
func StartSlurm() (*Slurm, error) {
	if os.Geteuid() != 0 {
		return nil, fmt.Errorf("slurmd needs root, and for this user is as good as %w", ErrMissing)
	}
	dir, err := os.MkdirTemp("", "marceau-slurm-")
	if err != nil {
		return nil, err
	}
	s := &Slurm{dir: dir}
	err = s.configure()
	if err == nil {
		err = s.start()
	}
	if err != nil {
		return nil, errors.Join(err, s.stopServers())
	}
	return s, nil
}

// Env is the variable, as NAME=value, that leads a client to the cluster.
func (s *Slurm) Env() string { return "SLURM_CONF=" + s.path("slurm.conf") }

func (s *Slurm) path(name string) string { return filepath.Join(s.dir, name) }

func (s *Slurm) configure() error {
	machine, err := os.Hostname()
	if err != nil {
		return err
	}
	// NoInAddrAny makes Slurm listen at the address of the machine's name.
	if addresses, _ := net.LookupIP(machine); len(addresses) == 0 || !addresses[0].IsLoopback() {
		return fmt.Errorf("to keep Slurm on loopback, /etc/hosts must give 127.0.0.1 for %s", machine)
	}
	var ports []int
	for len(ports) < 3 {
		port, err := FreePort()
		if err != nil {
			return err
		} else if !slices.Contains(ports, port) {
			ports = append(ports, port)
		}
	}
	machine, _, _ = strings.Cut(machine, ".")
	return errors.Join(
		os.Chmod(s.dir, 0o755), // munged wants its socket within everyone's reach.
		os.WriteFile(s.path("munge.key"), []byte(rand.Text()+rand.Text()), 0o600),
		os.WriteFile(s.path("slurm.conf"), fmt.Appendf(nil, slurmConfig, s.dir, machine, ports[0], ports[1], ports[2]),
			0o644))
}

func (s *Slurm) start() error {
	socket := s.path("munge.socket")
	err := s.serve(func() error { _, err := os.Stat(socket); return err }, "munged", "--foreground", "--socket="+socket,
		"--key-file="+s.path("munge.key"), "--pid-file="+s.path("munge.pid"), "--seed-file="+s.path("munge.seed"))
	if err == nil {
		err = s.serve(s.prints("UP", "scontrol", "ping"), "slurmctld", "-D")
	}
	for _, node := range []string{"n1", "n2"} {
		if err == nil {
			err = s.serve(s.prints("[idle]", "sinfo", "--noheader", "--format=[%t]", "--nodes="+node), "slurmd", "-D",
				"-N", node)
		}
	}
	return err
}

func (s *Slurm) serve(ready func() error, name string, args ...string) error {
	path, err := Find(name)
	if err != nil {
		return err
	}
	process, err := Start(s.command(path, args...), s.path(fmt.Sprint(name, len(s.processes), ".out")), ready)
	if err == nil {
		s.processes = append(s.processes, process)
	}
	return err
}

// prints makes a check that a client prints some text.
func (s *Slurm) prints(text, name string, args ...string) func() error {
	return func() error {
		if printed, _ := s.command(name, args...).CombinedOutput(); !strings.Contains(string(printed), text) {
			return fmt.Errorf("%s printed %q", name, printed)
		}
		return nil
	}
}

func (s *Slurm) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = s.dir, []string{"PATH=" + os.Getenv("PATH"), s.Env()}
	return cmd
}

// AwaitIdle waits until there are no jobs, and fails if that never comes.
func (s *Slurm) AwaitIdle() error {
	for deadline := time.Now().Add(serverTimeout); ; time.Sleep(50 * time.Millisecond) {
		jobs, err := s.command("squeue", "--noheader").CombinedOutput()
		if err == nil && len(jobs) == 0 {
			return nil
		} else if time.Now().After(deadline) {
			return errors.Join(err, fmt.Errorf("jobs are left:\n%s", jobs))
		}
	}
}

// Stop cancels the jobs, whose processes would outlive the nodes, and ends the cluster.
func (s *Slurm) Stop() error {
	return errors.Join(s.command("scancel", "--partition=main").Run(), s.AwaitIdle(), s.stopServers())
}

func (s *Slurm) stopServers() error {
	for _, process := range slices.Backward(s.processes) {
		process.Stop(syscall.SIGTERM)
	}
	return os.RemoveAll(s.dir)
}
