package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"marceau/internal/remote/cluster"
	"marceau/internal/remote/wire"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/process"
)

// A launcher whose input is closed gets time to leave by itself, since that is
// how srun gives its node back. Someone who has pressed Ctrl-C waits less.
const (
	leavingTime = 3 * time.Second
	hurriedTime = 500 * time.Millisecond
)

// statusNotFound is a shell's status for a command that it cannot find.
const statusNotFound = 127

// link is the connection to one worker. Its goroutines touch no values.
type link struct {
	pool *pool
	cluster.Launch
	// life ends when the worker is to stop.
	life  context.Context
	inbox *inbox
	// settle says that the worker is ready for work.
	settle func()
	child  *process.Child
	// input and output are the worker's.
	input, output *os.File
	frames        *wire.Reader
	greeted       bool
	// said is closed once the launcher's stderr has ended.
	said    chan struct{}
	helpers sync.WaitGroup
	// arrived holds the frames that are yet to be posted.
	arrived []wire.Frame
	// end is the payload of the End frame, once that has come.
	end []byte
}

// run starts the worker, has a conversation with it, and sees the launcher out.
func (l *link) run(converse func(*link) error) error {
	stderr, err := l.start()
	if err != nil {
		return fmt.Errorf("cannot run %s: %w", l.Args[0], err)
	}
	defer closeAll(l.input, l.output, stderr)
	disarm := context.AfterFunc(l.life, func() { _ = l.output.SetReadDeadline(time.Now()) })
	// A request that is being written is cut off too.
	defer context.AfterFunc(l.life, func() { _ = l.input.Close() })()
	launched := l.Host
	l.said = make(chan struct{})
	go func() {
		defer close(l.said)
		relay(l.life, l.pool.stderr, stderr, launched)
	}()
	go func() {
		// A worker that outlives its launcher would keep the output open.
		<-l.child.Done()
		_ = l.input.Close()
	}()
	err = l.greet()
	if err == nil {
		err = converse(l)
	}
	disarm()
	l.postArrived()
	l.hangUp(errors.Is(err, wire.ErrCutShort))
	return l.explain(err)
}

func closeAll(files ...*os.File) {
	for _, file := range files {
		_ = file.Close()
	}
}

func (l *link) start() (stderr *os.File, err error) {
	spec := l.pool.spec
	spec.Args = l.Args
	spec.Env = slices.DeleteFunc(slices.Clone(spec.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(l.Unset, name)
	})
	spec.Path, err = process.Find(l.Args[0], l.pool.searchPath, spec.Dir)
	if err != nil {
		return nil, err
	}
	var errs [3]error
	spec.Stdin, l.input, errs[0] = os.Pipe()
	l.output, spec.Stdout, errs[1] = os.Pipe()
	stderr, spec.Stderr, errs[2] = os.Pipe()
	defer closeAll(spec.Stdin, spec.Stdout, spec.Stderr)
	err = cmp.Or(errs[:]...)
	if err == nil {
		l.child, err = process.FamilyOf(l.life).Start(spec)
	}
	if err != nil {
		closeAll(l.input, l.output, stderr)
	}
	return stderr, err
}

func (l *link) greet() error {
	l.frames = wire.NewReader(l.output)
	machine, err := l.frames.Greeting()
	if err != nil {
		return err
	}
	l.greeted = true
	if l.Placed && cluster.IsName(machine) {
		l.Host = cluster.Host{Name: machine}
	}
	// If the worker has gone, its output will say how.
	_, _ = l.input.Write(l.pool.request)
	return nil
}

// next gives the next frame that is the conversation's business: Data, Want or
// End. The others go to the pool, as soon as there would be a wait for more.
func (l *link) next() (wire.Frame, error) {
	for {
		if !l.frames.Ready() {
			l.postArrived()
		}
		frame, err := l.frames.Next()
		switch {
		case err != nil:
			return frame, err
		case frame.Kind == wire.End && len(frame.Payload) > 0:
			l.end = frame.Payload
			return frame, nil
		case frame.Kind == wire.Data || frame.Kind == wire.Want:
			return frame, nil
		case frame.Kind != wire.Rows && frame.Kind != wire.Report && frame.Kind != wire.Stdout &&
			frame.Kind != wire.Stderr:
			return frame, wire.ErrUnexpected(frame.Kind)
		}
		l.arrived = append(l.arrived, frame)
	}
}

// listen is the conversation with a worker that needs nothing more.
func (l *link) listen() error {
	frame, err := l.next()
	if err == nil && frame.Kind != wire.End {
		return wire.ErrUnexpected(frame.Kind)
	}
	return err
}

func (l *link) postArrived() {
	if len(l.arrived) > 0 {
		l.post(news{frames: l.arrived})
		l.arrived = nil
	}
}

// skip reports a failure that the conversation survives. Any goroutine may call it.
func (l *link) skip(err error) { l.post(news{failure: err}) }

func (l *link) post(n news) {
	n.from, n.host = l.inbox, l.Host
	l.pool.news <- n
}

// hangUp closes the worker's input, which stops it, and waits for the launcher.
// One that has not got as far as a worker is ended, unless it is leaving anyway.
func (l *link) hangUp(leaving bool) {
	_ = l.input.Close()
	// Output that is read on gives nobody a broken pipe to complain of.
	_ = l.output.SetReadDeadline(time.Time{})
	go func() { _, _ = io.Copy(io.Discard, l.output) }()
	if l.greeted || leaving && l.life.Err() == nil {
		l.await(l.child.Done())
	}
	select {
	case <-l.child.Done():
	default:
		l.child.End()
		l.await(l.child.Done())
	}
	l.await(l.said)
	l.helpers.Wait()
}

func (l *link) await(done <-chan struct{}) {
	select {
	case <-done:
	case <-time.After(leavingTime):
	case <-l.pool.interrupted:
		select {
		case <-done:
		case <-time.After(hurriedTime):
		}
	}
}

// explain gives the reason why the worker's result is not whole, or nil.
func (l *link) explain(err error) error {
	_, banner := errors.AsType[*wire.BannerError](err)
	_, version := errors.AsType[*wire.VersionError](err)
	switch {
	case len(l.end) > 1:
		return errors.New(string(l.end[1:]))
	case banner:
		return &diag.Error{Cause: err,
			Hint: "the login scripts there must print nothing to stdout when given a command"}
	case version:
		return &diag.Error{Cause: err, Hint: "install the same version of marceau on both sides"}
	case !errors.Is(err, wire.ErrCutShort):
		return err
	case l.greeted:
		return fmt.Errorf("the worker ended before its work did, so the result is incomplete%s", l.describeExit())
	}
	failure := &diag.Error{Cause: fmt.Errorf("no worker started%s", l.describeExit())}
	if l.exitStatus() == statusNotFound {
		failure.Hint = "marceau must be installed there: on the PATH, or where the cluster's command= says"
	}
	return failure
}

// exitStatus is 0 for a launcher that had to be ended.
func (l *link) exitStatus() int {
	select {
	case <-l.child.Done():
		return l.child.Wait()
	default:
		return 0
	}
}

func (l *link) describeExit() string {
	if status := l.exitStatus(); status != 0 {
		return fmt.Sprintf(": %s exited with status %d", l.Args[0], status)
	}
	return ""
}
