package version

import (
	"os"
	"runtime/debug"
	"strings"
)

// Executable is the program to start for a second shell on this machine: this
// very one, unless it is another program that embeds the shell.
func Executable() string {
	if build, ok := debug.ReadBuildInfo(); ok && strings.HasSuffix(build.Path, "/cmd/marceau") {
		if path, err := os.Executable(); err == nil {
			return path
		}
	}
	return "marceau"
}
