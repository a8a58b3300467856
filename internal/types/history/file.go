package history

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
)

// The first line of a history file. docs/interactive.md describes the format.
const (
	signature = "marceau history "
	header    = signature + "1\n"
)

// readFile gives the entries in the first limit bytes of a file, which need not exist.
func readFile(path string, limit int64) ([]string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(file, limit)); err != nil {
		return nil, err
	}
	if err := checkHeader(path, text.String()); err != nil {
		return nil, err
	}
	entries := make([]string, 0, strings.Count(text.String(), "\n"))
	for line := range strings.SplitSeq(text.String(), "\n") {
		// The header is no quoted string, and nor is a line that a killed shell left unfinished.
		if entry, err := strconv.Unquote(line); err == nil {
			entries = append(entries, entry)
		}
	}
	return entries, nil
}

// checkHeader accepts the start of a file in this format, however little of it has been written.
func checkHeader(path, start string) error {
	switch {
	case strings.HasPrefix(start, header), strings.HasPrefix(header, start):
		return nil
	case strings.HasPrefix(start, signature):
		return fmt.Errorf("%s was written by a newer marceau", path)
	}
	return fmt.Errorf("%s is not a history file", path)
}

// appendEntry adds an entry with one write, and changes nothing that is in the file already.
func appendEntry(path, entry string) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	// The lock keeps two shells from both writing the header. A file system
	// without locks is still better used than refused.
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
	missing, err := missingBeforeEntry(file)
	if err != nil {
		return err
	}
	_, err = file.WriteString(missing + strconv.Quote(entry) + "\n")
	return err
}

// missingBeforeEntry gives what the file lacks of its header, or of its last line end.
func missingBeforeEntry(file *os.File) (string, error) {
	start, err := io.ReadAll(io.LimitReader(file, int64(len(header))))
	if err != nil {
		return "", err
	}
	if err := checkHeader(file.Name(), string(start)); err != nil || len(start) < len(header) {
		return header[len(start):], err
	}
	if _, err := file.Seek(-1, io.SeekEnd); err != nil {
		return "", err
	}
	var last [1]byte
	if _, err := file.Read(last[:]); err != nil || last[0] == '\n' {
		return "", err
	}
	return "\n", nil
}
