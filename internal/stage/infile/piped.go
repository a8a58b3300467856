package infile

import (
	"time"

	"marceau/internal/format/reader"
	"marceau/internal/types/file"
)

// A table's first lines are held back, within these bounds, so that its layout is judged from more than one.
const (
	heldSize = 32 << 10
	// heldSizeForTypes is enough for the lines that types are judged from.
	heldSizeForTypes = 1 << 20
	heldTime         = 100 * time.Millisecond
)

// piped is the text and bytes that reach a stage as rows, which make one input.
type piped struct {
	*reader.Feed
	began time.Time
	held  []byte
	fed   bool
}

// AddLine takes a line that was piped in, and emits the rows that it completes.
func (f *Files) AddLine(line string) error {
	p := f.pipe()
	p.held = append(append(p.held, line...), '\n')
	if !p.fed && len(p.held) < f.mostHeld() && time.Since(p.began) < heldTime {
		return nil
	}
	return f.feed(false)
}

func (f *Files) mostHeld() int {
	switch {
	case f.options.Format == reader.JSON, f.options.Format == reader.JSONLines,
		f.options.Format == reader.Unknown && f.piped.held[0] == '{':
		return 0
	case f.options.Records != nil:
		return heldSizeForTypes
	}
	return heldSize
}

// AddBytes is AddLine for bytes, which may be compressed or in any encoding.
func (f *Files) AddBytes(data string) error {
	p := f.pipe()
	p.held = append(p.held, data...)
	return f.feed(false)
}

// End is the stage's End. It finishes what was piped in, and then follows the files.
func (f *Files) End() error {
	if f.piped != nil {
		if err := f.feed(true); err != nil {
			return err
		}
	}
	return f.Follow()
}

func (f *Files) pipe() *piped {
	if f.piped == nil {
		in := reader.Input{Name: "<pipe>"}
		if f.labelled {
			in.Label = file.New("/dev/stdin")
		}
		f.equip(&in)
		f.piped = &piped{Feed: reader.NewFeed(f.call.Thread.Context(), in, f.options), began: time.Now()}
	}
	return f.piped
}

func (f *Files) feed(last bool) error {
	p := f.piped
	p.Add(p.held, last)
	p.held, p.fed = p.held[:0], true
	if err := f.emitArrived(p.Source); err != nil || last || !p.Ended() {
		return err
	}
	// The input was refused, and its producer may never end.
	return f.call.Stop()
}
