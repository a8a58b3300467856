package main

import (
	"fmt"
	"slices"
)

// program is a workload whose expressions are the same in both languages. Globals are
// names and their values, in turn.
func program(name, result string, globals ...string) workload {
	script := "import math *; import heapq; import random; import functools cache\n" +
		"import collections Counter; import collections deque\n"
	statements := []string{"import heapq, random; from functools import cache; from collections import Counter, deque"}
	for pair := range slices.Chunk(globals, 2) {
		script += fmt.Sprintf("%s = (lambda: %s)\n", pair[0], pair[1])
		statements = append(statements, pair[0]+" = "+pair[1])
	}
	statements = append(statements, "print("+result+")")
	return workload{name: name, script: script + "(" + result + ")", peers: pythons(statements...)}
}

func programWork() []workload {
	return []workload{
		program("Divisor sums (a list changed in place)", "sum(total > n for n, total in enumerate(sums))",
			"sums", "[0] * 400000",
			"_", "any(sums.__setitem__(m, sums[m] + d) for d in range(1, 200000) for m in range(2 * d, 400000, d))"),
		program("Edit distance (rows of a table)", "reduce(row, enumerate(a, 1), list(range(len(b) + 1)))[-1]",
			"a", "'kitten sitting ' * 100", "b", "'smitten knitting ' * 90",
			"row", "lambda above, step: [left := step[0]] + [left := min(left + 1, up + 1, corner + (c != step[1]))"+
				" for c, corner, up in zip(b, above, above[1:])]"),
		program("Partitions (a cache with two arguments)", "sum(ways(n, n) for n in range(900)) % 1000003",
			"ways", "cache(lambda n, most: 1 if n == 0 else 0 if most == 0 else ways(n, n) if most > n else"+
				" (ways(n, most - 1) + ways(n - most, most)) % 1000003)",
			"_", "[ways(n, most) for n in range(900) for most in range(n + 1)]"),
		program("A flood fill (a set of tuples, and a queue)", "len(seen)",
			"seen", "{(0, 0)}", "queue", "deque(seen)",
			"_", "any(seen.add(p) or queue.append(p)"+
				" for x, y in iter(lambda: queue.popleft() if queue else None, None)"+
				" for p in ((x + 1, y), (x, y + 1), (x - 1, y), (x, y - 1))"+
				" if p not in seen and p[0] * p[0] + p[1] * p[1] < 120000 and (p[0] * 3 + p[1] * 5) % 17 != 1)"),
		program("Jobs on 500 machines (a heap)", "max(free)[0]",
			"free", "[(0, m) for m in range(500)]",
			"_", "any(heapq.heappush(free, (at + job * job % 97, m))"+
				" for job in range(500000) for at, m in [heapq.heappop(free)])"),
		program("Dice (random, and a Counter)", "rolls.most_common(1)[0][1]",
			"_", "random.seed(7)",
			"rolls", "Counter(random.randint(1, 6) + random.randint(1, 6) for _ in range(1000000))"),
		program("A scan by index (text that is not ASCII)",
			"sum(s[i] == s[i + 3] or s[i:i + 2] == 'né' for i in range(len(s) - 3))",
			"s", "'un été à Besançon, né là; ' * 80000"),
		{
			name: "Random points, a row each",
			script: "import random; _ = (random.seed(7)); gen 2000000 | (_: random.gauss(0, 1)) | select (x: x > 1)" +
				" | red count",
			peers: pythons("import random; random.seed(7)",
				"print(sum(1 for _ in range(2000000) if random.gauss(0, 1) > 1))"),
		},
		{
			name: "A set changed by each row",
			script: "seen = (set()); gen 2000000 | (n: n * n % 99991) | select (k: k in seen or seen.add(k))" +
				" | red count",
			peers: pythons("seen = set()",
				"print(sum(1 for n in range(2000000) if (k := n * n % 99991) in seen or seen.add(k)))"),
		},
		{
			name:   "A head in mid-stream",
			script: "gen | select (n: n % 5 != 2) | head 8000000 | (n: n * 7 % 13) | red +",
			peers:  pythons("print(sum(n * 7 % 13 for n in islice((n for n in count() if n % 5 != 2), 8000000)))"),
		},
	}
}
