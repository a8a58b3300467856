package cluster

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"marceau/internal/base/textual"
	"marceau/internal/base/version"
	"marceau/internal/sys/process"
)

// WorkerFlag is the long flag that makes marceau a worker.
const WorkerFlag = "worker"

// Launch is how to start one worker.
type Launch struct {
	// Host labels what comes back. It has no name for a worker on this machine.
	Host Host
	// Args is the launcher's command line.
	Args []string
	// Placed says that a scheduler picks the machine, so Host is only a stand-in.
	Placed bool
	// Unset names the environment variables that the launcher must not inherit.
	Unset []string
}

// Launches gives a Launch for each host.
func (c *Cluster) Launches(environ *process.Environ) []Launch {
	launches := make([]Launch, len(c.Hosts))
	for i, host := range c.Hosts {
		var launcher, unset []string
		switch {
		case c.slurm:
			launcher, unset = c.srun(i, environ), streamVariables
		case c.launcher != nil:
			launcher = c.custom(host)
		default:
			launcher = c.ssh(host)
		}
		command := c.command
		if filepath.Base(launcher[0]) == "ssh" {
			command = quoteForLoginShell(command)
		}
		launches[i] = Launch{Host: host, Args: append(launcher, command, "--"+WorkerFlag), Placed: c.slurm,
			Unset: unset}
	}
	return launches
}

// Sudo gives the Launch of a worker under sudo.
func Sudo(flags []string) Launch {
	return Launch{Args: slices.Concat([]string{"sudo"}, flags, []string{"--", version.Executable(), "--" + WorkerFlag})}
}

func (c *Cluster) ssh(host Host) []string {
	// A terminal on the far side would change the bytes, and ssh refuses a command beside a configured one.
	args := []string{"ssh", "-T", "-o", "RemoteCommand=none"}
	if len(c.Hosts) > 1 {
		// Several cannot ask questions at one keyboard, so an unknown host key fails.
		args = append(args, "-o", "BatchMode=yes")
	}
	if c.user != "" {
		args = append(args, "-l", c.user)
	}
	if c.identity != "" {
		args = append(args, "-i", c.identity)
	}
	if host.Port != 0 {
		args = append(args, "-p", strconv.Itoa(host.Port))
	}
	return append(args, "--", host.Name)
}

// quoteForLoginShell leaves a path only the ~ that stands for the remote home.
func quoteForLoginShell(path string) string {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		return "~/" + textual.ShellQuote(rest)
	}
	return textual.ShellQuote(path)
}

func (c *Cluster) custom(host Host) []string {
	blanks := strings.NewReplacer("{host}", host.Name, "{port}", strconv.Itoa(host.Port), "{user}", c.user)
	args := make([]string, len(c.launcher))
	for i, word := range c.launcher {
		args[i] = blanks.Replace(word)
	}
	return args
}
