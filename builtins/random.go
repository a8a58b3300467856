package builtins

import "marceau/builtins/internal/random"

func init() { register("random", random.New) }
