package ops

import (
	"os"
	"strconv"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/sys/account"
	"marceau/internal/types/ps"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "ps",
		Summary: "List processes, as Process values in order of pid.",
		Details: "A user or a group is a name or a number, and is matched against the real, effective and saved ids.",
		Place:   op.Source,
		Flags: []op.Flag{
			{Short: 'u', Long: "user", Value: "USER", Kind: op.Value, Optional: true,
				Help: "Only a user's; by default yours."},
			{Short: 'g', Long: "group", Value: "GROUP", Kind: op.Value, Optional: true,
				Help: "Only a group's; by default yours."},
			{Short: 'p', Long: "pid", Value: "PID", Kind: op.Integer, Help: "Only the one with this pid."},
			{Short: 'c', Long: "command", Value: "TEXT",
				Help: "Only those with this text in the name, the path or an argument."},
		},
		Exclusive: [][]string{{"user", "group", "pid", "command"}},
		Examples: []op.Example{{Run: "import os\nps -p (os.getpid()) | (p: p.cmdline[0].endswith('marceau'))",
			Want: "True\n"}},
		Start: startPs,
	})
}

func startPs(c *op.Call) (op.Stage, error) {
	filter, err := processFilter(c)
	table := op.Service[ps.Table](c.Shell.Services())
	return op.Stage{Run: func() error {
		return table.Each(filter, func(p *ps.Process) error { return c.EmitValue(p) })
	}}, err
}

func processFilter(c *op.Call) (ps.Filter, error) {
	switch {
	case c.Has("user"):
		uid, err := accountID(c, "user", os.Getuid(), account.UserID)
		return ps.WithUser(uid), err
	case c.Has("group"):
		gid, err := accountID(c, "group", os.Getgid(), account.GroupID)
		return ps.WithGroup(gid), err
	case c.Has("pid"):
		return ps.WithPid(c.Int("pid", 0)), nil
	case c.Has("command"):
		return ps.WithCommand(c.Text("command")), nil
	}
	return nil, nil
}

// accountID reads the value of --user or --group.
func accountID(c *op.Call, flag string, own int, byName func(string) (int, bool)) (int, error) {
	arg := c.Arg(flag)
	if arg.Value == nil {
		return own, nil
	}
	name := value.Str(arg.Value)
	if id, ok := byName(name); ok {
		return id, nil
	}
	id, err := strconv.Atoi(name)
	if err != nil {
		return 0, diag.At(arg.Syntax, "there is no %s named %s", flag, value.Repr(name))
	}
	return id, nil
}
