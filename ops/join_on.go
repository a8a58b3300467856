package ops

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/stage/tabular"
)

func startJoinOn(c *op.Call) (op.Stage, error) {
	if !c.Has("on") {
		return op.Stage{}, c.UsageError("--to and --full need --on")
	}
	if err := refuseParameters(c); err != nil {
		return op.Stage{}, err
	}
	options := tabular.JoinOptions{On: c.Arg("on"), To: c.Arg("on"), Other: c.Pipeline("PIPELINE")}
	if c.Has("to") {
		options.To = c.Arg("to")
	}
	options.KeepOurs, options.KeepTheirs = c.Has("keep") || c.Has("pad") || c.Has("full"), c.Has("full")
	return tabular.Join(c, options)
}
