package main

import (
	"math/rand/v2"
	"strings"
)

// prose has words of made-up syllables, some of them not ASCII, and the short ones commonest.
var prose = lines("prose.txt", "", 300_000, func(_ int, r *rand.Rand) string {
	syllables := strings.Fields("an be co dé el fa gi ho in ju ka lo mu né or pi qua re st tu")
	var line strings.Builder
	for range 4 + r.IntN(12) {
		for range 1 + r.IntN(1+r.IntN(4)) {
			line.WriteString(syllables[r.IntN(len(syllables))])
		}
		line.WriteString([]string{" ", " ", " ", " ", ", ", ". "}[r.IntN(6)])
	}
	return line.String() + "End"
})

func textWork() []workload {
	const imports = "import json, re; from collections import Counter"
	const eachLine = "for l in open('prose.txt', encoding='utf-8'): "
	const request = `r'^([\d.]+) .*?:(\d\d):(\d\d):\d\d .*" (5\d\d) '`
	return []workload{
		{
			"Words by their frequency",
			"read prose.txt | (l: l.lower().split()) | expand | (w: (w.strip(',.'), 1)) | red . + | (w, n: n)" +
				" | sort | tail 5", prose,
			pythons(imports, "c = Counter()", eachLine+"c.update(w.strip(',.') for w in l.lower().split())",
				"print(*sorted(c.values())[-5:], sep='\\n')"),
		},
		{
			"A regular expression with groups",
			"import re; read access.log | (l: re.match(" + request + ", l)) | select (m: m) | (m: int(m[3])) | red +",
			accessLog,
			pythons(imports, "p = re.compile("+request+")",
				"print(sum(int(m[3]) for l in open('access.log') if (m := p.match(l))))"),
		},
		{
			"Every match in a line",
			`import re; read prose.txt | (l: len(re.findall(r'\b(?:re|st)\w+', l))) | red +`, prose,
			pythons(imports, `p, n = re.compile(r'\b(?:re|st)\w+'), 0`, eachLine+"n += len(p.findall(l))", "print(n)"),
		},
		{
			"Substitution with a template",
			`import re; read access.log | (l: re.sub(r'(\d+)/(\w+)/(\d+)', r'\3-\2-\1', l))`, accessLog,
			pythons(imports+"; import sys", `p = re.compile(r'(\d+)/(\w+)/(\d+)')`,
				`sys.stdout.writelines(p.sub(r'\3-\2-\1', l) for l in open('access.log'))`),
		},
		{
			"Substitution with a function",
			`import re; read prose.txt | (l: re.sub(r'\b(?:an|be)\w+', lambda m: m.group().title(), l))`, prose,
			pythons(imports+"; import sys", `p = re.compile(r'\b(?:an|be)\w+')`,
				eachLine+"sys.stdout.buffer.write(p.sub(lambda m: m.group().title(), l).encode())"),
		},
		{
			"Each line's words, by length",
			"read prose.txt | (l: '{:>3} {}'.format(len(l), ' '.join(sorted(l.upper().split(), key=len))))", prose,
			pythons("import sys", eachLine+"sys.stdout.buffer.write('{:>3} {}\\n'.format(len(l) - 1,"+
				" ' '.join(sorted(l.upper().split(), key=len))).encode())"),
		},
		{
			"A report, by f-string", "gen 1000000 | (n: f'{n:>9,} {n * 0.37:10.3f} {n % 256:02x}')", nil,
			pythons("import sys",
				`sys.stdout.writelines(f'{n:>9,} {n * 0.37:10.3f} {n % 256:02x}\n' for n in range(1000000))`),
		},
		{
			"A report, by %", "gen 1000000 | (n: '%6d %-8s %.1f%%' % (n, 'row', n / 9))", nil,
			pythons("import sys",
				`sys.stdout.writelines('%6d %-8s %.1f%%\n' % (n, 'row', n / 9) for n in range(1000000))`),
		},
		{
			"JSON Lines in and out",
			"read --jsonl events.jsonl | select (e: e.kind != 'leave') | write --jsonl", events,
			pythons(imports+"; import sys", "rows = map(json.loads, open('events.jsonl'))",
				`sys.stdout.writelines(json.dumps(e) + '\n' for e in rows if e['kind'] != 'leave')`),
		},
	}
}
