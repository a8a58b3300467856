package spool

import (
	"errors"
	"os"
)

// Scratch makes a file to append to and read back. It has no name, so however the
// process ends, nothing is left of it.
func Scratch(dir string) (*os.File, error) {
	if file := CreateUnnamed(dir); file != nil {
		return file, nil
	}
	file, err := os.CreateTemp(dir, "marceau-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
