package syntax

import "slices"

// IsBlock tells a block of commands from a lone pipeline.
func (p *Pipeline) IsBlock() bool { return p.Chains != nil }

// HasDefaults says whether any parameter has a default or takes the rest, which makes the others required.
func (p *Pipeline) HasDefaults() bool {
	return slices.ContainsFunc(p.Params, func(param *Parameter) bool { return !param.IsPlain() })
}

// Param finds a parameter by name, or gives nil.
func (p *Pipeline) Param(name string) *Parameter {
	for _, param := range p.Params {
		if param.ID == name {
			return param
		}
	}
	return nil
}

// LastStage is the last stage that is written in the pipeline itself, or else one
// without a name that stands for the whole.
func (p *Pipeline) LastStage() *Stage {
	if p.IsBlock() {
		return &Stage{Span: p.Span, Name: &Word{Span: p.Span}}
	}
	return p.Stages[len(p.Stages)-1]
}

// IsPlain says whether the parameter is only a name.
func (p *Parameter) IsPlain() bool { return p.Default == nil && !p.Rest }

// MissingSemicolon is the message about a suspect line.
func MissingSemicolon(word string) string {
	return word + " would continue the command above: end the line above with ;, or indent this one"
}

// Inspect calls visit on a node and, unless it returns false, on the commands, stages,
// arguments and expressions inside it.
func Inspect(node Node, visit func(Node) bool) {
	if visit(node) {
		for _, child := range Inside(node) {
			Inspect(child, visit)
		}
	}
}

// Inside lists the nodes directly inside another.
func Inside(node Node) []Node {
	switch node := node.(type) {
	case *Chain:
		var commands []Node
		for _, link := range node.Links {
			commands = append(commands, link.Command)
		}
		return commands
	case *Assignment:
		return []Node{node.Value}
	case *Pipeline:
		return slices.Concat(nodes(node.Params), nodes(node.Stages), nodes(node.Chains))
	case *Parameter:
		if node.Default != nil {
			return []Node{node.Default}
		}
	case *Stage:
		return insideStage(node)
	case *Word:
		return insideWord(node)
	case *Spread:
		return []Node{node.Items}
	case *Commands:
		return []Node{node.Pipeline}
	case Expr:
		return nodes(Children(node))
	}
	return nil
}

func nodes[T Node](list []T) []Node {
	converted := make([]Node, len(list))
	for i, node := range list {
		converted[i] = node
	}
	return converted
}

func insideStage(stage *Stage) []Node {
	inside := append([]Node{stage.Name}, nodes(stage.Args)...)
	for _, setting := range stage.Env {
		inside = append(inside, setting.Value)
	}
	if stage.Stdin != nil {
		inside = append(inside, stage.Stdin)
	}
	for _, redirect := range stage.Stderr {
		if redirect.Target != nil {
			inside = append(inside, redirect.Target)
		}
	}
	return inside
}

func insideWord(word *Word) []Node {
	var inside []Node
	for _, part := range word.Parts {
		if part.Expr != nil {
			inside = append(inside, part.Expr)
		}
		if part.Dollar != nil {
			inside = append(inside, part.Dollar)
		}
	}
	return inside
}
