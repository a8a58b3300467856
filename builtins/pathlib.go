package builtins

import (
	"marceau/internal/types/file"
	"marceau/internal/value"
)

func init() { register("pathlib", newPathlib) }

func newPathlib() *value.Module {
	m := value.NewModule("pathlib")
	m.Types(file.PurePathType, file.PathType, file.PosixPathType)
	m.Set("PurePosixPath", file.PurePathType)
	return m
}
