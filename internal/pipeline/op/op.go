// Package op is how an operator is declared and what it is given to work with.
// Argument checks, help, completion and the reference page all come from the
// declaration.
package op

import (
	"slices"
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/reducer"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Op declares an operator.
type Op struct {
	Name    string
	Aliases []string
	// Summary is one sentence. Details, which may be empty, is the rest of the
	// help, as paragraphs of plain text with `code` in backquotes.
	Summary, Details string
	Place            Place
	Flags            []Flag
	// Exclusive lists groups of flags, by long name, of which at most one may be given.
	Exclusive [][]string
	Operands  []Operand
	// Examples run as tests, each in a new session and an empty folder.
	Examples []Example

	// OwnFlags makes every argument an operand, --help and stderr redirections
	// included, as they are for an executable.
	OwnFlags bool
	// Drains keeps a downstream stop from passing this operator, or any
	// operator whose pipeline holds it: it writes, and wants its whole input.
	Drains bool
	// MayDrain is Drains for the pipelines that hold it, if its Start decides for itself.
	MayDrain bool
	// KeepsColumns says that an empty table has the same columns after it as before.
	KeepsColumns bool
	// KeepsManyRuns says that thousands of runs of its pipeline may be open at once, so each should hold little.
	KeepsManyRuns bool
	// Stateless says that the Transforms of one run would do for any other with the same arguments.
	Stateless bool
	// Concurrent says that the operator may learn, while the stages before it
	// are busy or waiting, that it wants no more rows: see Runner.StopUpstream.
	Concurrent bool
	// Launches says that the operator starts a program, which it must not do in a
	// branch that got no row.
	Launches bool
	// Control says that the operator runs blocks as commands. Those deal with a downstream
	// stop themselves, and in a branch that got no row the operator does nothing.
	Control bool
	// MeantForProgram, if set, says whether plain words that the declaration admits were nevertheless written for the
	// program of the same name. It knows the faults that the operator would find only once it had started.
	MeantForProgram func(c *Call) bool
	// Writes is set for the operators that write rows in a format.
	Writes Writing
	// EmitsTextCells, if set, says whether its rows hold a table's cells, which are all text.
	EmitsTextCells func(c *Call) bool
	// Copies, if set, replaces the operator after a pipe by some copies of a pipeline, unless that is none.
	Copies func(c *Call) (p *engine.Pipeline, count int, err error)

	// Start begins one run. All state belongs to the run, because a stored
	// pipeline may be running several times at once. No row flows until every
	// stage has started, so Start should not yet change anything.
	Start func(c *Call) (Stage, error)
}

// Place is where in a pipeline an operator may stand.
type Place int

// The places.
const (
	// Downstream needs rows piped in.
	Downstream Place = iota
	// Source comes first. First in a stored pipeline, it runs once for each row piped in.
	Source
	// Anywhere looks at Call.First.
	Anywhere
)

// Writing is what an operator that writes does with its rows.
type Writing int

// The ways of writing.
const (
	NoWriting Writing = iota
	// WritesAndPasses passes the rows themselves on, and writes them as they print unless it is given a format.
	WritesAndPasses
	// Converts always has a format, and emits the text if it has no file.
	Converts
)

// Flag declares a flag. Code knows it by its long name.
type Flag struct {
	Short byte // Zero for none.
	Long  string
	// Value names the flag's value, or is empty if it takes none.
	Value string
	Kind  Kind
	// Optional lets the value be left out.
	Optional bool
	Help     string
}

// Operand declares an operand. Code knows it by its name, which is in capitals.
type Operand struct {
	Name     string
	Kind     Kind
	Optional bool
	Many     bool // It takes all the remaining arguments, but one for each later operand.
	Signed   bool // A negative number is this operand, and no flag.
	Help     string
}

// Kind is what an argument must be, and so what it is turned into.
type Kind int

// The kinds of argument.
const (
	// Text is a string: a word, or an expression that gives one.
	Text Kind = iota
	// Integer is an int or a *big.Int.
	Integer
	// Number is a float64.
	Number
	// Function is a value.Callable: an expression, a reducer or a variable's name.
	Function
	// Pipeline is an *engine.Pipeline: one written out, or a variable's name.
	Pipeline
	// Value is whatever an assignment would store.
	Value
	// Path is left as written, for the operator to expand as a file name.
	Path
	// Written is left as written, for the operator to pass to Call.Resolve.
	Written
)

// Example is commands and exactly what they print. One with Untested set needs
// something that a test cannot count on, which Untested names.
type Example struct {
	Run, Want string
	Untested  string
}

// Stage is one run of an operator. Any of its functions may be nil, and any may
// raise, which is a command error like one that it returns. An error from
// Call.Emit must be returned as it is, at once.
type Stage struct {
	// Run makes the rows of a stage that comes first.
	Run func() error
	// Push takes a row that is piped in.
	Push stream.Sink
	// End is called once, after Run or the last Push, from left to right. It
	// is skipped after a command error, and if a later stage wants no more rows.
	End func() error
	// Close is always called, last, with the error that ended the run, if any.
	Close func(failure error) error

	// TakeBytes, if set, is asked by a program that is cut off from the stage by the edge of a block.
	// It gives the way to send that program's output in unchanged, or nil.
	TakeBytes func() (ByteSink, error)

	// Wants, unless zero, is the most rows that the stage will take before it stops.
	Wants int

	// Blocks says that the stage emits nothing before End, and calls no function with an effect in taking a batch.
	Blocks bool

	// The rest are quicker ways to do exactly what Push does, and all are optional.

	// Step says that Push is a map or a select. It stands for NewTransform and Needs.
	Step Step
	// NewTransform makes one worker's Transform, for a stage that keeps nothing from row to row.
	NewTransform func() Transform
	// PushBatch is Push for the rows from one position up to another, and must change
	// no value. If it takes only some, the next goes to Push.
	PushBatch func(b *stream.Batch, from, to int) (taken int, err error)
	// NewTaker makes one worker's Taker, in the place of PushBatch.
	NewTaker func() Taker
	// Adopt is Take for a batch that a Taker has prepared for another run of the same stage.
	Adopt func(prepared Taker, b *stream.Batch, from, to int) (taken int, err error)
	// IsOpen, which Gated sets, says whether the stage can take batches yet. Any goroutine may call it.
	IsOpen func() bool
	// Keeper is for a stage that keeps few of its rows.
	Keeper Keeper
	// JoinPool, called before any row, has a stage that emits nothing before End keep its state in a pool, as the run
	// of some number. It gives that pool, which it makes if it is given nil. Its Takers must be PoolTakers.
	JoinPool func(pool *reducer.Pool, run int) *reducer.Pool
	// Needs says what the stage reads of its rows, given what later stages read of
	// those that it emits, which it must not change. To say too little only costs time.
	Needs func(later *stream.KeyTree) *stream.KeyTree
}

// ByteSink takes bytes, which it must not keep. Its errors are those of a stream.Sink.
type ByteSink func([]byte) error

// Step is the whole work of a map or a select.
type Step struct {
	Kind     StepKind
	Function value.Callable
}

// StepKind is a kind of Step.
type StepKind int

// The kinds of step.
const (
	NoStep StepKind = iota
	MapStep
	SelectStep
)

// Table is all the operators.
type Table struct {
	// Operators is sorted by name.
	Operators []*Op
	// Print ends every command, and Executable runs any program. They have no
	// names that a user can type.
	Print, Executable *Op
	// IsProgram says whether Executable would find a program of some name.
	IsProgram func(shell Shell, name string) bool
	// Reducer gives the function that a word such as + or max stands for, or nil.
	Reducer func(name string) value.Callable
	// NoteRead records that a command's expression has opened a file.
	NoteRead func(command *Command, path string)
	// OnFork has what operators need done when a session is forked.
	OnFork []func(parent, child Shell)
}

// Add adds an operator, in its place by name. It replaces any of that name.
func (t *Table) Add(o *Op) {
	i, taken := slices.BinarySearchFunc(t.Operators, o, func(a, b *Op) int { return strings.Compare(a.Name, b.Name) })
	if taken {
		t.Operators = slices.Delete(slices.Clone(t.Operators), i, i+1)
	}
	t.Operators = slices.Insert(slices.Clip(t.Operators), i, o)
}

// Find finds an operator by name or alias, or gives nil.
func (t *Table) Find(name string) *Op {
	for _, o := range t.Operators {
		if o.Name == name || slices.Contains(o.Aliases, name) {
			return o
		}
	}
	return nil
}

// Names lists every name and alias.
func (t *Table) Names() []string {
	var names []string
	for _, o := range t.Operators {
		names = append(append(names, o.Name), o.Aliases...)
	}
	return names
}
