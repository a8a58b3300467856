// Package login does what the system expects of a user's shell.
package login

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"strings"
	"syscall"

	psprocess "github.com/shirou/gopsutil/v4/process"

	"marceau/internal/sys/process"
)

// reading is set while the profile is read, in case that starts a login shell in its turn.
const reading = "MARCEAU_READING_PROFILE"

// profileScript writes the umask, a line end and the environment to the file $0.
const profileScript = `{ umask; /usr/bin/env -0; } >|"$0"`

// Environment has sh read /etc/profile and ~/.profile. It takes on the umask that
// they leave, and gives the environment or, with an error, the one that it was given.
// What they print goes to messages.
func Environment(inherited []string, messages *os.File) ([]string, error) {
	if os.Getenv(reading) != "" {
		return inherited, nil
	}
	given := append(slices.Clip(inherited), reading+"=1")
	told, err := runProfile(given, messages)
	if err != nil {
		return inherited, fmt.Errorf("the profile was not read: %w", err)
	}
	mask, entries, _ := strings.Cut(told, "\n")
	if octal, err := strconv.ParseUint(mask, 8, 9); err == nil {
		syscall.Umask(int(octal))
	}
	environ := process.NewEnviron(inherited)
	environ.Follow(process.NewEnviron(given), process.ParseEnviron([]byte(entries)))
	return environ.Entries(), nil
}

// runProfile uses a file rather than a pipe, which an agent started by the profile would hold open.
func runProfile(environ []string, messages *os.File) (told string, err error) {
	file, err := os.CreateTemp("", "marceau-login-")
	if err != nil {
		return "", err
	}
	defer os.Remove(file.Name())
	defer file.Close()
	// Ctrl-C ends a profile that hangs, and the user still gets a shell.
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	defer signal.Stop(interrupts)
	sh := exec.Command("/bin/sh", "-l", "-c", profileScript, file.Name())
	sh.Env = environ
	sh.Stdout, sh.Stderr = messages, messages
	if err := sh.Run(); err != nil {
		return "", fmt.Errorf("sh: %w", err)
	}
	text, err := os.ReadFile(file.Name())
	if err == nil && !strings.Contains(string(text), "\x00") {
		err = errors.New("it ends sh, by exit or exec")
	}
	return string(text), err
}

// StartedBySSH says whether sshd started this process, as it does a user's shell for "ssh HOST COMMAND".
func StartedBySSH() bool {
	if os.Getenv("SSH_CONNECTION") == "" {
		return false
	}
	name, _ := (&psprocess.Process{Pid: int32(os.Getppid())}).Name()
	return name == "sshd" || strings.HasPrefix(name, "sshd-") || name == "dropbear"
}
