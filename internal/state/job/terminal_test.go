package job_test

import (
	"strings"
	"syscall"
	"testing"

	"marceau/internal/dev/screen"
)

// fullScreen is a program that takes over the terminal, and never tidies up.
const fullScreen = `sh -c 'echo $$ > pid; stty -echo -icanon; printf "\033[?1049hfull\n"; exec sleep 100'`

func TestTheTerminalIsRepairedAfterAKill(t *testing.T) {
	s := open(t)
	s.start(fullScreen, "full")
	_ = syscall.Kill(s.pid("pid"), syscall.SIGKILL)
	s.checkSane()
}

func TestModesThatAProgramLeavesAreUndone(t *testing.T) {
	s := open(t)
	s.Run("stty raw -echo")
	s.checkSane()
}

func TestAPausedProgramGetsItsModesBack(t *testing.T) {
	s := open(t)
	s.start(`sh -c 'stty -echo; echo up; read line; stty -a | grep -ow -- -echo'`, "up")
	s.TypeUntilPrompt(ctrlZ)
	s.checkSane()
	s.start("('back'); fg", "back")
	s.Type(screen.Enter)
	s.WaitRows("-echo", "$")
}

func TestAPagerAtTheEndOfAPipeline(t *testing.T) {
	need(t, "less")
	for _, source := range []string{"gen | (n: f'row {n}')", "seq -f 'row %.0f' 0 1000000"} {
		t.Run(source, func(t *testing.T) {
			s := open(t)
			s.start(source+" | less", "row 22")
			s.Type(" ")
			s.WaitRow("row 45")
			s.waitReading()
			s.TypeUntilPrompt(ctrlZ)
			s.start("fg", "row 45")
			s.TypeUntilPrompt("q")
			s.checkSane()
		})
	}
}

func TestCtrlCInAPagerEndsOnlyItsSource(t *testing.T) {
	need(t, "less")
	s := open(t)
	s.start("sh -c 'echo $$ > pid; seq 100; exec sleep 100' | less", "23")
	s.waitReading()
	s.Type(ctrlC)
	s.waitState(s.pid("pid"), "Z")
	s.Type(" ")
	s.WaitRow("46")
	s.TypeUntilPrompt("q")
}

func TestAnEarlyStopSparesAProgramThatSharesTheTerminal(t *testing.T) {
	s := open(t)
	s.Run(`sh -c 'sleep 100 & echo $! > pid; echo one; wait' | head 1 | sh -c 'cat; sleep 0.1; echo spared'`)
	s.WaitRows("one", "spared", "$")
	s.waitState(s.pid("pid"), "Z")
}

func TestTheShellReadsKeysWhileAProgramPrints(t *testing.T) {
	s := open(t)
	s.start("('up'); read | (s: s.upper()) | cat", "up")
	s.Type("one", screen.Enter)
	s.WaitRow("ONE")
	s.Type("two", screen.Enter, ctrlD)
	s.WaitRows("TWO", "$")
}

func TestAnEditor(t *testing.T) {
	need(t, "vim")
	s := open(t)
	s.start("vim -u NONE -n note", "~")
	s.Type("ifirst")
	s.WaitRow("first")
	s.Type(ctrlC)
	s.Wait("insert mode to end", func(v screen.View) bool { return v.Column == 4 })
	s.TypeUntilPrompt(ctrlZ)
	s.start("fg; cat note", "first")
	s.Type("A second", screen.Escape, ":wq", screen.Enter)
	s.WaitRows("first second", "$")
	s.checkSane()
}

func TestAProgramInTheMiddleCanAskForAPassword(t *testing.T) {
	s := open(t)
	s.start(`('secret') | sh -c 'exec 3< /dev/tty; stty -echo <&3; echo password: >&2; read word <&3; sed s/$/$word/' | (s: s.upper())`, "password:")
	s.Type("-word", screen.Enter)
	s.WaitRows("password:", "SECRET-WORD", "$")
}

func TestProgramsAskForTheTerminalEvenIfWeWereToldNotTo(t *testing.T) {
	s := open(t)
	s.box.WriteFile("ask", "(1) | sh -c 'echo up >&2; read word < /dev/tty; echo got $word' | (s: s)")
	s.start(`sh -c 'trap "" TTIN TTOU; exec marceau ask'`, "up")
	s.Type("this", screen.Enter)
	s.WaitRows("got this", "$")
}

func TestAScriptsProgramsReadTheTerminal(t *testing.T) {
	s := open(t, "-c", `sh -c 'echo first; read a; echo got $a'; gen 1 | args (| n: sed '1s/^/then /; 1q' |)`)
	s.WaitRow("first")
	s.Type("one", screen.Enter)
	s.WaitRow("got one")
	s.Type("two", screen.Enter)
	s.WaitRow("then two")
	if status := s.ExitStatus(); status != 0 {
		t.Errorf("status %d", status)
	}
}

func TestCtrlCEndsAScript(t *testing.T) {
	for _, before := range []string{"", "(1) | "} {
		t.Run(before+"program", func(t *testing.T) {
			s := open(t, "-c", before+`sh -c 'echo $$ > pid; exec sleep 100'; ('rest')`)
			pid := s.pid("pid")
			s.Type(ctrlC)
			if status := s.ExitStatus(); status != 130 || s.View().HasRow("rest") {
				t.Errorf("status %d\n%v", status, s.View())
			}
			s.waitState(pid, "Z")
		})
	}
}

func TestCtrlCEndsAWalkOverAValue(t *testing.T) {
	s := open(t)
	s.Run("twice = (: lambda: reduce(lambda v, _: {'a': v, 'b': v}, range(80), 0))")
	s.start("('up'); (twice() == twice())", "up")
	s.TypeUntilPrompt(ctrlC)
	s.Run("('alive')")
	s.WaitRow("alive")
}

func TestCtrlCEndsTheLoopThatCallsAScript(t *testing.T) {
	need(t, "bash")
	for _, work := range []string{`sh -c "echo up; exec sleep 100"`, `("up"); timer 100 | select (_: False)`} {
		t.Run(work, func(t *testing.T) {
			s := open(t)
			s.box.WriteFile("loop.sh", "for i in 1 2; do marceau -c '"+work+"'; echo went on; done\n")
			s.start("^bash loop.sh", "up")
			s.TypeUntilPrompt(ctrlC)
			if strings.Contains(s.View().Text(), "went on") {
				t.Errorf("the loop went on:\n%v", s.View())
			}
		})
	}
}

func TestAUnixCountIsUnixOnlyWhereItIsTyped(t *testing.T) {
	s := open(t)
	s.Run("seq 5 6 | head -1")
	s.WaitRows("5", "$")
	s.Run("rest = (| seq 7 8 | head -1 |)")
	s.Run("rest")
	s.WaitRow("8")
}

func TestCtrlZPausesAScriptWithItsProgram(t *testing.T) {
	s := open(t)
	s.start(`marceau -c "sh -c 'echo up; read line; echo got \$line'; ('rest')"`, "up")
	s.TypeUntilPrompt(ctrlZ)
	s.see(`0\(-\): .*`)
	s.start("('back'); fg", "back")
	s.Type("this", screen.Enter)
	s.WaitRows("got this", "rest", "$")
}
