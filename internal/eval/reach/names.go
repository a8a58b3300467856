package reach

import (
	"slices"

	"marceau/internal/syntax"
)

// Use is a variable that a function or a pipeline names but does not bind.
type Use struct {
	Name string
	// Doubtful is set if it only occurs as a word, which may be mere text.
	Doubtful bool
}

// everything stands for the variables of code that finds them by computed names.
const everything = "*"

// implied gives what some builtins and operators read without naming it.
var implied = map[string]string{
	"eval": everything, "globals": everything, "env": everything, "source": everything,
	"sql": "DB_DEFAULT",
}

// Uses lists the variables that a pipeline's own text may read, each once.
func Uses(p *syntax.Pipeline) []Use {
	var found uses
	found.inPipeline(p, nil)
	return found
}

type uses []Use

func (u *uses) add(name string, doubtful bool, bound []string) {
	if slices.Contains(bound, name) {
		return
	}
	if i := slices.IndexFunc(*u, func(use Use) bool { return use.Name == name }); i >= 0 {
		(*u)[i].Doubtful = (*u)[i].Doubtful && doubtful
	} else {
		*u = append(*u, Use{name, doubtful})
	}
}

func (u *uses) inPipeline(p *syntax.Pipeline, bound []string) {
	bound = slices.Clip(bound)
	for _, param := range p.Params {
		bound = append(bound, param.ID)
	}
	for _, stage := range p.Stages {
		u.inArg(stage.Name, bound)
		for _, arg := range stage.Args {
			u.inArg(arg, bound)
		}
		for _, setting := range stage.Env {
			u.inArg(setting.Value, bound)
		}
		for _, redirect := range stage.Stderr {
			u.inArg(redirect.Target, bound)
		}
		if name, _ := stage.Name.Literal(); (name == "load" || name == "store") &&
			slices.ContainsFunc(stage.Args, isComputed) {
			u.add(everything, true, nil)
		}
	}
}

func isComputed(arg syntax.Arg) bool {
	word, literal := arg.(*syntax.Word)
	if literal {
		_, literal = word.Literal()
	}
	return !literal
}

func (u *uses) inArg(arg syntax.Arg, bound []string) {
	switch arg := arg.(type) {
	case *syntax.Pipeline:
		u.inPipeline(arg, bound)
	case *syntax.Lambda:
		for _, name := range syntax.FreeNames(arg) {
			u.add(name, false, bound)
		}
	case *syntax.Word:
		if text, _ := arg.Literal(); syntax.IsIdentifier(text) {
			u.add(text, true, bound)
		}
		for _, name := range arg.DollarNames() {
			u.add(name, true, bound)
		}
		for _, part := range arg.Parts {
			if part.Quoting == syntax.Computed {
				u.inArg(part.Expr, bound)
			}
		}
	}
}
