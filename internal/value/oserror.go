package value

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"syscall"
)

// OSError and its subclasses.
var (
	OSError            = NewType("OSError", AnyException)
	BrokenPipeError    = NewType("BrokenPipeError", OSError)
	FileExistsError    = NewType("FileExistsError", OSError)
	FileNotFoundError  = NewType("FileNotFoundError", OSError)
	IsADirectoryError  = NewType("IsADirectoryError", OSError)
	NotADirectoryError = NewType("NotADirectoryError", OSError)
	PermissionError    = NewType("PermissionError", OSError)
	ProcessLookupError = NewType("ProcessLookupError", OSError)
)

// NewOSError words an error of the operating system as Python does.
func NewOSError(err error) *Exception {
	var errno syscall.Errno
	if !errors.As(err, &errno) {
		return OSError.New("%v", err)
	}
	reason := errno.Error()
	reason = strings.ToUpper(reason[:1]) + reason[1:]
	message := fmt.Sprintf("[Errno %d] %s", int(errno), reason)
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		message += ": " + Repr(path.Path)
	} else if link, ok := errors.AsType[*os.LinkError](err); ok {
		message += ": " + Repr(link.Old) + " -> " + Repr(link.New)
	}
	return &Exception{Class: osErrorClass(errno), Args: Tuple{int(errno), reason}, Message: message}
}

func osErrorClass(errno syscall.Errno) *Type {
	switch errno {
	case syscall.EPIPE:
		return BrokenPipeError
	case syscall.EEXIST:
		return FileExistsError
	case syscall.ENOENT:
		return FileNotFoundError
	case syscall.EISDIR:
		return IsADirectoryError
	case syscall.ENOTDIR:
		return NotADirectoryError
	case syscall.EACCES, syscall.EPERM:
		return PermissionError
	case syscall.ESRCH:
		return ProcessLookupError
	default:
		return OSError
	}
}
