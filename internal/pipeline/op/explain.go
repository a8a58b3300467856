package op

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
)

// Explanation gathers how a command's stages ran, for --explain. It is safe for
// concurrent use.
type Explanation struct {
	// KernelsOff says why, if kernels are turned off.
	KernelsOff string

	mutex sync.Mutex
	notes []StageNote
}

// StageNote is how a stage ran, over all its runs.
type StageNote struct {
	Stage *syntax.Stage
	Name  string
	// Rows counts those that were piped in, and Batched those of them that came in batches.
	Rows, Batched                    int
	First, HasFunction, TakesBatches bool
	// Chunked is set for a stage that made rows in batches. It parsed all but Unread of their Columns.
	Chunked         bool
	Columns, Unread int
	// Cores is how many the batches that reached it could use.
	Cores                        int
	Parallel, Serial, Generators engine.KernelReport
}

// Add notes one run of a stage.
func (e *Explanation) Add(note StageNote) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	for i := range e.notes {
		if old := &e.notes[i]; old.Stage == note.Stage {
			old.Rows, old.Batched = old.Rows+note.Rows, old.Batched+note.Batched
			old.Chunked = old.Chunked || note.Chunked
			old.Parallel, old.Serial = old.Parallel.Plus(note.Parallel), old.Serial.Plus(note.Serial)
			old.Generators = old.Generators.Plus(note.Generators)
			return
		}
	}
	e.notes = append(e.notes, note)
}

// Lines gives a line for each stage.
func (e *Explanation) Lines() []string {
	var lines []string
	for _, note := range e.notes {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", note.Stage.Position(), note.Name, e.describe(note)))
	}
	return lines
}

func (e *Explanation) describe(n StageNote) string {
	switch {
	case n.Generators.Calls > 0:
		return fmt.Sprintf("ran a generator as a kernel, on one core, for %d rows", n.Generators.Calls)
	case n.Chunked && n.Unread > 0:
		return fmt.Sprintf("made its rows in batches, parsing %d of %d columns", n.Columns-n.Unread, n.Columns)
	case n.Chunked && n.Batched == 0:
		return "made its rows in batches"
	case n.HasFunction:
		return e.describeFunction(n)
	case n.First:
		return "made its rows one at a time"
	case n.Batched > 0 && n.Batched == n.Rows:
		return fmt.Sprintf("took %d rows in batches", n.Rows)
	case n.Batched > 0:
		return fmt.Sprintf("took %d rows in batches, and %d one at a time", n.Batched, n.Rows-n.Batched)
	case n.TakesBatches && n.Rows > 0:
		return fmt.Sprintf("took %d rows one at a time: %s", n.Rows, e.whyNoBatches(n))
	}
	return fmt.Sprintf("took %d rows one at a time", n.Rows)
}

func (e *Explanation) whyNoBatches(n StageNote) string {
	return cmp.Or(e.KernelsOff, n.Parallel.Refusal, "its rows do not come in batches that it can use")
}

func (e *Explanation) describeFunction(n StageNote) string {
	all := n.Parallel.Plus(n.Serial)
	var text strings.Builder
	switch {
	case n.Parallel.Calls > 0 && n.Parallel.Refusal == "":
		fmt.Fprintf(&text, "kernel, in parallel on %d cores, for %d rows", n.Cores, n.Parallel.Calls)
		if n.Parallel.Columns > 0 {
			fmt.Fprintf(&text, ", %d by columns", n.Parallel.Columns)
		}
	case all.Calls > 0 && n.Serial.Refusal == "":
		fmt.Fprintf(&text, "kernel, for %d calls", all.Calls)
		if all.Exact > 0 {
			fmt.Fprintf(&text, ", %d as code that may have effects", all.Exact)
		}
		if n.TakesBatches && !n.First && n.Batched == 0 || n.Parallel.Refusal != "" {
			text.WriteString("; not in parallel: " + e.whyNoBatches(n))
		}
	case all.Failures > 0 && all.Refusal == "":
		return "no kernel: every call raised, or had a side effect"
	default:
		return "no kernel: " +
			cmp.Or(e.KernelsOff, n.Serial.Refusal, all.Refusal, "it was called too few times to need one")
	}
	if failures := max(n.Parallel.Failures, n.Serial.Failures); failures > 0 {
		fmt.Fprintf(&text, "; %d ran again without it", failures)
	}
	return text.String()
}
