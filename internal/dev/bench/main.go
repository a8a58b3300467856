// Bench times marceau beside its peers as whole processes, checks that their
// answers agree, and prints the figures as Markdown. See docs/performance.md.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// bench is one run of the benchmark.
type bench struct {
	marceau, dir string
	only         string
	env          []string // Added to every process's environment.
	repeats      int
	seed         uint64
	failures     []error
	missing      []string // The peers that are not installed.
	standings    []standing
}

func main() {
	var b bench
	flag.StringVar(&b.marceau, "marceau", "bin/marceau", "the binary to measure")
	flag.StringVar(&b.only, "only", "", "run only the workloads whose section or name holds this text")
	flag.IntVar(&b.repeats, "repeats", 3, "how many runs to take the best of")
	flag.Uint64Var(&b.seed, "seed", 1, "the seed of the expressions that are compared with CPython")
	loop := flag.String("loop", "", "run one hand-written Go loop, and print its answer")
	flag.Parse()
	if *loop != "" {
		fmt.Println(goLoops[*loop]())
		return
	}
	if err := b.run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run() (err error) {
	b.marceau, err = filepath.Abs(b.marceau)
	if err != nil {
		return err
	}
	b.dir, err = os.MkdirTemp("", "marceau-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(b.dir)) }()
	b.compare("Computing", computing())
	b.compare("Data", dataWork())
	b.compare("Tables", tableWork())
	b.compare("Tables by name", namedWork())
	b.compare("Text", textWork())
	b.compare("Programs", programWork())
	b.compare("Scripts", scriptWork())
	b.summary()
	b.formats()
	b.database()
	b.waiting()
	b.scaling()
	b.spilling()
	b.oracle()
	return errors.Join(b.failures...)
}

func (b *bench) wants(section, name string) bool { return strings.Contains(section+" "+name, b.only) }

func (b *bench) fail(name string, err error) {
	b.failures = append(b.failures, fmt.Errorf("%s: %w", name, err))
}

// table prints a section's heading, and its table's, before its first row.
type table struct {
	section  string
	headings []string
	started  bool
}

func (t *table) row(cells ...string) {
	if !t.started {
		t.started = true
		fmt.Printf("\n### %s\n\n", t.section)
		t.row(t.headings...)
		fmt.Println(strings.Repeat("|---", len(t.headings)) + "|")
	}
	for _, cell := range cells {
		fmt.Print("| ", strings.ReplaceAll(cell, "|", `\|`), " ")
	}
	fmt.Println("|")
}
