package ops

import (
	"path"

	"marceau/internal/pipeline/op"
	"marceau/internal/remote"
	"marceau/internal/stage/walk"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "upload",
		Summary: "Copy files to every host of a cluster.",
		Details: "Folders are copied with all that they hold, and links as what they lead to. Modes and times are kept. " +
			"A file gets its name only once it is whole.",
		Place: op.Source,
		Operands: []op.Operand{
			clusterOperand,
			{Name: "DIR", Kind: op.Value, Help: "The absolute path of a folder that every host has."},
			{Name: "NAME", Kind: op.Path, Many: true, Help: "A local file or folder, or a pattern."},
		},
		Examples: []op.Example{
			{Run: localCluster + "mkdir there; gen 2 > a.txt\nupload here (PWD + '/there') *.txt\nread there/a.txt",
				Want: "0\n1\n"},
		},
		Start: startUpload,
	})
}

func startUpload(c *op.Call) (op.Stage, error) {
	launches, err := clusterLaunches(c)
	if err != nil {
		return op.Stage{}, err
	}
	folder, err := remotePath(c.Arg("DIR").Syntax, c.Arg("DIR").Value)
	return op.Stage{Run: func() error {
		matches, err := walk.Match(c, c.All("NAME"))
		if err != nil {
			return err
		}
		for _, missing := range matches.Missing {
			_ = c.Reject(op.NoRow, missing)
		}
		paths := make([]string, len(matches.Paths))
		for i, match := range matches.Paths {
			paths[i] = string(match)
		}
		return remote.Upload(c, launches, folder, paths)
	}}, err
}

// remotePath checks a path on other machines, where there is no current folder to speak of.
func remotePath(arg syntax.Arg, v any) (string, error) {
	name := value.ToPath(v)
	if !path.IsAbs(name) {
		return "", diag.At(arg, "a path on the hosts must be absolute, and %s is not", value.Repr(name))
	}
	return name, nil
}
