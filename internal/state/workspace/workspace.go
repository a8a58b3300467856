// Package workspace keeps a session's variables from one shell to the next, in
// workspaces that have names.
package workspace

import (
	"cmp"

	"marceau/internal/pipeline/op"
	"marceau/internal/storage/codec"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// Workspace is a workspace as a value. The default one has the empty name.
type Workspace struct{ Name, Home string }

// Current is the workspace that a session is in.
func Current(shell op.Shell) *Workspace { return op.Service[Workspace](shell.Services()) }

// label is what messages call a workspace.
func label(name string) string { return value.Repr(cmp.Or(name, account.DefaultWorkspace)) }

var workspaceType = value.NewType("Workspace", nil)

// Type implements value.Object.
func (w Workspace) Type() *value.Type { return workspaceType }

// Repr implements value.Representable.
func (w Workspace) Repr(p *value.Printer) {
	p.Text("Workspace(" + w.Name)
	if w.Home != "" {
		p.Text(" @ " + w.Home)
	}
	p.Text(")")
}

// Equal implements value.Comparable.
func (w Workspace) Equal(other any, _ value.Nesting) bool { return other == any(w) }

// Hash implements value.Hashable.
func (w Workspace) Hash(value.Nesting) int { return value.HashString(w.Name) }

func init() {
	workspaceType.Define(func(m *value.Members) {
		m.Property("name", func(_ *value.Thread, self any) any { return self.(Workspace).Name })
		m.Property("home", func(_ *value.Thread, self any) any { return self.(Workspace).Home })
	})
	codec.Register(codec.Kind[Workspace]{Name: "Workspace",
		Split: func(w Workspace) []any { return []any{w.Name, w.Home} },
		Join:  func(p *codec.Parts) Workspace { return Workspace{codec.Part[string](p), codec.Part[string](p)} }})
}
