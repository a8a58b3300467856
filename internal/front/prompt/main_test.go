package prompt_test

import (
	"os"
	"path/filepath"
	"testing"

	"marceau/internal/dev/e2e"
	"marceau/internal/dev/screen"
)

func TestMain(m *testing.M) { e2e.Main(m) }

// Where the default workspace's files are, from HOME.
const (
	startupFile = ".config/marceau/workspace/default/startup.marcel"
	historyFile = ".local/share/marceau/workspace/default/history"
)

// sandbox has a startup file that makes the prompt "$ ".
func sandbox(t *testing.T, environ ...string) *e2e.Sandbox {
	t.Helper()
	t.Parallel()
	box := e2e.New(t)
	box.Env = append(box.Env, environ...)
	writeInHome(box, startupFile, "(set_prompt('$ '))\n")
	return box
}

func writeInHome(box *e2e.Sandbox, name, content string) string {
	fromDir, _ := filepath.Rel(box.Dir, box.Home)
	return box.WriteFile(filepath.Join(fromDir, name), content)
}

func writeProgram(t *testing.T, box *e2e.Sandbox, name, script string) {
	t.Helper()
	path := box.WriteFile(name, "#!/bin/sh\n"+script+"\n")
	if err := os.Chmod(path, 0o755); err != nil {
		t.Fatal(err)
	}
}

// open starts a shell and waits for its prompt.
func open(t *testing.T, box *e2e.Sandbox, args ...string) *screen.Screen {
	t.Helper()
	s := screen.Start(t, box, args...)
	s.WaitPrompt()
	return s
}
