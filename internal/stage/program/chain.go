// Package program runs programs as stages of a pipeline. Programs that stand side
// by side, with a redirection after them, form a chain through which bytes pass
// unchanged. The chain's first stage does all its work: rows go in there, and come
// out of its last.
package program

import (
	"cmp"
	"context"
	"errors"
	"os"
	"sync"
	"syscall"

	"marceau/internal/format/writer"
	"marceau/internal/pipeline"
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/outfile"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/sys/process"
	"marceau/internal/value"
)

// chain is one run of adjacent programs. It belongs to whoever holds the lock.
type chain struct {
	members    []*member
	head, tail *op.Call
	// fileName is set if tail is a redirection.
	fileName string
	// emitsBytes is set if the next stage wants the output uncut.
	emitsBytes bool

	launched bool
	children []*process.Child
	input    *feeder
	line     []byte
	// output is our end of the last program's output, unless it writes to a file itself.
	output   *os.File
	received traffic
	file     *outfile.File
	// helpers counts the goroutines that cut programs off and copy their stderr.
	helpers sync.WaitGroup
	// life ends with an interrupt or abort, which ends the programs, unless disarmed.
	life   context.Context
	abort  context.CancelFunc
	disarm func() bool

	// Rows that are piped in need a second goroutine to follow the programs. It
	// sets over and outcome, and then closes followed.
	followed chan struct{}
	over     bool
	outcome  error
	fed      bool
}

// chains finds a command's chains by their last stage.
type chains struct{ byTail sync.Map }

func chainsOf(c *op.Call) *sync.Map { return &op.Service[chains](&c.Command.Services).byTail }

// join adds a stage to the chain that ends just before it, if there is one.
func join(c *op.Call) *chain {
	found, ok := chainsOf(c).LoadAndDelete(c.Before)
	if !ok {
		return nil
	}
	ch := found.(*chain)
	ch.tail = c
	return ch
}

// Start starts a stage that runs a program. Its operator must be Concurrent.
func Start(c *op.Call, invocation Invocation) (stage op.Stage, err error) {
	m, err := prepare(c, invocation)
	if err != nil {
		return stage, err
	}
	ch := join(c)
	if ch == nil {
		ch = &chain{head: c, tail: c}
		stage = (op.Stage{Run: ch.run, Close: ch.close})
		if !c.First {
			stage = op.Stage{Push: ch.push, End: ch.end, Close: ch.close, TakeBytes: ch.takeBytes}
			stage.NewTaker = func() op.Taker { return writer.NewTaker(writer.TextEncoder(), ch.take) }
		}
	}
	ch.members = append(ch.members, m)
	if !m.interactive {
		chainsOf(c).Store(c, ch)
	}
	return stage, nil
}

// Redirect takes over a stage that writes a file, if that is > or >> just after a
// program. The stage is then left nothing to do.
func Redirect(c *op.Call, fileName string) bool {
	if c.Syntax.Form != syntax.Shorthand {
		return false
	}
	ch := join(c)
	if ch != nil {
		ch.fileName = fileName
	}
	return ch != nil
}

func (ch *chain) run() error {
	if err := ch.launch(); err != nil {
		return err
	}
	return ch.follow()
}

// begin launches programs that take rows. That waits for the first row, or the end
// of them, so that a command that fails before then runs nothing.
func (ch *chain) begin() error {
	if ch.launched {
		return nil
	}
	if err := ch.launch(); err != nil {
		return err
	}
	ch.followed = make(chan struct{})
	go func() {
		defer close(ch.followed)
		t := ch.tail.Thread.Child()
		t.AcquireLock()
		defer t.InterpreterLock().Release()
		raised := t.Try(func() { ch.outcome = ch.follow() })
		ch.outcome, ch.over = cmp.Or(raised, ch.outcome), true
		ch.input.abandon()
		if !ch.fed {
			ch.head.StopUpstream()
		}
	}()
	return nil
}

func (ch *chain) push(row stream.Row) error {
	if err := ch.begin(); err != nil {
		return err
	}
	if ch.over {
		return ch.refusal()
	}
	c := ch.head
	if data, ok := row.Value.(value.Bytes); ok && c.Before != nil && c.Before.EmitsContent {
		ch.line = append(ch.line[:0], data...)
	} else if ok, err := c.Attempt(row, func() { ch.line = append(row.AppendText(ch.line[:0]), '\n') }); !ok {
		return err
	}
	return ch.feed(ch.line)
}

// take leaves to push the first row, which launches the programs, and any that may be a file's content.
func (ch *chain) take(_ *stream.Batch, from, to int, text writer.TextOfRows) (int, error) {
	if before := ch.head.Before; !ch.launched || ch.over || before != nil && before.EmitsContent {
		return 0, nil
	}
	return to - from, ch.feed(text(from, to))
}

func (ch *chain) takeBytes() (op.ByteSink, error) {
	return func(data []byte) error {
		if ch.over {
			return ch.refusal()
		}
		return ch.feed(data)
	}, ch.begin()
}

func (ch *chain) feed(data []byte) error {
	c := ch.head
	full, err := ch.input.add(data)
	if full {
		c.Thread.Wait(ch.input.flush)
	}
	if err != nil {
		return cmp.Or(c.Thread.Interrupted(), ch.refusal())
	}
	return nil
}

// refusal is the answer to a row that the programs will not read. The stop is our
// own even if a later stage caused it, so that End is called to pass that one on.
func (ch *chain) refusal() error {
	if pipeline.IsStop(ch.outcome) {
		return ch.head.Stop()
	}
	return cmp.Or(ch.outcome, ch.head.Stop())
}

func (ch *chain) end() error {
	if err := ch.begin(); err != nil {
		return err
	}
	ch.fed = true
	ch.head.Thread.Wait(func() {
		ch.input.finish()
		<-ch.followed
	})
	return ch.outcome
}

// follow passes on the output, and waits for the programs to exit.
func (ch *chain) follow() error {
	err := ch.pump()
	t := ch.head.Thread
	t.Wait(func() {
		if pipeline.IsStop(err) && t.Interrupted() == nil {
			ch.children[len(ch.children)-1].CutOff(ch.output)
		} else if err != nil {
			ch.endAll()
		}
		ch.await()
	})
	if !ch.disarm() {
		err = cmp.Or(t.Interrupted(), errAborted)
	}
	status := 0
	for i, child := range ch.children {
		status = child.Wait()
		if status != 0 && !ch.lostReader(child) {
			ch.members[i].call.FailWith(status)
		}
	}
	if err == nil && ch.lostReader(ch.children[len(ch.children)-1]) {
		return &stream.OutputError{Cause: syscall.EPIPE}
	}
	if err == nil && status != 0 && ch.file != nil {
		err = ch.file.CheckRoom()
	}
	return cmp.Or(err, ch.closeFile(err))
}

// lostReader says whether a program died because nobody reads the shell's own output.
func (ch *chain) lostReader(child *process.Child) bool {
	return child.Wait() == 128+int(syscall.SIGPIPE) && child == ch.children[len(ch.children)-1] &&
		ch.printsDirectly() && ch.output == nil && process.IsBroken(ch.head.Shell.Output().File())
}

func (ch *chain) endAll() {
	for _, child := range ch.children {
		child.End()
	}
}

// await waits for the programs to exit. It needs no lock.
func (ch *chain) await() {
	_ = ch.output.Close()
	for _, child := range ch.children {
		child.Wait()
	}
	ch.helpers.Wait()
}

func (ch *chain) closeFile(failure error) (err error) {
	file := ch.file
	ch.file = nil
	if file != nil {
		ch.head.Thread.Wait(func() { err = file.Close(failure) })
	}
	return err
}

// close ends whatever still runs, which happens after a failure elsewhere.
func (ch *chain) close(failure error) error {
	chainsOf(ch.head).Delete(ch.tail)
	if !ch.launched {
		return nil
	}
	if ch.followed != nil && !ch.over {
		ch.fed = true
		ch.abort()
		ch.head.Thread.Wait(func() { <-ch.followed })
	}
	ch.abort()
	if ch.input != nil {
		ch.input.abandon()
	}
	return ch.closeFile(cmp.Or(failure, errAborted))
}

// errAborted is why the output of programs that were cut short is not wanted.
var errAborted = errors.New("the program was ended")
