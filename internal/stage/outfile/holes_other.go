//go:build !linux

package outfile

import "os"

// Only Linux can give space to the holes in a file.
func fillHoles(*os.File, int64) error { return nil }
