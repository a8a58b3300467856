package builtins

import "marceau/builtins/internal/re"

func init() { register("re", re.New) }
