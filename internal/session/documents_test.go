package session

import (
	"fmt"
	"strings"
)

// events gives JSON Lines with the keys k, s and x, of which some have others too. So many in a thousand are odd.
func (m pipelineMaker) events(flaws int) string {
	var text strings.Builder
	optional := []int{0, 3, 400}[m.IntN(3)]
	for range 4000 {
		members := []string{fmt.Sprintf(`"k": %d`, m.IntN(30)), `"s":` + m.pick(`"a"`, `"é"`, `"b\n"`, `"word"`),
			`"x": ` + m.pick("1.5", "40.25", "77.0", "3"), `"tags": ` + m.pick("[]", `["a"]`, `["a","b"]`),
			fmt.Sprintf(`"who": {"age": %d, "at":{"city": "c%d"}, "ids": [1]}`, m.IntN(90), m.IntN(5))}
		if m.IntN(1000) < optional {
			members[4] = m.pick(`"who": null`, `"err": "no"`, `"who": {"age": 2.50}`, `"who": {}`, `"err": null`)
		}
		if m.IntN(1000) < optional {
			members[0], members[2] = members[2], members[0]+m.pick("", `, "err": "bad"`)
		}
		line := "{" + strings.Join(members, ", ") + "}"
		if m.IntN(1000) < flaws {
			extra := m.pick(`"k": 7`, `"Err": 1`, `"get": 1`, `"who": {"age": 1, "age": 2}`, `"who": [1e400, NaN]`,
				`"who": {"Age": 5, "at": 3}`, `"x": 0.12345678901234567890`, `"s": "\u00e9\ud83d"`, `"who.age": 1`)
			line = m.pick("", "7", "[1, 2]", "{}", line[:len(line)-3], line+line, "{"+extra+"}",
				line[:len(line)-1]+", "+extra+"}", "{"+strings.Join(members[:4], ",")+", "+extra+"}")
		}
		fmt.Fprintln(&text, line)
	}
	return text.String()
}

// documents gives a command that reads the nested and the optional keys of events.
func (m pipelineMaker) documents() string {
	stages := m.pick("read --jsonl e.jsonl", "from e.jsonl")
	for range m.IntN(4) {
		stages += " | " + m.pick("select (e: e.who.age > 20)", "select (e: 'err' not in e)", "select (e: e.get('who'))",
			"select (e: e.tags and e.get('who') is not None or not e.who.ids)", "select (who.age % 3)",
			"select (e: e.k < 9 or e['who']['at'].city != 'c1')", "select (err is None)",
			"select (e: any(t == e.s for t in e.tags))", "put a=(who.at.city) err=(k + 1)",
			"put ids=(who.ids) t=(tags)",
			"cols --drop s", "cols who k x s tags err", "cols --rename e=err", "flatten", "head 3000",
			"join --keep --on k (| gen 25 | (n: o(k=n % 20, z=[n])) |)", "unique (e: (e.who.age, e.x))",
			"sort (e: e.who.get('age', -1))", "select (e: pos() % 700 != 9 or not e.tags.append(1))")
	}
	return stages + m.pick("", " | write --jsonl", " | write --json", " | to --jsonl", " | to --json", " | to --csv",
		" | (e: (e.who.at.city, e.x)) | red . +", " | (e: (e.get('err', 0), 'age' in e.who, e.who.get('at')))",
		" | each (e: e.tags) | unique", " | group err c=(who.at.city) n=(count(who)) t=(sum(x))",
		" | (e: (e.who, e.who.ids)) | (w, ids: w.ids is ids)", " | (e: e.get('t') is e.tags) | unique",
		" | (e: o(a=e.who.age, all=e)) | to --jsonl", " | (k, row.err)", " | (e: [e.k for e in [e.who]])")
}
