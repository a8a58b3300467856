package remote

import (
	"encoding/binary"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"marceau/internal/pipeline/op"
	"marceau/internal/remote/wire"
	"marceau/internal/storage/codec"
	"marceau/internal/stream"
)

const (
	// batchDelay is the longest that a row waits for others to share its batch.
	batchDelay = 10 * time.Millisecond
	// latecomerTime is how long the first worker to be ready waits for the others,
	// so that a short input is shared too.
	latecomerTime = time.Second
	// wantsPerWorker is the most batches that a worker may have asked for and not got.
	wantsPerWorker = 2
)

// want is a worker's request for one batch.
type want struct {
	rows int
	// outbox has room for the batch. Gone is closed once the worker has ended.
	outbox chan<- []byte
	gone   <-chan struct{}
}

// distributor gives rows to the workers in the order in which they ask, so a quick
// one gets more, and none are taken from upstream while all are busy.
type distributor struct {
	call  *op.Call
	wants chan want
	// settled is closed once every worker has asked for rows or ended.
	settled <-chan struct{}
	started sync.Once
	// finished is closed after the last batch, and over when the workers have gone.
	finished chan struct{}
	over     <-chan struct{}
	timer    *time.Timer

	mutex sync.Mutex
	// open is what the batch is for, less the rows in it, or is zero.
	open    want
	batch   []byte
	encoder codec.Encoder
}

func newDistributor(w *pool, workers int, over <-chan struct{}) *distributor {
	d := &distributor{
		call: w.call, wants: make(chan want, workers*wantsPerWorker), settled: w.settled,
		finished: make(chan struct{}), over: over,
		encoder: codec.Encoder{Options: codec.Options{Session: w.call.Shell, ForExport: true}},
	}
	d.timer = time.AfterFunc(batchDelay, d.flush)
	return d
}

// distribute adds a row to a batch, unless no worker is left to take it.
func (d *distributor) distribute(row stream.Row) (dealt bool, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.open.rows == 0 {
		d.call.Thread.Wait(func() { d.open = d.nextWant() })
		if d.open.rows == 0 {
			return false, nil
		}
		d.encoder.Reset()
	}
	first := len(d.batch) == 0
	d.batch, err = d.encoder.AppendRow(d.batch, row)
	if err != nil {
		return false, err
	}
	d.open.rows--
	if d.open.rows == 0 || len(d.batch) >= wire.BatchSize {
		d.ship()
	} else if first {
		d.timer.Reset(batchDelay)
	}
	return true, nil
}

// nextWant gives the zero want if there will be no more.
func (d *distributor) nextWant() want {
	for {
		select {
		case <-d.over:
			return want{}
		case w := <-d.wants:
			d.started.Do(d.awaitLatecomers)
			select {
			case <-w.gone:
			default:
				return w
			}
		}
	}
}

func (d *distributor) awaitLatecomers() {
	select {
	case <-d.settled:
	case <-time.After(latecomerTime):
	}
}

func (d *distributor) flush() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if len(d.batch) > 0 {
		d.ship()
	}
}

func (d *distributor) ship() {
	select {
	case d.open.outbox <- d.batch:
	case <-d.open.gone:
	}
	d.open, d.batch = want{}, nil
}

// finish tells the workers that there are no more rows.
func (d *distributor) finish() {
	d.flush()
	close(d.finished)
}

// serve is the conversation with one worker.
func (d *distributor) serve(l *link) error {
	outbox, gone := make(chan []byte, wantsPerWorker), make(chan struct{})
	defer close(gone)
	var unanswered atomic.Int32
	l.helpers.Go(func() { d.send(l.input, outbox, gone, &unanswered) })
	for {
		frame, err := l.next()
		if err != nil || frame.Kind == wire.End {
			return err
		}
		rows, _ := binary.Uvarint(frame.Payload)
		if frame.Kind != wire.Want || int(rows) <= 0 || unanswered.Add(1) > wantsPerWorker {
			return wire.ErrUnexpected(frame.Kind)
		}
		d.wants <- want{int(rows), outbox, gone}
		l.settle()
	}
}

// send leaves a failure to write for the worker's output to explain.
func (d *distributor) send(input io.Writer, outbox <-chan []byte, gone <-chan struct{}, unanswered *atomic.Int32) {
	sendBatch := func(batch []byte) {
		unanswered.Add(-1)
		_ = wire.Send(input, wire.Rows, batch)
	}
	for {
		select {
		case batch := <-outbox:
			sendBatch(batch)
		case <-d.finished:
			for len(outbox) > 0 {
				sendBatch(<-outbox)
			}
			_ = wire.Send(input, wire.Done, nil)
			return
		case <-gone:
			return
		}
	}
}
