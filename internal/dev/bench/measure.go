package main

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// result is what one run of a process took and gave.
type result struct {
	elapsed  time.Duration
	memoryMB int64
	answer   string // A digest of the output.
}

// once runs a command in the data folder, with its output going to a file.
func (b *bench) once(command ...string) (result, error) {
	output, err := os.CreateTemp(b.dir, "output")
	if err != nil {
		return result{}, err
	}
	defer func() { _, _ = output.Close(), os.Remove(output.Name()) }()
	var complaints bytes.Buffer
	process := exec.Command(command[0], command[1:]...)
	process.Dir = b.dir
	process.Stdout = output
	process.Stderr = &complaints
	process.Env = append(append(os.Environ(), "LC_ALL=C"), b.env...)
	start := time.Now()
	if err := process.Run(); err != nil {
		return result{}, fmt.Errorf("%s: %w: %s", command[0], err, &complaints)
	}
	r := result{elapsed: time.Since(start), memoryMB: process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10}
	if runtime.GOOS == "darwin" {
		r.memoryMB >>= 10
	}
	digest := sha256.New()
	_, err = io.Copy(digest, io.NewSectionReader(output, 0, 1<<62))
	r.answer = string(digest.Sum(nil))
	return r, err
}

// slowRun is the time after which one run is taken as enough.
const slowRun = 3 * time.Second

func (b *bench) best(command ...string) (best result, err error) {
	for i := 0; i < b.repeats && best.elapsed < slowRun; i++ {
		r, err := b.once(command...)
		if err != nil {
			return r, err
		}
		if i == 0 || r.elapsed < best.elapsed {
			best = r
		}
	}
	return best, nil
}

// workload is one job, written for marceau and for each of its peers.
type workload struct {
	name, script string
	// prepare, if set, makes the input.
	prepare func(dir string) error
	peers   []peer
}

type peer struct {
	name    string
	command []string
}

// compare prints a table of times. A peer's ratio is its time over marceau's.
func (b *bench) compare(section string, workloads []workload) {
	t := table{section: section, headings: []string{"Work", "marceau", "Memory", "Peers (their time over marceau's)"}}
	for _, w := range workloads {
		if !b.wants(section, w.name) {
			continue
		}
		if cells, err := b.measure(section, w); err != nil {
			b.fail(w.name, err)
		} else {
			t.row(cells...)
		}
	}
}

func (b *bench) measure(section string, w workload) ([]string, error) {
	if w.prepare != nil {
		if err := w.prepare(b.dir); err != nil {
			return nil, err
		}
	}
	ours, err := b.best(b.marceau, "-c", w.script)
	if err != nil {
		return nil, err
	}
	var cells []string
	var ratios []float64
	for _, p := range w.peers {
		if _, err := exec.LookPath(p.command[0]); err != nil {
			b.adviseInstalling(p)
			cells = append(cells, p.name+" not installed")
			continue
		}
		theirs, err := b.best(p.command...)
		if err != nil {
			return nil, err
		}
		if theirs.answer != ours.answer {
			return nil, fmt.Errorf("%s gives another answer", p.name)
		}
		ratio := theirs.elapsed.Seconds() / ours.elapsed.Seconds()
		cells = append(cells, fmt.Sprintf("%s %s (%.1f×)", p.name, seconds(theirs.elapsed), ratio))
		if p.name != handWritten {
			ratios = append(ratios, ratio)
		}
	}
	if len(ratios) > 0 {
		b.standings = append(b.standings, standing{section, w.name, slices.Min(ratios)})
	}
	return []string{w.name, seconds(ours.elapsed), fmt.Sprint(ours.memoryMB, " MB"), strings.Join(cells, ", ")}, nil
}

// installCommands say how to get the peers that a system lacks.
var installCommands = map[string]string{
	"duckdb": `micromamba create -y -p ~/duckdb -c conda-forge duckdb-cli && export PATH="$HOME/duckdb/bin:$PATH"`,
	"pypy3":  "sudo apt-get install pypy3",
	cpython:  "sudo apt-get install python3",
	"gawk":   "sudo apt-get install gawk",
	"mlr":    "sudo apt-get install miller",
	"jq":     "sudo apt-get install jq",
}

// adviseInstalling says, once, how to get a peer.
func (b *bench) adviseInstalling(p peer) {
	if command := installCommands[p.command[0]]; command != "" && !slices.Contains(b.missing, p.name) {
		b.missing = append(b.missing, p.name)
		fmt.Fprintf(os.Stderr, "bench: %s is not installed, so it is left out. To get it: %s\n", p.name, command)
	}
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.2f s", d.Seconds()) }
