package account

import (
	"cmp"
	"path/filepath"
)

// DefaultWorkspace is what commands and folders call the workspace whose name is empty.
const DefaultWorkspace = "default"

// Places is the shell's own folders.
type Places struct{ Config, Data string }

// FindPlaces gives the places of a user with some home folder and environment.
func FindPlaces(home string, getenv func(name string) string) Places {
	under := func(variable, byDefault string) string {
		base := getenv(variable)
		if !filepath.IsAbs(base) { // The specification has a relative path ignored.
			base = filepath.Join(home, byDefault)
		}
		return filepath.Join(base, "marceau")
	}
	return Places{Config: under("XDG_CONFIG_HOME", ".config"), Data: under("XDG_DATA_HOME", ".local/share")}
}

// WorkspaceConfig is the folder of what a user writes for a workspace.
func (p Places) WorkspaceConfig(workspace string) string { return workspaceIn(p.Config, workspace) }

// WorkspaceData is the folder of what the shell keeps for a workspace.
func (p Places) WorkspaceData(workspace string) string { return workspaceIn(p.Data, workspace) }

// Startup is a workspace's startup file.
func (p Places) Startup(workspace string) string {
	return filepath.Join(p.WorkspaceConfig(workspace), "startup.marcel")
}

// History is a workspace's history file.
func (p Places) History(workspace string) string {
	return filepath.Join(p.WorkspaceData(workspace), "history")
}

func workspaceIn(base, workspace string) string {
	return filepath.Join(base, "workspace", cmp.Or(workspace, DefaultWorkspace))
}
