package outfile

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"

	"marceau/internal/format/reader"
	"marceau/internal/format/writer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

const byteOrderMark = "\ufeff"

// Target is a file that takes the text of a Format, in the dialect that its name or its content asks for.
type Target struct {
	*File
	dialect
	thread *value.Thread
	output io.Writer
	// finish, unless nil, writes what a compressor still holds.
	finish func() error
	// ownLineEnds is set if the format writes the dialect's line ends itself.
	ownLineEnds bool
}

// appenders lets a command's stages study a file one at a time, so that an open line is ended once.
type appenders struct{ sync.Mutex }

// OpenTarget opens a file for a stage. If rows will follow old content, the format is fitted to that.
func OpenTarget(c *op.Call, name string, appending, hasRows bool, format writer.Format) (*Target, error) {
	return openTarget(c, name, appending, hasRows, func(t *Target) error {
		return t.continueOld(c.Thread.Context(), format)
	})
}

// OpenBinaryTarget is OpenTarget for a format that is not text. It adds only to content whose first bytes fit.
func OpenBinaryTarget(c *op.Call, name string, appending, hasRows bool, fits func(head string) bool) (*Target, error) {
	return openTarget(c, name, appending, hasRows, func(t *Target) (err error) {
		t.binary = true
		t.dialect, err = learnDialect(c.Thread.Context(), t.Path, t.dialect)
		if err != nil {
			return err
		} else if t.head != "" && !fits(t.head) {
			return errors.New("it is in another format")
		}
		return t.compress(true)
	})
}

func openTarget(c *op.Call, name string, appending, hasRows bool, continueOld func(*Target) error) (*Target, error) {
	file, err := Open(c, name, appending)
	if err != nil {
		return nil, err
	}
	file.NoRows = true
	t := &Target{File: file, thread: c.Thread, output: file}
	t.compression, t.lineEnd = CompressionFor(name), "\n"
	switch {
	case !appending || !file.HadContent:
		err = t.compress(appending)
	case hasRows:
		lock := op.Service[appenders](&c.Command.Root().Services)
		c.Thread.Wait(func() {
			lock.Lock()
			defer lock.Unlock()
			err = continueOld(t)
		})
	}
	if err != nil {
		err = cmp.Or(c.Thread.Interrupted(), fmt.Errorf("cannot add to %s: %w", name, err))
		_ = file.Close(err) // The first failure is the one to tell.
		return nil, err
	}
	return t, nil
}

// OpenForBytes opens a file for a program's output, which is neither compressed nor converted.
func OpenForBytes(c *op.Call, name string, appending bool) (*Target, error) {
	file, err := Open(c, name, appending)
	if err != nil {
		return nil, err
	}
	return &Target{File: file, dialect: dialect{lineEnd: "\n"}, thread: c.Thread, output: file}, nil
}

func (t *Target) continueOld(ctx context.Context, format writer.Format) (err error) {
	t.dialect, err = learnDialect(ctx, t.Path, t.dialect)
	if err != nil {
		return err
	}
	if table, ok := format.(*writer.CSV); ok {
		table.LineEnd, t.ownLineEnds = t.lineEnd, true
		separator, above, err := reader.Continuation(ctx, string(table.Separator), t.head)
		if err != nil {
			return err
		}
		table.Separator, table.Above = separator[0], above
	} else if _, ok := format.(*writer.JSONLines); ok {
		t.DropCodePage()
	}
	if err := t.compress(true); err != nil || !t.openLine {
		return err
	}
	if _, err := t.output.Write(t.encode([]byte(t.lineEnd))); err != nil {
		return err
	}
	if t.finish != nil {
		err = t.finish()
	}
	return cmp.Or(err, t.Flush())
}

// DropCodePage is for a format that has none, such as JSON.
func (t *Target) DropCodePage() {
	if t.encoding != nil && t.encoding.KeepsASCII {
		t.encoding = nil
	}
}

// Dialect gives the start of the text that is being added to, and the line end, which the caller will write itself.
func (t *Target) Dialect() (head, lineEnd string) {
	t.ownLineEnds = true
	return t.head, t.lineEnd
}

func (t *Target) compress(appending bool) error {
	if t.compression == Plain {
		return nil
	}
	compressor, err := t.compression.compressor(t.File)
	if err != nil || !appending {
		t.output, t.finish = compressor, func() error { return compressor.Close() }
		return err
	}
	whole := &members{file: t.File, compressor: compressor}
	buffered := stream.NewOutput(whole)
	t.output = buffered
	t.finish = func() error {
		err := buffered.Flush()
		if err == nil && t.NoRows && !t.HadContent {
			_, err = whole.Write(nil) // An empty file would not be a compressed one.
		}
		return err
	}
	return nil
}

// Converts says whether Convert may change text.
func (t *Target) Converts() bool { return t.lineEnd != "\n" && !t.ownLineEnds || t.encoding != nil }

// Convert gives text the file's line ends and encoding. It raises for a character that the encoding lacks.
func (t *Target) Convert(text []byte) []byte {
	if t.lineEnd != "\n" && !t.ownLineEnds {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
		text = bytes.ReplaceAll(text, []byte("\n"), []byte(t.lineEnd))
	}
	return t.encode(text)
}

func (t *Target) encode(text []byte) (data []byte) {
	if t.encoding == nil {
		return text
	}
	for len(text) > 0 {
		char, size := utf8.DecodeRune(text)
		isByte := char == utf8.RuneError && size == 1
		switch encoded, ok := t.encoding.AppendChar(data, char); {
		case isByte && t.encoding.KeepsASCII:
			data = append(data, text[0])
		case ok && !isByte:
			data = encoded
		default:
			panic(value.ValueError.New("the file is in %s, which lacks %s", t.encoding.Name,
				value.Repr(string(text[:size]))))
		}
		text = text[size:]
	}
	return data
}

// Write takes what Convert gave. The caller holds the lock.
func (t *Target) Write(data []byte) (n int, err error) {
	if !t.MayBlock {
		return t.output.Write(data)
	}
	t.thread.Wait(func() { n, err = t.output.Write(data) })
	return n, cmp.Or(t.thread.Interrupted(), err)
}

// Close is File.Close, for a caller who holds the lock.
func (t *Target) Close(failure error) (err error) {
	t.thread.Wait(func() {
		if t.finish != nil {
			err = t.finish()
		}
		err = cmp.Or(err, t.File.Close(errors.Join(failure, err)))
	})
	return err
}
