package op

import (
	"errors"
	"io"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/diag"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Call is one use of an operator: its arguments, and its ways to the outside.
type Call struct {
	Runner
	Op      *Op
	Syntax  *syntax.Stage
	Scope   *engine.Scope
	Thread  *value.Thread
	Shell   Shell
	Command *Command
	// First is set when no rows are piped in, and Last when the operator is
	// written last in a command.
	First, Last bool
	// InCommand is set unless the stage is in a pipeline that an operator runs for its rows.
	// Only then may it have the shell's input and the terminal.
	InCommand bool
	// Calls is the stored pipelines that led to the stage.
	Calls *diag.Call
	// Before and After are the neighbouring stages, with stored pipelines
	// opened, or nil. A command's last stage has Table.Print after it.
	Before, After *Call
	// Outer is the stage that runs this one's pipeline, and Inner the last stage of the latest that this one has run.
	Outer, Inner *Call
	// OutputColumns, which Start may set, gives what InputColumns does for the next stage.
	OutputColumns func() []string
	// MayAddColumns says that a later record may have more columns than those.
	MayAddColumns bool
	// Next is where Emit sends rows. It is set once every stage has started.
	Next stream.Sink
	// Wanted, set with Next, is the next stage's Wants.
	Wanted int
	// Drains is Op.Drains for this use alone. Start may set it.
	Drains bool
	// EmitsContent, which Start may set, says that its bytes are pieces of a file, for a program to get as they are.
	EmitsContent bool

	arguments []Argument
	functions []*engine.Function
	wanted    wantedColumns
	announced *record.Union
	// fatal is an exception that spoils more than the row that raised it.
	fatal   error
	kernels []reporter
	// expectsRows is set once ExpectRows has been called.
	expectsRows bool
}

// Runner is what the machinery that runs a pipeline does for one stage.
type Runner interface {
	// Stop is the error with which the stage says that it wants no more rows.
	Stop() error
	// StopUpstream interrupts the stages before a Concurrent one, as if it had
	// returned Stop to them. Any goroutine that holds the lock may call it.
	StopUpstream()
	// EmitChunks emits the rows of every chunk that next gives, until it gives
	// nil, and returns once all are through. It reads ahead and uses all cores,
	// so next gives nil rather than wait for input.
	EmitChunks(next stream.Chunks) error
	// EmitHeld is EmitChunks for rows that the stage has held back, which the progress line has counted.
	EmitHeld(next stream.Chunks) error
	// EmitBatch emits rows from one position of a batch up to another, for PushBatch or Take.
	// It stops after a row for which a later stage changes a value, since the rest
	// may have been made from that. They must then count as not taken.
	EmitBatch(b *stream.Batch, from, to int) (emitted int, err error)
	// EmitKept is EmitBatch for the rows at some positions in the range, in order. It
	// says how many of the range, kept or not, count as taken.
	EmitKept(b *stream.Batch, kept []int, from, to int) (taken int, err error)
	// NextTakesBatches says whether it is worth making batches of rows that are boxed.
	NextTakesBatches() bool
	// EmitItems emits the items of an iterable that a row holds, if it knows a
	// quicker way than one at a time. Unless it is done, the caller emits
	// whatever the iterable still has.
	EmitItems(row stream.Row, iterable any) (done bool, err error)
	// EmitInField is EmitItems for an iterable that is one field of a tuple row:
	// each item takes its place in a copy of the row.
	EmitInField(row stream.Row, position int, iterable any) (done bool, err error)
	// Run runs a pipeline to its end. A stop inside it ends only that pipeline.
	Run(p *engine.Pipeline, args []any, emit stream.Sink) error
	// RunInto is Run with a last stage of the caller's, which may take batches.
	RunInto(p *engine.Pipeline, last Stage) error
	// RunAlone is Run for a pipeline that may need rows. If it does, it gets one empty row.
	RunAlone(p *engine.Pipeline, emit stream.Sink) error
	// Open starts a pipeline that rows will be pushed into. The stage emits those that leave it.
	Open(p *engine.Pipeline) (Branch, error)
	// ByteSink gives the next stage's way of taking a program's bytes, or nil.
	ByteSink() (ByteSink, error)
	BlockRunner
}

// Branch is an open pipeline. Close must be called, and End before it unless
// there was a failure.
type Branch interface {
	// Push takes a row. A branch that has stopped drops it.
	Push(row stream.Row) error
	End() error
	Close(failure error) error

	// Stopped says whether it drops every row.
	Stopped() bool
	// Waits says whether its first stage may be holding rows back.
	Waits() bool
	// Needs is Stage.Needs for all its stages.
	Needs(later *stream.KeyTree) *stream.KeyTree
	// NewFeeder makes one for one worker.
	NewFeeder() Feeder
	// JoinPool is Stage.JoinPool for the stage after its first steps, if those are just as the first run's.
	JoinPool(first Branch, run int)
	// IsPooled says whether FeedPool can take its rows by now.
	IsPooled() bool
	// Keeper gives that of its first stage, and says whether all that the branch does is to emit the rows kept.
	Keeper() (keeper Keeper, isAll bool)
	// Spare counts rows that its first stage has not been pushed.
	Spare(rows int)
}

// Name is the stage's name, as it was typed.
func (c *Call) Name() string {
	name, _ := c.Syntax.Name.Literal()
	return name
}

// Prints says whether the stage's rows go straight to the printer.
func (c *Call) Prints() bool { return c.After != nil && c.After.Op == c.Shell.Operators().Print }

// Emit sends a row downstream.
func (c *Call) Emit(row stream.Row) error { return c.Next(row) }

// EmitValue is EmitRow for the row that v makes.
func (c *Call) EmitValue(v any) error { return c.EmitRow(stream.Of(v)) }

// EmitRow is Emit for a source: it looks for an interrupt, and counts the row.
func (c *Call) EmitRow(row stream.Row) error {
	if err := c.Thread.Check(); err != nil {
		return err
	}
	if c.First {
		c.CountRows(1)
	}
	return c.Next(row)
}

// FewRows is how many boxed rows it takes for gathering them into batches to pay.
const FewRows = 256

// EmitAll emits rows that were held back.
func (c *Call) EmitAll(rows []stream.Row) error {
	if len(rows) >= FewRows && c.NextTakesBatches() {
		return c.EmitHeld(stream.RowChunks(rows))
	}
	for _, row := range rows {
		if err := c.Thread.Check(); err != nil {
			return err
		}
		if err := c.Next(row); err != nil {
			return err
		}
	}
	return nil
}

// Reject makes an error row of a failure, and returns nil, since the stream goes
// on. An interrupt is more than one row's failure, and is returned instead.
func (c *Call) Reject(row stream.Row, err error) error {
	if _, interrupted := errors.AsType[*value.Interrupt](err); interrupted || errors.Is(err, c.fatal) {
		return err
	}
	if doubt, ok := err.(*diag.Warning); ok { //nolint:errorlint // A warning is never wrapped.
		c.warnOnce(doubt.Topic, doubt.Message, doubt.Hint)
		return nil
	}
	if catcher := c.Command.Catcher; catcher != nil {
		return catcher.Catch(c.Thread, c.errorRow(row, err))
	}
	c.Command.NoteError()
	c.Command.Fail(1)
	if c.Command.Root().countErrorRow(c.Syntax, c.Name(), err) {
		c.Command.Report(c.errorRow(row, err))
	}
	return nil
}

func (c *Call) errorRow(row stream.Row, err error) *diag.Error {
	failure := c.Locate(err)
	if failure.Row == nil || !value.Given(failure.Row.Value) {
		failure.Row = &row
	}
	return failure
}

// Locate lays a failure that has no stage yet at this one's door.
func (c *Call) Locate(err error) *diag.Error {
	failure := diag.Locate(err, c.Syntax.Span, c.Name())
	if failure.Calls == nil {
		failure.Calls = c.Calls
	}
	return failure
}

// Warn prints a message about the stage that is no failure, once in a command.
func (c *Call) Warn(message, hint string) { c.warnOnce(message, message, hint) }

func (c *Call) warnOnce(topic, message, hint string) {
	if c.Command.Root().firstWarning(c.Syntax.Span, topic) {
		warning := diag.Error{Span: c.Syntax.Span, Stage: c.Name(), Cause: errors.New("warning: " + message),
			Hint: hint}
		_, _ = io.WriteString(c.Shell.Stderr(), warning.Report())
	}
}

// NoRow is the row to Reject when a failure belongs to none.
var NoRow = stream.Of(diag.NoValue)

// Attempt does work for one row. If that raises, the row is rejected and ok is false.
func (c *Call) Attempt(row stream.Row, work func()) (ok bool, err error) {
	if err := c.Thread.Try(work); err != nil {
		return false, c.Reject(row, err)
	}
	return true, nil
}

// Apply attempts to call f with a row's fields.
func (c *Call) Apply(f value.Callable, row stream.Row) (result any, ok bool, err error) {
	t := c.Thread
	args, isTuple := row.Value.(value.Tuple)
	if !isTuple {
		fields, spread := row.Spread()
		if !spread {
			fields = []any{row.Value}
		}
		args = t.Borrow(len(fields)) // The function may change a list.
		copy(args, fields)
	}
	if written, isWritten := f.(*engine.Function); isWritten {
		result, ok = written.Speculate(t, args)
	}
	if !ok {
		ok, err = c.Attempt(row, func() { result = f.Call(t, args, nil) })
	}
	if !isTuple {
		t.Return(args)
	}
	return result, ok, err
}
