package syntax

import "slices"

// Use is a variable that some code names but does not bind.
type Use struct {
	Name string
	// Doubtful is set if it only occurs as a word, which may be mere text.
	Doubtful bool
}

// Everything stands for the variables of code that finds them by computed names.
const Everything = "*"

// Uses lists the variables around it that a pipeline's text may read or assign, each once.
// Its own locals count, since one that has no value yet is looked for outside.
func Uses(p *Pipeline) []Use {
	var found uses
	found.in(p, nil)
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

func (u *uses) in(node Node, bound []string) {
	switch node := node.(type) {
	case *Pipeline:
		bound = u.inParams(node, bound)
	case *Parameter:
		return
	case *Assignment:
		u.add(node.Name.ID, true, bound)
	case *Stage:
		name, _ := node.Name.Literal()
		if (name == "load" || name == "store") && slices.ContainsFunc(node.Args, isComputed) {
			u.add(Everything, true, nil)
		}
	case *Word:
		if text, _ := node.Literal(); IsIdentifier(text) {
			u.add(text, true, bound)
		}
		for _, name := range node.DollarNames() {
			u.add(name, true, bound)
		}
	case *Lambda:
		for _, name := range FreeNames(node) {
			u.add(name, false, bound)
		}
		return
	}
	for _, child := range Inside(node) {
		u.in(child, bound)
	}
}

// inParams gives the names that are bound inside a pipeline.
func (u *uses) inParams(p *Pipeline, outside []string) []string {
	bound := slices.Clip(outside)
	for _, param := range p.Params {
		if param.Default != nil {
			u.in(param.Default, outside)
		}
		bound = append(bound, param.ID)
	}
	return bound
}

func isComputed(arg Arg) bool {
	word, literal := arg.(*Word)
	if literal {
		_, literal = word.Literal()
	}
	return !literal
}
