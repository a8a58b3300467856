package reach

import "marceau/internal/syntax"

// Use is a variable that a function or a pipeline names but does not bind.
type Use = syntax.Use

const everything = syntax.Everything

// implied gives what some builtins and operators read without naming it.
var implied = map[string]string{
	"eval": everything, "globals": everything, "env": everything, "source": everything,
	"sql": "DB_DEFAULT",
}
