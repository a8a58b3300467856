package job_test

import (
	"strings"
	"syscall"
	"testing"

	"marceau/internal/dev/screen"
)

func TestCtrlCEndsTheEntryAndNotTheShell(t *testing.T) {
	for name, command := range map[string]string{
		"pipeline":         "('up'); gen | select (n: False)",
		"waiting source":   "('up'); timer 100 | select (t: False)",
		"long expression":  "('up'); (sum(1 for n in range(10 ** 12) if n < 0))",
		"huge integer":     "('up'); (len(str(3 ** 30000000)))",
		"program":          "sh -c 'echo up; exec sleep 100'",
		"program in loop":  "gen | args (| n: sh -c 'echo up; exec sleep 100' |)",
		"stubborn program": `(1) | sh -c 'trap "" INT TERM; echo up; sleep 100' | (s: s)`,
		"busy after one":   "sh -c 'echo up; echo; exec sleep 100' | (s: s or sum(range(10 ** 12), 0.5))",
		"input()":          "('up'); (input())",
		"sys.stdin":        "import sys; ('up'); (sys.stdin.readline())",
		"reading keys":     "('up'); read",
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.start(command+"; ('rest')", "up")
			s.TypeUntilPrompt(ctrlC)
			if view := s.Run("jobs; (6 * 7)"); view.HasRow("rest") {
				t.Errorf("the rest of the entry ran:\n%v", view)
			}
			s.WaitRows("$ jobs; (6 * 7)", "42", "$")
		})
	}
}

func TestAProgramWithTheTerminalMayHandleCtrlC(t *testing.T) {
	s := open(t)
	s.start(`sh -c 'trap "echo; echo handled; exit 0" INT; echo up; while :; do sleep 0.01; done'; ('rest')`, "up")
	s.Type(ctrlC)
	s.WaitRows("handled", "rest", "$")
}

func TestPausingAProgram(t *testing.T) {
	s := open(t)
	s.start("sh -c 'echo $$ > pid; echo up; exec sleep 100'", "up")
	pid := s.pid("pid")
	s.TypeUntilPrompt(ctrlZ)
	s.see(`0\(-\): \d+  sh -c .*`)
	s.waitState(pid, "T")
	s.Run("bg 0; jobs")
	s.see(`0\(\+\): \d+  sh -c .*`)
	s.waitState(pid, "SR")
	s.Type("fg", screen.Enter)
	s.until("the program to have the terminal", func() bool { return s.holder() == pid })
	s.TypeUntilPrompt(ctrlC)
	s.waitState(pid, "Z")
	s.Run("jobs")
	s.WaitRows("$ jobs", "$")
}

func TestPausingAPipeline(t *testing.T) {
	s := open(t)
	s.Run("seen = ([0]); wanted = (True)")
	s.start("('up'); gen | select (n: seen.append(seen.pop() + 1) or not wanted) | head 1 | (n: 'ended')", "up")
	s.TypeUntilPrompt(ctrlZ)
	s.Run("before = (list(seen)); sleep 0.05; (before == seen)")
	s.WaitRows("True", "$")
	s.Run("wanted = (False); fg 0")
	s.WaitRows("ended", "$")
}

func TestAPausedReaderLeavesTheKeysToThePrompt(t *testing.T) {
	s := open(t)
	s.start("('up'); read | head 1 | (s: s.upper())", "up")
	s.TypeUntilPrompt(ctrlZ)
	s.start("('back'); fg", "back")
	s.Type("typed", screen.Enter)
	s.WaitRows("TYPED", "$")
}

func TestAPausedJobKeepsItsFolder(t *testing.T) {
	s := open(t)
	s.start("sh -c 'echo up; read line'; ('x') > made", "up")
	s.TypeUntilPrompt(ctrlZ)
	s.start("mkdir sub; cd sub; ('moved'); fg; cat ../made", "moved")
	s.Type(screen.Enter)
	s.WaitRows("x", "$")
}

func TestAFinishedJobIsAnnouncedOnce(t *testing.T) {
	s := open(t)
	s.Run("sh -c 'exit 3' &")
	s.see(`0\([+f]\): \d+  sh -c 'exit 3'.*`)
	s.until("the announcement", func() bool {
		return strings.Contains(s.Run("").Text(), "sh -c 'exit 3'  [status 3]")
	})
	s.Run("jobs")
	s.WaitRows("$ jobs", "$")
}

func TestABackgroundJobWaitsForTheTerminal(t *testing.T) {
	s := open(t)
	s.Run("sh -c 'echo $$ > pid; read line; echo got $line' &")
	pid := s.pid("pid")
	s.waitState(pid, "T")
	s.Type("fg 0", screen.Enter)
	s.until("the program to have the terminal", func() bool { return s.holder() == pid })
	s.Type("this", screen.Enter)
	s.WaitRows("got this", "$")
}

func TestCtrlCSparesBackgroundJobs(t *testing.T) {
	s := open(t)
	s.Run("gen | select (n: False) &")
	s.start("('up'); (len(str(3 ** 30000000)))", "up")
	s.TypeUntilPrompt(ctrlC)
	s.Run("jobs | (line: line[:4])")
	s.WaitRows("0(+)", "$")
}

func TestKillingAPipelineByItsListedIDSparesTheShell(t *testing.T) {
	s := open(t)
	s.Run("timer 100 | select (n: False) &")
	// The sleep keeps the message from landing on the next prompt.
	s.Run(`jobs | args (| line: sh -c 'kill $0; sleep 0.5' (line.split()[1]) |)`)
	s.WaitText("is the shell itself")
	s.Run("jobs | (line: line[:4])")
	s.WaitRows("0(+)", "$")
}

func TestLeavingEndsAllJobs(t *testing.T) {
	for name, leave := range map[string]func(terminal){
		"Ctrl-D": func(s terminal) { s.Type(ctrlD, ctrlD) },
		"SIGHUP in a command": func(s terminal) {
			s.start("('busy'); sleep 100", "busy")
			_ = s.Process.Signal(syscall.SIGHUP)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.Run(`sh -c 'trap "" HUP TERM; echo $$ > running; exec sleep 100' &`)
			s.start("sh -c 'echo $$ > paused; echo up; exec sleep 100'", "up")
			s.TypeUntilPrompt(ctrlZ)
			running, paused := s.pid("running"), s.pid("paused")
			leave(s)
			s.ExitStatus()
			s.waitState(running, "Z")
			s.waitState(paused, "Z")
		})
	}
}
