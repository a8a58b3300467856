package op

import (
	"cmp"
	"fmt"
	"io"
	"os"

	"marceau/internal/stream/diag"
)

// Trace is the session's service that says whether stages are logged, and where.
type Trace struct {
	On bool
	// File is empty for the standard output.
	File string
}

// ToFile sends the log to a file, if that can be written.
func (t *Trace) ToFile(path string) error {
	if err := appendToFile(path, ""); err != nil {
		return err
	}
	*t = Trace{On: true, File: path}
	return nil
}

// Log adds a line about a stage. It leaves out the arguments, which may hold a password.
func (t *Trace) Log(c *Call, event string) error {
	line := diag.Escape("trace: "+c.Syntax.Position()+" "+c.Name()+" "+event) + "\n"
	if t.File != "" {
		return appendToFile(t.File, line)
	}
	_, err := io.WriteString(c.Shell.Output(), line)
	return err
}

// appendToFile opens the file each time, so that a crash loses no line, and
// sessions can share a log.
func appendToFile(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err == nil {
		_, err = file.WriteString(text)
		err = cmp.Or(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot write the trace: %w", err)
	}
	return nil
}
