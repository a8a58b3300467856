package main

import (
	"fmt"
	"os"
	"slices"
)

// cpython is the system's own, not whichever is first on the PATH.
const cpython = "/usr/bin/python3"

const pythonPreamble = "from functools import reduce\nfrom itertools import *\nfrom math import *\n"

// pythons runs statements under PyPy and CPython, inside a function, where both are quickest.
func pythons(statements ...string) []peer {
	program := pythonPreamble + "def main():\n"
	for _, statement := range statements {
		program += "    " + statement + "\n"
	}
	program += "main()\n"
	return []peer{{"PyPy", []string{"pypy3", "-c", program}}, {"CPython", []string{cpython, "-c", program}}}
}

func awk(program string, files ...string) peer {
	return peer{"gawk", append([]string{"gawk", program}, files...)}
}

// handWritten is the peer that shows a limit, and is no rival.
const handWritten = "Go"

func goLoop(name string) peer {
	self, _ := os.Executable()
	return peer{handWritten, []string{self, "-loop", name}}
}

// counting is a workload that counts the rows for which a test holds. Python runs
// the same expression in a plain loop. Globals are names and their values, in turn.
func counting(name, params, rows, test string, globals ...string) workload {
	script, statements := "import math *\n", []string{}
	for pair := range slices.Chunk(globals, 2) {
		script += fmt.Sprintf("%s = (lambda: %s)\n", pair[0], pair[1])
		statements = append(statements, pair[0]+" = "+pair[1])
	}
	script += fmt.Sprintf("(%s) | expand | select (%s: %s) | red count", rows, params, test)
	if params[0] == '*' {
		params = params[1:]
	}
	statements = append(statements, "found = 0", fmt.Sprintf("for %s in %s:", params, rows),
		fmt.Sprintf("    if %s: found += 1", test), "print(found)")
	return workload{name: name, script: script, peers: pythons(statements...)}
}

func (w workload) and(more ...peer) workload {
	w.peers = append(w.peers, more...)
	return w
}

// noDiagonals tests a board of n queens by folding lists of comparisons, one list for each distance.
func noDiagonals(n int) string {
	return fmt.Sprintf(
		"reduce(both, [reduce(both, [abs(c[i] - c[i + d]) != d for i in range(%d - d)]) for d in range(1, %[1]d)])", n)
}

func computing() []workload {
	const both = "lambda acc, x: x if acc is None else (acc and x)"
	const rare = "(a * a + b * b) % 97 == 1"
	nested := pythons("print(sum(1 for a in range(4000) for b in range(a) if " + rare + "))")
	return []workload{
		counting("8 queens, brute force", "*c", "product(range(8), repeat=8)",
			"len(set(c)) == len(c) and "+noDiagonals(8), "both", both).and(goLoop("brute force")),
		counting("9 queens, permutations", "*c", "permutations(range(9))", noDiagonals(9), "both",
			both).and(goLoop("permutations")),
		{
			name:   "Ten million through select, map and red",
			script: "gen 10000000 | select (x: x % 3 == 0) | (x: x * x % 1000) | red +",
			peers: append(pythons("print(sum(x * x % 1000 for x in range(10000000) if x % 3 == 0))"),
				awk("BEGIN { for (x = 0; x < 10000000; x++) if (x % 3 == 0) s += x * x % 1000; print s }"),
				goLoop("squares")),
		},
		counting("Primes by trial division", "n", "range(2, 500000)", "all(n % d for d in range(2, isqrt(n) + 1))").
			and(goLoop("primes")),
		counting("Pythagorean triples", "a, b, c", "combinations(range(1, 400), 3)", "a * a + b * b == c * c"),
		counting("Points in a sphere (floats)", "x, y, z", "product(range(200), repeat=3)",
			"sqrt((x / 200) ** 2 + (y / 200) ** 2 + (z / 200) ** 2) < 1.0"),
		counting("Mandelbrot (float pairs)", "i, j", "product(range(400), repeat=2)",
			"abs(reduce(lambda z, _: (z[0] * z[0] - z[1] * z[1] + i / 160 - 2, 2 * z[0] * z[1] + j / 200 - 1) "+
				"if abs(z[0]) < 2 else z, range(40), (0.0, 0.0))[0]) < 2"),
		counting("Long Collatz chains (recursion)", "n", "range(1, 100000)", "steps(n) > 150",
			"steps", "lambda n: 0 if n == 1 else 1 + steps(n // 2 if n % 2 == 0 else 3 * n + 1)"),
		counting("Magic squares (tuples)", "*p", "permutations(range(1, 11))",
			"sum(p[0:3]) == sum(p[3:6]) == sum(p[6:9]) == sum(p[0:9:3]) == p[0] + p[4] + p[8]"),
		counting("Short tours (a table)", "*p", "permutations(range(10))",
			"sum(far[a][b] for a, b in zip(p, p[1:])) < 150",
			"far", "[[(i * 37 + j * 91) % 53 for j in range(10)] for i in range(10)]"),
		counting("Knapsacks (a filtered sum)", "*taken", "product((False, True), repeat=21)",
			"sum(w for w, t in zip(weights, taken) if t) <= 50", "weights", "[i % 7 + 1 for i in range(21)]"),
		counting("A 64-bit hash", "n", "range(3000000)",
			"(n * 6364136223846793005 + 1442695040888963407) % 2 ** 64 % 10 == 3"),
		counting("Fibonacci (recursion)", "n", "range(25, 33)", "fib(n) % 2", "fib",
			"lambda n: n if n < 2 else fib(n - 1) + fib(n - 2)"),
		counting("Digit sums (strings)", "n", "range(2000000)", "sum(int(d) for d in str(n)) % 10 == 7"),
		counting("Palindromes (strings)", "n", "range(5000000)", "str(n) == str(n)[::-1]"),
		counting("Words from letters (strings)", "*w", "product('abcdeilnrst', repeat=6)",
			"''.join(w).upper().endswith('ED') or 'tea' in ''.join(w).replace('i', 'e')"),
		{
			name:   "One long expression",
			script: "(sum(i * j % 7 for i in range(5000) for j in range(i)))",
			peers:  pythons("print(sum(i * j % 7 for i in range(5000) for j in range(i)))"),
		},
		{name: "Nested loops, by expand 1", script: "gen 4000 | (a: (a, range(a))) | expand 1 | select (a, b: " +
			rare + ") | red count", peers: nested},
		{
			name: "Nested loops, by a generator",
			script: "((a, b) for a in range(4000) for b in range(a)) | expand | select (a, b: " + rare +
				") | red count", peers: nested,
		},
		{name: "Nested loops, by args",
			script: "gen 3999 1 | args (| a: gen (a) | select (b: " + rare + ") |) | red count", peers: nested},
		{
			name:   "red with a function",
			script: "gen 5000000 | red (h, x: ((h or 0) * 31 + x) % 1000003)",
			peers:  pythons("print(reduce(lambda h, x: ((h or 0) * 31 + x) % 1000003, range(5000000), None))"),
		},
	}
}
