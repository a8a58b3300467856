package ops

import (
	"cmp"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
)

func init() {
	declare(op.Op{
		Name:    "trace",
		Summary: "Log what the stages of later commands do.",
		Details: "The log has a line for each stage that starts, and for each row that it receives. " +
			"With no flag, `trace` says whether it is on.",
		Place: op.Source,
		Flags: []op.Flag{
			{Short: '1', Long: "on", Help: "Log on standard output."},
			{Short: '0', Long: "off", Help: "Stop logging."},
			{Short: 'f', Long: "file", Value: "FILE", Kind: op.Path, Help: "Add the log to a file."},
		},
		Exclusive: [][]string{{"on", "off", "file"}},
		Examples: []op.Example{{
			Run:  "trace --on\ngen 2 | red +",
			Want: "trace: ... gen starts\ntrace: ... red starts\ntrace: ... red gets 0\ntrace: ... red gets 1\n1\n",
		}},
		Start: startTrace,
	})
}

func startTrace(c *op.Call) (op.Stage, error) {
	trace := op.Service[op.Trace](c.Shell.Services())
	return op.Stage{Run: func() error {
		switch {
		case c.Has("file"):
			path, err := walk.Name(c, c.Arg("file"))
			if err != nil {
				return err
			}
			return trace.ToFile(c.Thread.Path(path))
		case c.Has("on"), c.Has("off"):
			*trace = op.Trace{On: c.Has("on")}
			return nil
		case trace.On:
			return c.EmitValue("tracing to " + cmp.Or(trace.File, "standard output"))
		}
		return c.EmitValue("tracing is off")
	}}, nil
}
