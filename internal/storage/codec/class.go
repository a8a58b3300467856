package codec

import "marceau/internal/value"

// classKindName is the kind of a named tuple's class, which is the one sort of
// type that is data.
const classKindName = "class"

// libraryClasses holds the classes that have more to them than their fields.
var libraryClasses = map[string]*value.TupleClass{}

// RegisterClass has a class of named tuples encoded by its name alone, so that it
// keeps its methods. Call it from init.
func RegisterClass(class *value.TupleClass) { libraryClasses[class.Type.QualifiedName()] = class }

func init() {
	kindsByName[classKindName] = &kind{name: classKindName, join: func(p *Parts) any { return joinClass(p).Type }}
}

func classParts(class *value.TupleClass) []any {
	name := class.Type.QualifiedName()
	if libraryClasses[name] == class {
		return []any{name}
	}
	return []any{name, value.ListOf(class.Headings()), class.IsTable(), value.Tuple(class.Defaults)}
}

func joinClass(p *Parts) *value.TupleClass {
	if len(p.items) == 1 {
		if class := libraryClasses[Part[string](p)]; class != nil {
			return class
		}
	}
	if p.Classes == nil {
		return newClass(p)
	}
	description := value.Repr(value.Tuple(p.items))
	if class := newClass(p); p.Classes[description] == nil {
		p.Classes[description] = class
	}
	return p.Classes[description]
}

func newClass(p *Parts) *value.TupleClass {
	name := Part[string](p)
	fields := p.Strings()
	isTable := Part[bool](p)
	defaults := Part[value.Tuple](p)
	if len(defaults) > len(fields) {
		panic(malformed("a class has more defaults than fields"))
	}
	if isTable {
		return value.NewTableClass(fields)
	}
	return value.NewTupleClass(name, fields, defaults...)
}
