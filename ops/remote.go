package ops

import (
	"cmp"

	"marceau/internal/base/textual"
	"marceau/internal/pipeline/op"
	"marceau/internal/remote"
	"marceau/internal/remote/cluster"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

// localCluster starts the examples that need a cluster.
const localCluster = "here = (cluster(hosts=['a', 'b'], launcher=['env']))\n"

var clusterOperand = op.Operand{Name: "CLUSTER", Kind: op.Value,
	Help: "A variable that holds what `cluster` or `slurm` gave."}

func init() {
	declare(op.Op{
		Name:    "remote",
		Summary: "Run a pipeline on every host of a cluster at once.",
		Details: "`@CLUSTER` is short for `remote CLUSTER`. Each row comes back with its host as a new first field; " +
			"a host's rows keep their order, but the hosts mix in any way. The pipeline takes along the variables " +
			"that it uses. A host that fails is an error row, and the others finish.",
		Place:      op.Anywhere,
		Concurrent: true,
		Launches:   true,
		Flags: []op.Flag{
			{Long: "split",
				Help: "Deal the rows that are piped in out among the hosts, and emit their rows without a host."},
		},
		Operands: []op.Operand{clusterOperand, {Name: "PIPELINE", Kind: op.Pipeline, Help: "It has no parameters."}},
		Examples: []op.Example{
			{Run: localCluster + "@here (| (6 * 7) |) | sort", Want: "(a, 42)\n(b, 42)\n"},
			{Run: localCluster + "gen 4 | remote --split here (| map (x: x * x) |) | sort", Want: "0\n1\n4\n9\n"},
		},
		Start: startRemote,
	})
}

func startRemote(c *op.Call) (op.Stage, error) {
	launches, err := clusterLaunches(c)
	p := c.Pipeline("PIPELINE")
	if err := cmp.Or(err, refuseParameters(c)); err != nil {
		return op.Stage{}, err
	}
	switch split := c.Has("split"); {
	case split && c.First:
		return op.Stage{}, diag.At(c.Arg("split").Syntax, "--split needs rows piped in, so it cannot come first")
	case split:
		return remote.Split(c, launches, p), nil
	case !c.First:
		return op.Stage{}, diag.At(c.Syntax.Name, "it makes rows, so it must come first in its pipeline").
			WithHint("to deal rows out among the hosts, write remote --split")
	}
	return op.Stage{Run: func() error { return remote.Run(c, launches, p) }}, nil
}

// clusterLaunches reads the clusterOperand, which may also be an expression.
func clusterLaunches(c *op.Call) ([]cluster.Launch, error) {
	arg := c.Arg(clusterOperand.Name)
	if name, ok := arg.Value.(string); ok && isWord(arg.Syntax) {
		arg.Value, ok = c.Scope.Cell(name).Value()
		if !ok {
			return nil, diag.At(arg.Syntax, "wants a cluster, but there is no variable named %s", value.Repr(name)).
				WithHint(textual.Suggest(name, c.Shell.VariableNames()))
		}
	}
	hosts, ok := arg.Value.(*cluster.Cluster)
	if !ok {
		return nil, diag.At(arg.Syntax, "wants a cluster, not a value of type %s", value.TypeName(arg.Value))
	}
	return hosts.Launches(c.Shell.Environ()), nil
}
