// Package workers holds the checks that workers stop, for the tests of every
// launcher. Each is given a script that sets lab to two hosts on this machine.
package workers

import (
	"bufio"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"marceau/internal/dev/e2e"
)

// busy emits the ids of each worker and of a child of its, and then never ends.
const busy = "@lab (| sh -c 'echo $PPID; echo $$; exec sleep 600' |) | map (host, id: id)"

const processes = 4

// CheckHead checks that head ends the workers and their children.
func CheckHead(t *testing.T, box *e2e.Sandbox, define string) {
	got := box.Run("", "-c", define+busy+" | head "+strconv.Itoa(processes))
	if got.Status != 0 || got.Stderr != "" {
		t.Errorf("got %+v", got)
	}
	awaitExits(t, strings.Fields(got.Stdout))
}

// CheckInterrupt checks that Ctrl-C does.
func CheckInterrupt(t *testing.T, box *e2e.Sandbox, define string) {
	if status := CheckSignal(t, box, define, os.Interrupt); status != 130 {
		t.Errorf("the status is %d", status)
	}
}

// CheckSignal checks that a signal to the shell does, and gives the shell's status.
func CheckSignal(t *testing.T, box *e2e.Sandbox, define string, signal os.Signal) int {
	shell := box.Command("-c", define+busy)
	stdout, err := shell.StdoutPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for lines := bufio.NewScanner(stdout); len(ids) < processes && lines.Scan(); {
		ids = append(ids, lines.Text())
	}
	_ = shell.Process.Signal(signal)
	_ = shell.Wait()
	awaitExits(t, ids)
	return e2e.Status(shell.ProcessState)
}

func awaitExits(t *testing.T, ids []string) {
	if len(ids) != processes {
		t.Fatalf("the process ids are %q", ids)
	}
	for deadline := time.Now().Add(time.Minute); slices.ContainsFunc(ids,
		isRunning); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("some of the processes %v are still running", ids)
		}
	}
}

// isRunning is false for an orphan that has exited, which a container may never reap.
func isRunning(id string) bool {
	pid, _ := strconv.Atoi(id)
	states, err := (&process.Process{Pid: int32(pid)}).Status()
	return err == nil && !slices.Contains(states, process.Zombie)
}
