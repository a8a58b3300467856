package remote_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
	"marceau/internal/dev/workers"
)

// The tests that need no signal or terminal are in testdata/clusters.cases.

func TestMain(m *testing.M) { e2e.Main(m) }

const define = "lab = (cluster(hosts=['a', 'b'], launcher=['env']))\n"

func TestHeadStopsWorkers(t *testing.T) { workers.CheckHead(t, e2e.New(t), define) }

func TestInterruptStopsWorkers(t *testing.T) { workers.CheckInterrupt(t, e2e.New(t), define) }

func TestWorkersEndWithAKilledShell(t *testing.T) {
	workers.CheckSignal(t, e2e.New(t), define, os.Kill)
}

func TestSplitHoldsNoRowBack(t *testing.T) {
	shell := e2e.New(t).Command("-c", define+"cat | remote --split lab (| map (s: s.upper()) |)")
	stdin, _ := shell.StdinPipe()
	stdout, _ := shell.StdoutPipe()
	if err := shell.Start(); err != nil {
		t.Fatal(err)
	}
	// Each is sent only when the one before has come back.
	for _, line := range strings.SplitAfter("a\nb\nc\nd\ne\nf\n", "\n") {
		answer := make([]byte, len(line))
		_, _ = io.WriteString(stdin, line)
		if _, err := io.ReadFull(stdout, answer); string(answer) != strings.ToUpper(line) {
			t.Fatalf("%q came back as %q: %v", line, answer, err)
		}
	}
	_ = stdin.Close()
	if err := shell.Wait(); err != nil {
		t.Error(err)
	}
}

func TestTerminal(t *testing.T) {
	s := screen.Start(t, e2e.New(t))
	s.WaitPrompt()
	s.Run(strings.TrimSpace(define))
	s.Run(`@lab (| (print(chr(27) + '[5mprinted')) |)`)
	s.WaitRow(`\x1b[5mprinted`)
	s.Run(`@lab (| (chr(27) + '[5mlabelled') |)`)
	s.Run(`gen 1 | remote --split lab (| map (n: chr(27) + '[5mrow') |)`)
	s.WaitRow(`\x1b[5mrow`)
	if strings.Contains(s.Received(), "\x1b[5m") {
		t.Error("a worker's control characters reached the terminal")
	}
	s.Type("gen | remote --split lab (| select (x: x == 0) | map (x: 'busy'.upper()) |)\r")
	s.WaitRow("BUSY")
	s.TypeUntilPrompt(screen.Ctrl('c'))
}
