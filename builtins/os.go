package builtins

import "marceau/builtins/internal/system"

func init() {
	register("os", system.NewOS)
	register("os.path", system.NewPath)
	register("shutil", system.NewShutil)
}
