//go:build !linux

package spool

import (
	"errors"
	"os"
)

// CreateUnnamed gives nil, since only Linux has files without names.
func CreateUnnamed(string) *os.File { return nil }

// LinkUnnamed always fails.
func LinkUnnamed(*os.File, string) error { return errors.ErrUnsupported }
