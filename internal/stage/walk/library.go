package walk

import (
	"os"
	"path/filepath"

	"marceau/internal/pipeline/op"
	"marceau/internal/sys/account"
	"marceau/internal/value"
)

// FindLibrary gives the first place where a file of some name is, or else the name.
func FindLibrary(c *op.Call, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	candidates := []string{name}
	if holder := c.Syntax.Source.Path; holder != "" {
		candidates = append(candidates, filepath.Join(filepath.Dir(holder), name))
		// A script is often started through a link in a folder of programs.
		if target, err := filepath.EvalSymlinks(holder); err == nil {
			candidates = append(candidates, filepath.Join(filepath.Dir(target), name))
		}
	}
	home, _ := c.Shell.Variable("HOME")
	places := account.FindPlaces(value.Str(home), c.Shell.Environ().Get)
	for _, candidate := range append(candidates, filepath.Join(places.Config, "lib", name)) {
		if info, err := os.Stat(c.Thread.Path(candidate)); err == nil && !info.IsDir() {
			return candidate
		}
	}
	return name
}
