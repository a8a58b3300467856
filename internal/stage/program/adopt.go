package program

import (
	"cmp"
	_ "embed"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/sys/process"
)

//go:embed adopt.bash
var adoptScript string

// bashState is what the files that bash has run for a session left besides the
// environment. A function such as a virtualenv's deactivate needs it.
type bashState struct {
	// definitions is bash code, and functions the names in it that can start a stage.
	definitions []byte
	functions   []string
}

// BashFunctions lists the functions that source --sh has defined.
func BashFunctions(shell op.Shell) []string { return op.Service[bashState](shell.Services()).functions }

// IsBashFunction says whether source --sh has defined a function of some name.
func IsBashFunction(shell op.Shell, name string) bool {
	return slices.Contains(BashFunctions(shell), name)
}

// SourceInBash starts a stage that has bash run a file, and adopts the environment that it leaves.
func SourceInBash(c *op.Call, path string, args []string) (op.Stage, error) {
	return adopt(c, append([]string{"source", path}, args...))
}

// CallBashFunction is SourceInBash for a function that such a file has defined.
func CallBashFunction(c *op.Call, name string, args []string) (op.Stage, error) {
	return adopt(c, append([]string{name}, args...))
}

func adopt(c *op.Call, command []string) (op.Stage, error) {
	state := op.Service[bashState](c.Shell.Services())
	dir, err := os.MkdirTemp(c.Thread.Path(c.Shell.Environ().Get("TMPDIR")), "marceau-sh-")
	if err != nil {
		return op.Stage{}, err
	}
	var stage op.Stage
	err = os.WriteFile(filepath.Join(dir, "state"), state.definitions, 0o600)
	if err == nil {
		// With --norc, bash does not read ~/.bashrc even when it finds itself under sshd.
		stage, err = Start(c,
			Invocation{Args: append([]string{"bash", "--norc", "-c", adoptScript, "bash", dir}, command...)})
	}
	if err != nil {
		return stage, errors.Join(err, os.RemoveAll(dir))
	}
	closeChain := stage.Close
	stage.Close = func(failure error) (err error) {
		defer os.RemoveAll(dir)
		if closeChain != nil {
			err = closeChain(failure)
		}
		if failure != nil || err != nil {
			return err
		}
		return state.read(dir, c.Shell.Environ())
	}
	return stage, nil
}

// read takes what adoptScript has left in a folder. Only what changed is applied,
// since bash drops and adds variables of its own.
func (s *bashState) read(dir string, environ *process.Environ) error {
	before, errBefore := os.ReadFile(filepath.Join(dir, "before"))
	after, errAfter := os.ReadFile(filepath.Join(dir, "after"))
	definitions, errState := os.ReadFile(filepath.Join(dir, "state"))
	functions, errFunctions := os.ReadFile(filepath.Join(dir, "functions"))
	if before == nil {
		return nil // It never started, as in a branch that got no row.
	}
	if cmp.Or(errBefore, errAfter, errState, errFunctions) != nil || len(after) == 0 {
		return errors.New("bash ended without telling its environment, so nothing has changed")
	}
	s.definitions, s.functions = definitions, strings.Fields(string(functions))
	environ.Follow(process.ParseEnviron(before), process.ParseEnviron(after))
	return nil
}
