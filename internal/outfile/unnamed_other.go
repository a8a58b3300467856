//go:build !linux

package outfile

import (
	"errors"
	"os"
)

// Only Linux has files without names.
func createUnnamed(string) *os.File { return nil }

func link(*os.File, string) error { return errors.ErrUnsupported }
