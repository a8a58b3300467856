package op

import (
	"strings"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
)

// Usage is the operator's synopsis, such as "gen [-p|--pad WIDTH] [COUNT] [START]".
func (o *Op) Usage() string {
	words := []string{o.Name}
	for _, flag := range o.Flags {
		words = append(words, "["+flag.Usage()+"]")
	}
	for _, operand := range o.Operands {
		words = append(words, operand.Usage())
	}
	return strings.Join(words, " ")
}

// Spellings lists the ways to write the flag.
func (f Flag) Spellings() []string {
	if f.Short == 0 {
		return []string{"--" + f.Long}
	}
	return []string{"-" + string(f.Short), "--" + f.Long}
}

// Usage is the flag with its value, such as "-p|--pad WIDTH".
func (f Flag) Usage() string {
	text := strings.Join(f.Spellings(), "|")
	switch {
	case f.Value == "":
		return text
	case f.Optional:
		return text + " [" + f.Value + "]"
	}
	return text + " " + f.Value
}

// Usage is the operand's name, marked if it is optional or repeats.
func (o Operand) Usage() string {
	text := o.Name
	if o.Many {
		text += " ..."
	}
	if o.Optional {
		return "[" + text + "]"
	}
	return text
}

// FlagSpellings lists the ways to write all the operator's flags.
func (o *Op) FlagSpellings() []string {
	var spellings []string
	for _, flag := range o.Flags {
		spellings = append(spellings, flag.Spellings()...)
	}
	return spellings
}

// PipelineUsage is the synopsis of a stored pipeline, such as "backup FOLDER [--keep KEEP] [--dry-run]".
func PipelineUsage(name string, p *engine.Pipeline) string {
	words := []string{name}
	for i, param := range p.Syntax.Params {
		switch operand := strings.ToUpper(param.ID); {
		case !p.Syntax.HasDefaults():
			words = append(words, "["+param.ID+"]")
		case param.Rest:
			words = append(words, "["+operand+" ...]")
		case param.Default == nil:
			words = append(words, operand)
		case IsSwitch(p, i):
			words = append(words, "["+ParameterFlag(param)+"]")
		default:
			words = append(words, "["+ParameterFlag(param)+" "+operand+"]")
		}
	}
	return strings.Join(words, " ")
}

// ParameterFlag is the flag that sets a parameter.
func ParameterFlag(param *syntax.Parameter) string {
	return "--" + strings.ReplaceAll(param.ID, "_", "-")
}

// IsSwitch says whether a parameter is set by its flag alone.
func IsSwitch(p *engine.Pipeline, position int) bool {
	if p.Syntax.Params[position].Default == nil {
		return false
	}
	on, isBool := p.Defaults[position].(bool)
	return isBool && !on
}
