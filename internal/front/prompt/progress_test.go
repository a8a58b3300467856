package prompt_test

import (
	"regexp"
	"strings"
	"testing"

	"marceau/internal/dev/screen"
)

// waitsForAFile is a stage that is silent until the file "go" exists.
const waitsForAFile = "select (x: time.sleep(0.01) or File('go').exists()) | head 1 | (x: 'done')"

func TestProgressLineComesAndGoes(t *testing.T) {
	box := sandbox(t)
	s := open(t, box)
	s.Run("import time")
	s.Type("gen 99999 |\r", waitsForAFile, screen.Enter)
	line := regexp.MustCompile(`^\d+ rows  [\d.]+ rows/s  \[-{20}\] 0%  \d+s$`)
	s.Wait("progress", func(v screen.View) bool { return line.MatchString(v.CursorRow()) })
	box.WriteFile("go", "")
	s.WaitRows("> "+waitsForAFile, "done", "$")
}

func TestProgressOfAScriptKeepsAnUnfinishedRow(t *testing.T) {
	box := sandbox(t)
	s := screen.Start(t, box, "-c", "import time; printf abc; gen | "+waitsForAFile)
	s.WaitText("rows/s")
	box.WriteFile("go", "")
	s.WaitRows("abc", "done", "")
}

func TestNoProgressOverAProgram(t *testing.T) {
	s := open(t, sandbox(t))
	s.Run("gen 5 | sh -c 'sleep 1.5; cat'")
	if strings.Contains(s.Received(), "rows/s") {
		t.Errorf("the terminal was sent %q", s.Received())
	}
}
