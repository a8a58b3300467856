package builtins

import (
	"marceau/builtins/internal/urlparse"
	"marceau/internal/value"
)

func init() {
	register("urllib.parse", urlparse.New)
	register("urllib", func() *value.Module {
		m := value.NewModule("urllib")
		m.Set("parse", urlparse.New())
		return m
	})
}
