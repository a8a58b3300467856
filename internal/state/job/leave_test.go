package job_test

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"marceau/internal/dev/screen"
)

const leavingWarning = "Leaving would end these jobs. Use fg or disown, or leave again to end them."

func TestLeavingWithJobsWarnsFirst(t *testing.T) {
	for name, leave := range map[string]string{"Ctrl-D": ctrlD, "exit": "exit\r", "exec": "exec true\r"} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.start("sh -c 'echo $$ > paused; echo up; exec sleep 100'", "up")
			s.TypeUntilPrompt(ctrlZ)
			for range 2 { // After another command, it warns again.
				s.Run("(1)")
				s.TypeUntilPrompt(leave)
				s.WaitRows(leavingWarning, "$")
			}
			s.waitState(s.pid("paused"), "T")
			s.Type(leave)
			s.ExitStatus()
			s.waitState(s.pid("paused"), "Z")
		})
	}
}

// survivor prints "late" once a line comes through the named pipe.
const survivor = `sh -c 'exec < gate; echo $$ > pid; read line; echo late'`

func TestProgramsThatLiveOn(t *testing.T) {
	for name, start := range map[string]func(terminal){
		"disown": func(s terminal) {
			s.Run(survivor + " > log & disown")
			s.Type(ctrlD)
		},
		"disown after Ctrl-Z": func(s terminal) {
			s.Type(survivor+" > log", screen.Enter)
			s.pid("pid")
			s.TypeUntilPrompt(ctrlZ)
			s.Run("disown 0")
			s.Type(ctrlD)
		},
		"nohup": func(s terminal) {
			s.Run("nohup " + survivor + " > log 2> /dev/null &")
			s.pid("pid")
			s.Type(ctrlD)
		},
		"nohup in the foreground, at a hangup": func(s terminal) {
			s.Type("nohup "+survivor+" > log 2> /dev/null", screen.Enter)
			s.pid("pid")
			_ = s.Process.Signal(syscall.SIGHUP)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.box.WriteFile("log", "old\n")
			s.Run("mkfifo gate")
			gate, err := os.OpenFile(filepath.Join(s.box.Dir, "gate"), os.O_RDWR, 0)
			if err != nil {
				t.Fatal(err)
			}
			defer gate.Close()
			start(s)
			s.pid("pid")
			s.ExitStatus()
			_, _ = gate.WriteString("\n")
			s.until("the program's last output", func() bool {
				text, _ := os.ReadFile(filepath.Join(s.box.Dir, "log"))
				return string(text) == "late\n"
			})
		})
	}
}
