package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"marceau/internal/session"
)

// ServeProcess serves one request on the standard input and output of this
// process, which must then exit.
func ServeProcess(ctx context.Context) error {
	dir, err := syscall.Getwd()
	if err != nil {
		return fmt.Errorf("cannot find the current folder: %w", err)
	}
	nothing, err := os.Open(os.DevNull)
	if err != nil {
		return err
	}
	input, inputErr := divert(os.Stdin, nothing)
	output, outputErr := divert(os.Stdout, os.Stderr)
	if err := cmp.Or(inputErr, outputErr); err != nil {
		return err
	}
	machine, _ := os.Hostname()
	config := session.Config{Stdin: nothing, Dir: dir, Environ: os.Environ(), Args: []string{"marceau"}}
	return serve(ctx, input, output, cmp.Or(os.Getenv("SLURMD_NODENAME"), machine), config)
}

// divert gives the only handle on what a standard file was, and makes that file
// another. Not even a write to /dev/stdout can then get among the frames.
func divert(standard, replacement *os.File) (*os.File, error) {
	const firstFree = 3
	private, err := unix.FcntlInt(standard.Fd(), unix.F_DUPFD_CLOEXEC, firstFree)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(private), standard.Name()), unix.Dup2(int(replacement.Fd()), int(standard.Fd()))
}
