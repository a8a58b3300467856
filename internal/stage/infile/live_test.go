package infile_test

import (
	"bufio"
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"marceau/internal/dev/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// running is a marceau whose output is read a line at a time. A row that is held
// back hangs the test until the sandbox's time limit.
type running struct {
	*exec.Cmd
	t      *testing.T
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr strings.Builder
}

func start(t *testing.T, sandbox *e2e.Sandbox, command string) *running {
	t.Helper()
	r := &running{Cmd: sandbox.Command("-c", command), t: t}
	r.Stderr = &r.stderr
	stdout, err := r.StdoutPipe()
	r.check(err)
	r.stdout = bufio.NewReader(stdout)
	r.stdin, err = r.StdinPipe()
	r.check(err)
	r.check(r.Start())
	return r
}

func (r *running) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *running) send(to io.Writer, text string) {
	r.t.Helper()
	_, err := io.WriteString(to, text)
	r.check(err)
}

func (r *running) expect(lines ...string) {
	r.t.Helper()
	for _, want := range lines {
		if got, err := r.stdout.ReadString('\n'); got != want+"\n" {
			r.t.Fatalf("got %q (%v), want %q", got, err, want)
		}
	}
}

func (r *running) interrupt() {
	r.t.Helper()
	r.check(r.Process.Signal(os.Interrupt))
	if err := r.Wait(); err == nil {
		r.t.Error("an interrupted run succeeded")
	}
	e2e.CheckNoCrash(r.t, r.stderr.String())
}

func TestEachRowPassesAtOnce(t *testing.T) {
	for _, test := range []struct {
		command  string
		exchange []string // What is sent and what must come back, by turns.
	}{
		{"read", []string{"a\n", "a", "b\r", "b", "\nc\n", "c"}},
		{"read -c", []string{"a;b\n", "('a', 'b')", "\"c\nd\";e\n", `('c\nd', 'e')`}},
		{"read -ch | (r: int(r.n) * 2)", []string{"Title\n\nk;n\nx;1\n", "2", "y;2\n", "4"}},
		{"read -ch | (r: r.n)", []string{"n\n1\n", "1", "2\n", "2"}},
		{"read --jsonl | write --jsonl", []string{"1\n", "1", "{}\n", "{}"}},
		{"read --json", []string{"{}\n", "{}", "2\n", "2"}},
	} {
		t.Run(test.command, func(t *testing.T) {
			r := start(t, e2e.New(t), test.command)
			for i := 0; i < len(test.exchange); i += 2 {
				r.send(r.stdin, test.exchange[i])
				r.expect(test.exchange[i+1])
			}
			r.check(r.stdin.Close())
			r.check(r.Wait())
		})
	}
}

func TestCompressedPipe(t *testing.T) {
	r := start(t, e2e.New(t), "read | head 2")
	packer := gzip.NewWriter(r.stdin)
	for _, line := range []string{"one", "two"} {
		r.send(packer, line+"\n")
		r.check(packer.Flush())
		r.expect(line)
	}
	r.check(r.Wait())
}

func TestFollow(t *testing.T) {
	sandbox := e2e.New(t)
	first := sandbox.WriteFile("a.csv", "n,k\n1,a\n2")
	sandbox.WriteFile("b.csv", "k,n\nb,3\n")
	r := start(t, sandbox, "read -ch --follow a.csv b.csv | (r: r.k + r.n)")
	r.expect("a1", "b3")

	log, err := os.OpenFile(first, os.O_WRONLY|os.O_APPEND, 0)
	r.check(err)
	r.send(log, "0,a\n")
	r.check(log.Close())
	r.expect("a20")

	r.check(os.Rename(first, first+".1"))
	sandbox.WriteFile("a.csv", "k;n\nrotated;4\n")
	r.expect("rotated4")

	sandbox.WriteFile("a.csv", "k,n\ncut,5\n")
	r.expect("cut5")
	r.interrupt()
}

func TestInterruptLeavesTheOldFile(t *testing.T) {
	sandbox := e2e.New(t)
	path := sandbox.WriteFile("keep", "precious\n")
	r := start(t, sandbox, "read | write keep | map (s: s)")
	r.send(r.stdin, "new\n")
	r.expect("new")
	r.interrupt()

	drafts, err := filepath.Glob(path + ".partial-*")
	if err != nil || len(drafts) != 1 || !strings.Contains(r.stderr.String(), drafts[0]) {
		t.Fatalf("the drafts are %q (%v), and the message is %q", drafts, err, r.stderr.String())
	}
	for path, want := range map[string]string{path: "precious\n", drafts[0]: "new\n"} {
		if got, err := os.ReadFile(path); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
		}
	}
}

func TestNoRoomLeavesTheOldFile(t *testing.T) {
	sandbox := e2e.New(t)
	sandbox.WriteFile("keep", "precious\n")
	got := sandbox.Run("", "-c", `sh -c 'ulimit -f 1; marceau -c "gen 2000 > keep"'; read keep`)
	if got.Stdout != "precious\n" || !strings.Contains(got.Stderr, "cannot write keep: file too large") {
		t.Errorf("got %+v", got)
	}
}
