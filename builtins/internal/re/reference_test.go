package re

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dlclark/regexp2/v2"

	"marceau/internal/value"
)

// referenceSyntax writes a tree for regexp2, an independent engine that matches code points.
func referenceSyntax(n *node) string {
	parts := make([]string, len(n.parts))
	for i, part := range n.parts {
		parts[i] = referenceSyntax(part)
	}
	switch n.kind {
	case oneChar:
		return referenceSet(n.set)
	case sequence:
		return "(?:" + strings.Join(parts, "") + ")"
	case alternation:
		return "(?:" + strings.Join(parts, "|") + ")"
	case repetition:
		times := strings.TrimSuffix(fmt.Sprintf("%d,%d", n.times.min, n.times.max), fmt.Sprint(unbounded))
		return "(?:" + parts[0] + "){" + times + "}" + pick(n.lazy, "?", "")
	case capture:
		return "(" + parts[0] + ")"
	case atomicGroup:
		return "(?>" + parts[0] + ")"
	case lookaround:
		return "(?" + pick(n.behind, "<", "") + pick(n.negated, "!", "=") + parts[0] + ")"
	case backReference:
		return fmt.Sprintf(`(?%s:\k<%d>)`, pick(n.folds, "i", ""), n.number)
	case conditional:
		return fmt.Sprintf("(?(%d)%s|%s)", n.number, parts[0], parts[1])
	}
	edge := strings.ReplaceAll(`(?:(?<=w)(?!w)|(?<!w)(?=w))`, "w", pick(n.asciiOnly, "[0-9A-Za-z_]", `[\p{L}\p{N}_]`))
	return [...]string{
		textStart: `\A`, lineStart: `(?m:^)`, textEnd: `\z`, lastLineEnd: `\Z`, lineEnd: `(?m:$)`,
		wordEdge: edge, noWordEdge: `(?!\A\z|` + edge + `)`,
	}[n.anchor]
}

func pick(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

func referenceSet(set *charSet) string {
	members := []string{"(?!)"}
	for _, r := range set.ranges {
		members = append(members, fmt.Sprintf(`[\x{%x}-\x{%x}]`, r.low, r.high))
	}
	classes := map[rune]string{'d': `\p{Nd}`, 'D': `\P{Nd}`, 'w': `[\p{L}\p{N}_]`, 'W': `[^\p{L}\p{N}_]`}
	for _, letter := range set.categories {
		members = append(members, classes[letter])
	}
	return "(?:(?" + pick(set.negated, "!", "=") + strings.Join(members, "|") + ")(?s:.))"
}

// frames go around a pattern. \G is where the search starts.
var frames = [...][2]string{atStart: {`\G`, ``}, entire: {`\G`, `\z`}, advancing: {``, `(?!\G)`}}

func referenceSpans(t *testing.T, reference *regexp2.Regexp, subject text, from int) (positions []int) {
	err := reference.FindRunesMatches(subject.chars(), from, func(view regexp2.MatchView) bool {
		for number := range view.GroupCount() {
			start, length, matched := view.GroupRange(number)
			if !matched {
				start, length = -1, 0
			}
			positions = append(positions, start, start+length)
		}
		return false
	})
	if err != nil {
		t.Fatal(err)
	}
	return positions
}

type patternMaker struct{ *rand.Rand }

func (r patternMaker) among(choices string) string {
	all := strings.Split(choices, " ")
	return all[r.IntN(len(all))]
}

func (r patternMaker) sequence(depth int) string {
	var source strings.Builder
	for range 1 + r.IntN(3) {
		source.WriteString(r.item(depth))
	}
	return source.String()
}

func (r patternMaker) item(depth int) string {
	var atom string
	switch choice := r.IntN(12); {
	case choice == 0:
		return r.among(`^ $ \b \B \A \Z (?<=a) (?<!é) (?<=(.)b) (?<![^a]\w)`)
	case choice < 7 || depth == 0:
		atom = r.among(`a a b b A ab é, é , \n . . \d \w \W \s \S [ab] [^a] [^é,] [\W\d] [^\D1] [a-é] \udcff \udca9 \1`)
	case choice < 9:
		atom = r.among(`( (?: (?(1)`) + r.sequence(depth-1) + "|" + r.sequence(depth-1) + ")"
	default:
		atom = r.among(`( ( ( (?: (?: (?> (?= (?! (?i: (?a:`) + r.sequence(depth-1) + ")"
	}
	if r.IntN(2) == 0 {
		atom += r.among(`* + ? * + {2} {1,2} {,3} {2,}`) + r.among(`   ? +`)
	}
	return atom
}

func (r patternMaker) subject() text {
	var data strings.Builder
	for range r.IntN(10) {
		data.WriteString(r.among("a a a b b A é É , \n \t 1 ٣ \xff 語"))
	}
	return text{data: data.String()}
}

// repeatsNothing finds a loop whose body can match nothing. The engines end those at
// different rounds, so testdata/re.exprs holds them to Python instead.
func repeatsNothing(n *node) bool {
	return n.kind == repetition && n.parts[0].min == 0 || slices.ContainsFunc(n.parts, repeatsNothing)
}

func TestMatcherAgreesWithAnotherEngine(t *testing.T) {
	r, thread := patternMaker{rand.New(rand.NewPCG(1, 2))}, newThread(t.Context())
	matches := 0
	for range 4000 {
		source := text{data: r.among("   (?i) (?m) (?s)") + r.sequence(2)}
		var tree *node
		if value.Try(func() { tree, _ = parse(source, 0) }) != nil || repeatsNothing(tree) {
			continue
		}
		where := mode(r.IntN(2) * r.IntN(len(frames)))
		reference := regexp2.MustCompile(frames[where][0] + referenceSyntax(tree) + frames[where][1])
		for range 12 {
			subject := r.subject()
			from := r.IntN(2) * r.IntN(value.StrLen(subject.data)+1)
			var got []int
			m := compileText(source, 0).program.matcher(thread, subject.data)
			for _, offset := range m.find(subject.offset(from), where) {
				got = append(got, subject.position(offset))
			}
			if want := referenceSpans(t, reference, subject, from); !slices.Equal(got, want) {
				t.Fatalf("%s in %q from %d, mode %d: got %v, want %v",
					source.data, subject.data, from, where, got, want)
			}
			matches += min(len(got), 1)
		}
	}
	if matches < 2000 {
		t.Errorf("only %d subjects matched", matches)
	}
}
