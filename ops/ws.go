package ops

import (
	"path/filepath"

	"marceau/internal/pipeline/op"
	"marceau/internal/stage/walk"
	"marceau/internal/state/workspace"
	"marceau/internal/stream/diag"
)

func init() {
	declare(op.Op{
		Name:    "ws",
		Summary: "Show, open, make or remove workspaces, which keep variables from one shell to the next.",
		Details: "Without arguments it emits the current workspace, which has a `name` and a `home`. A workspace also has its " +
			"own history and startup file. Going to another ends all jobs. The name `default` stands for the default workspace.",
		Place: op.Source,
		Flags: []op.Flag{
			{Short: 'l', Long: "list", Help: "Emit all the workspaces."},
			{Short: 'n', Long: "new", Value: "NAME", Help: "Make a workspace, and open it."},
			{Short: 'o', Long: "open", Value: "NAME", Help: "Open a workspace, as `ws NAME` does."},
			{Short: 'c', Long: "close", Help: "Return to the default workspace."},
			{Short: 'h', Long: "home", Value: "DIR", Kind: op.Path,
				Help: "Have the prompt show folders relative to this one."},
			{Short: 'd', Long: "delete", Value: "NAME", Help: "Remove a workspace that no shell has open."},
			{Short: 'b', Long: "delete-broken", Help: "Remove the workspaces that are damaged."},
			{Short: 'r', Long: "rename", Value: "NAME", Help: "Give a workspace the name TARGET."},
			{Short: '2', Long: "copy", Value: "NAME", Help: "Copy a workspace to a new one named TARGET."},
			{Short: 'e', Long: "export", Value: "NAME", Help: "Write a workspace to the new file TARGET."},
			{Short: 'i', Long: "import", Value: "NAME", Help: "Make a workspace from the exported file TARGET."},
		},
		Exclusive: [][]string{{"list", "new", "open", "close", "home", "delete", "delete-broken", "rename", "copy",
			"export", "import"}},
		Operands: []op.Operand{{Name: "TARGET", Kind: op.Written, Optional: true,
			Help: "A name or a file, as the flag says. Without a flag, the workspace to open."}},
		Examples: []op.Example{
			{Run: "ws -n taxes\nrate = (0.2)\nws -c\nws taxes\n(rate)",
				Want: "Workspace(taxes)\nWorkspace()\nWorkspace(taxes)\n0.2\n"},
			{Run: "ws -2 default spare\nws -l", Want: "Workspace()\nWorkspace(spare)\n"},
		},
		Start: startWs,
	})
}

// wsCall is one use of ws, with its arguments checked.
type wsCall struct {
	*op.Call
	flag, name string
	// target is the name of a workspace, or an absolute path.
	target string
}

func startWs(c *op.Call) (op.Stage, error) {
	w := wsCall{Call: c}
	for _, flag := range c.Op.Flags {
		if c.Has(flag.Long) {
			w.flag = flag.Long
		}
	}
	var err error
	w.name, err = workspace.CheckName(c.Text(w.flag))
	if err == nil {
		w.target, err = w.findTarget()
	}
	return op.Stage{Run: w.run}, err
}

func (w wsCall) findTarget() (string, error) {
	takesFile := w.flag == "export" || w.flag == "import"
	switch needed := takesFile || w.flag == "rename" || w.flag == "copy"; {
	case needed && !w.Has("TARGET"):
		return "", w.UsageError("TARGET is missing")
	case !needed && w.flag != "" && w.Has("TARGET"):
		return "", diag.At(w.Arg("TARGET").Syntax, "too many operands for --%s", w.flag)
	case takesFile:
		name, err := walk.Name(w.Call, w.Arg("TARGET"))
		return w.Thread.Path(name), err
	case w.flag == "home":
		dir, err := walk.Folder(w.Call, w.Arg("home"))
		return filepath.Clean(w.Thread.Path(dir)), err
	case !w.Has("TARGET"):
		return "", nil
	}
	typed, err := w.Resolve(w.Arg("TARGET").Syntax, op.Text)
	if err != nil {
		return "", err
	}
	return workspace.CheckName(typed.(string))
}

func (w wsCall) run() error {
	manager, catalog := workspace.Of(w.Shell), workspace.CatalogOf(w.Shell)
	switch w.flag {
	case "list":
		return w.list(catalog)
	case "new":
		if err := catalog.Create(w.name); err != nil {
			return err
		}
		return w.open(w.name)
	case "open", "close":
		return w.open(w.name)
	case "home":
		if err := manager.SetHome(w.target); err != nil {
			return err
		}
		return w.emitCurrent()
	case "delete":
		return catalog.Delete(w.name)
	case "delete-broken":
		return manager.DeleteBroken()
	case "rename":
		return manager.Rename(w.name, w.target)
	case "copy":
		return catalog.Copy(w.name, w.target)
	case "export":
		return catalog.Export(w.name, w.target)
	case "import":
		return catalog.Import(w.name, w.target)
	}
	if w.Has("TARGET") {
		return w.open(w.target)
	}
	return w.emitCurrent()
}

func (w wsCall) emitCurrent() error { return w.EmitValue(*workspace.Current(w.Shell)) }

func (w wsCall) list(catalog workspace.Catalog) error {
	all, err := catalog.List(func(unread error) { op.Warn(w.Shell, "ws: %v", unread) })
	for _, each := range all {
		if err == nil {
			err = w.EmitValue(each)
		}
	}
	return err
}

func (w wsCall) open(name string) error {
	if name == workspace.Current(w.Shell).Name {
		return nil
	}
	if err := workspace.Of(w.Shell).Open(w.Thread, name); err != nil {
		return err
	}
	return w.emitCurrent()
}
