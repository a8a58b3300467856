package job_test

import "testing"

func TestCtrlCEndsAnyLoop(t *testing.T) {
	for name, loop := range map[string]string{
		"assigning":   "while (True) (| n = (1) |)",
		"programs":    "while (True) (| sleep 1 || true |)",
		"trying":      "repeat 1000000000 (| try (| sleep 1 |) (| e: n = (1) |) |)",
		"retrying":    "retry 1000000000 (| sleep 1 && false |)",
		"capturing":   "n = $(while (True) (| n = (1) |))",
		"in a test":   "while (| sleep 1 |) (| n = (1) |)",
		"when called": "(len((| while (True) (| n = (1) |) |)()))",
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.Run("p = (| defer (| echo tidied |); ('up'); " + loop + " |)")
			s.start("p; ('never')", "up")
			s.TypeUntilPrompt(ctrlC)
			s.see(`(\^C)?tidied`)
			if s.View().HasRow("never") {
				t.Errorf("the entry went on\n%v", s.View())
			}
		})
	}
}

func TestCtrlZPausesALoop(t *testing.T) {
	s := open(t)
	s.Run("n = (0); wanted = (True)")
	s.start("('up'); while (wanted) (| n = (n + 1) |); ('ended')", "up")
	s.TypeUntilPrompt(ctrlZ)
	s.Run("before = (n); sleep 0.05; (before == n)")
	s.WaitRows("True", "$")
	s.Run("wanted = (False); fg 0")
	s.WaitRows("ended", "$")
}

func TestCtrlCEndsADeferredBlock(t *testing.T) {
	s := open(t)
	s.Run("p = (| defer (| ('next') |); defer (| ('up'); while (True) (| n = (1) |) |) |)")
	s.start("p", "up")
	s.TypeUntilPrompt(ctrlC)
	s.see(`(\^C)?next`)
}

func TestAProgramInABlockHasTheTerminal(t *testing.T) {
	s := open(t)
	s.Run(`p = (| n = (1); if (n) (| sh -c 'test -t 0 && test -t 1 && echo both' |) |)`)
	s.Run("p")
	s.WaitRows("both", "$")
}

func TestFailEndsOnlyTheEntry(t *testing.T) {
	s := open(t)
	s.Run("fail 'no disk'; ('never')")
	s.Run("(status())")
	s.WaitRows("1", "$")
	if s.View().HasRow("never") {
		t.Errorf("the entry went on\n%v", s.View())
	}
}
