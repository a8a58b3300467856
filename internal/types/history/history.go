// Package history keeps the commands typed at the prompt, in a file that any
// number of shells append to.
package history

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"os"
	"slices"
	"sync"
)

// History is one shell's view of a history file. It is safe for concurrent use.
type History struct {
	path string
	// earlier gives the entries that the file had when it was opened.
	earlier func() []string

	mutex sync.Mutex
	// own is what this shell has added, and unsaved the part that the file lacks.
	own, unsaved []string
}

// Open reads nothing yet, so it is quick however long the history is.
func Open(path string) *History {
	var size int64
	if info, err := os.Stat(path); err == nil {
		size = info.Size()
	}
	return &History{path: path, earlier: sync.OnceValue(func() []string {
		entries, _ := readFile(path, size) // Add reports a file that cannot be used.
		return entries
	})}
}

// Path is the file.
func (h *History) Path() string { return h.path }

// Add appends an entry. One that cannot be saved is still kept until the shell
// exits, and only the first such failure is returned.
func (h *History) Add(entry string) error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.own = append(h.own, entry)
	err := appendEntry(h.path, entry)
	if err == nil {
		return nil
	}
	h.unsaved = append(h.unsaved, entry)
	if len(h.unsaved) > 1 {
		return nil
	}
	return fmt.Errorf("history is not being saved: %w", err)
}

// Recent gives the entries from the newest, without those that other shells have
// added since this one opened the file.
func (h *History) Recent() iter.Seq[string] {
	return func(yield func(string) bool) {
		h.mutex.Lock()
		own := h.own
		h.mutex.Unlock()
		for _, entry := range slices.Backward(own) {
			if !yield(entry) {
				return
			}
		}
		for _, entry := range slices.Backward(h.earlier()) {
			if !yield(entry) {
				return
			}
		}
	}
}

// All gives the entries of every shell. An entry's index is its number.
func (h *History) All() ([]string, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	entries, err := readFile(h.path, math.MaxInt64)
	if len(h.unsaved) > 0 {
		return append(entries, h.unsaved...), nil // Add has said what is wrong.
	}
	return entries, err
}

// Entry gives the entry with some number.
func (h *History) Entry(number int) (string, error) {
	entries, err := h.All()
	switch {
	case err != nil:
		return "", err
	case len(entries) == 0:
		return "", errEmpty
	case number < 0 || number >= len(entries):
		return "", fmt.Errorf("there is no history entry %d: they go from 0 to %d", number, len(entries)-1)
	}
	return entries[number], nil
}

var errEmpty = errors.New("there is no earlier command")

// Latest gives the most recent entry, after skipping some.
func (h *History) Latest(skip int) (string, error) {
	for entry := range h.Recent() {
		skip--
		if skip < 0 {
			return entry, nil
		}
	}
	return "", errEmpty
}
