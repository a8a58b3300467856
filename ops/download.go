package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/remote"
	"marceau/internal/stage/walk"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "download",
		Summary: "Copy files from every host of a cluster, into a folder for each.",
		Details: "A host's files go in `DIR/NAME`, or in `DIR/NAME:PORT` if hosts differ only in their ports. " +
			"They are copied as by `upload`.",
		Place: op.Source,
		Operands: []op.Operand{
			{Name: "DIR", Kind: op.Path, Help: "A local folder that exists."},
			clusterOperand,
			{Name: "NAME", Kind: op.Value, Many: true,
				Help: "An absolute path. Its wildcards are expanded on each host."},
		},
		Examples: []op.Example{
			{Run: localCluster + "gen 2 > n.txt\ndownload . here (PWD + '/*.txt')\nread b/n.txt", Want: "0\n1\n"},
		},
		Start: startDownload,
	})
}

func startDownload(c *op.Call) (op.Stage, error) {
	launches, err := clusterLaunches(c)
	if err != nil {
		return op.Stage{}, err
	}
	var names []string
	for _, arg := range c.All("NAME") {
		items, several := value.AsItems(arg.Value)
		if !several {
			items = []any{arg.Value}
		}
		for _, item := range items {
			name, err := remotePath(arg.Syntax, item)
			if err != nil {
				return op.Stage{}, err
			}
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return op.Stage{}, c.UsageError("NAME is missing")
	}
	return op.Stage{Run: func() error {
		folder, err := walk.Folder(c, c.Arg("DIR"))
		if err != nil {
			return err
		}
		return remote.Download(c, launches, folder, names)
	}}, nil
}
