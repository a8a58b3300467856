package session

import (
	"context"

	"marceau/internal/state/workspace"
	"marceau/internal/value"
)

// OpenWorkspace gives a new session the variables of a workspace, and saves its
// changes there. With savesDefault, that goes for the default workspace too.
func (s *Session) OpenWorkspace(typed string, savesDefault bool) error {
	name, err := workspace.CheckName(typed)
	if err != nil {
		return err
	}
	return s.Do(context.Background(), nil, func(t *value.Thread) error {
		return workspace.Of(s).Start(t, name, savesDefault || name == "")
	})
}
