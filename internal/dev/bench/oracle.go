package main

import (
	"bytes"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"marceau/internal/dev/exprgen"
)

// evaluator prints the repr of each line of its input, or the exception's name.
const evaluator = `
import sys, warnings
sys.set_int_max_str_digits(0)
warnings.simplefilter('ignore')
for line in sys.stdin:
    try:
        print('=', repr(eval(line)))
    except Exception as error:
        print('=', type(error).__name__)
`

// oracle compares generated expressions with CPython.
func (b *bench) oracle() {
	const section, count = "Agreement with CPython", 20_000
	if !b.wants(section, "") {
		return
	}
	var python, script, input strings.Builder
	for _, module := range exprgen.Modules {
		fmt.Fprintln(&python, "import", module)
		fmt.Fprintln(&script, "import", module)
	}
	for _, global := range exprgen.Globals {
		fmt.Fprintf(&python, "%s = %s\n", global[0], global[1])
		fmt.Fprintf(&script, "%s = (lambda: %s)\n", global[0], global[1])
	}
	g, expressions := exprgen.New(b.seed), make([]string, count)
	for i := range expressions {
		expressions[i] = g.Expression(exprgen.Pick(g, exprgen.Types...), 3)
		fmt.Fprintln(&input, expressions[i])
		fmt.Fprintf(&script, "('= ' + repr(%s))\n", expressions[i])
	}
	want := answers(exec.Command(cpython, "-c", python.String()+evaluator), input.String())
	got := answers(exec.Command(b.marceau), script.String())
	if len(want) != count || len(got) != count {
		b.fail(section, fmt.Errorf("CPython gave %d answers and marceau %d", len(want), len(got)))
		return
	}
	var differences []error
	for i, expression := range expressions {
		if want[i] != got[i] {
			differences = append(differences,
				fmt.Errorf("%s\n  CPython: %s\n  marceau: %s", expression, want[i], got[i]))
		}
	}
	t := table{section: section, headings: []string{"Generated expressions", "Same value or exception"}}
	t.row(fmt.Sprint(count), fmt.Sprint(count-len(differences)))
	if differences != nil {
		b.fail(section, errors.Join(differences[:min(len(differences), 20)]...))
	}
}

// answers gives each value that a process prints, or the name in each error.
func answers(process *exec.Cmd, input string) []string {
	var output bytes.Buffer
	process.Stdin = strings.NewReader(input)
	process.Stdout = &output
	process.Stderr = &output
	_ = process.Run() // Expressions that raise make it fail; a crash shows as missing answers.
	var found []string
	for _, match := range regexp.MustCompile(
		`(?m)^(?:= (.*)|<stdin>:\S+ map: (\w+))`).FindAllStringSubmatch(output.String(), -1) {
		found = append(found, match[1]+match[2])
	}
	return found
}
