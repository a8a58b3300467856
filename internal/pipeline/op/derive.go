package op

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// wholeName is the variable that holds the record.
const wholeName = "row"

// reference is a place where a function may name a column: price, row.price or row['Price'].
type reference struct {
	name string
	form referenceForm
}

// parameter gives a name that no user can write, so that it hides nothing, as in max(max, 1).
func (r reference) parameter() string { return strconv.Quote(r.name) + strconv.Itoa(int(r.form)) }

type referenceForm int

const (
	asVariable referenceForm = iota
	asAttribute
	asSubscript
)

// replaceReferences copies a function's body, with what replace gives for each reference, unless that is nil.
func replaceReferences(f *syntax.Lambda, replace func(reference, syntax.Span) syntax.Expr) syntax.Expr {
	var called syntax.Expr // A call is visited just before its function.
	return syntax.Rewrite(f, func(e syntax.Expr, bound []string) syntax.Expr {
		if call, ok := e.(*syntax.Call); ok {
			called = call.Func
		}
		ref, variable := referenceIn(e)
		if variable == nil || e == called || slices.Contains(bound, variable.ID) ||
			ref.form != asVariable && variable.ID != wholeName {
			return nil
		}
		return replace(ref, e.Where())
	})
}

// referenceIn gives the reference that an expression has the form of, with its variable, or else nil.
func referenceIn(e syntax.Expr) (ref reference, variable *syntax.Name) {
	switch e := e.(type) {
	case *syntax.Name:
		return reference{e.ID, asVariable}, e
	case *syntax.Attribute:
		if !strings.HasPrefix(e.Name.ID, "_") {
			variable, _ = e.X.(*syntax.Name)
			return reference{e.Name.ID, asAttribute}, variable
		}
	case *syntax.Index:
		if key, ok := e.Key.(*syntax.Constant); ok && value.TypeOf(key.Value) == value.StrType {
			variable, _ = e.X.(*syntax.Name)
			return reference{key.Value.(string), asSubscript}, variable
		}
	}
	return reference{}, nil
}

// named lists the function's variables that might be columns.
func (f *ByName) named() []*Column {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.variables != nil {
		return f.variables
	}
	f.variables = []*Column{}
	if f.takesRecord() {
		return f.variables
	}
	for _, name := range Variables(f.function.Syntax()) {
		cells := f.function.Cells()
		cell := cells[slices.IndexFunc(cells, func(cell *engine.Cell) bool { return cell.Name() == name.ID })]
		find := func(columns *record.Columns) int { return columns.Index(name.ID) }
		f.variables = append(f.variables, &Column{Name: name.ID, find: find, variable: cell})
	}
	return f.variables
}

// Variables lists the first use of each name that a function without parameters would take for a column.
func Variables(f *syntax.Lambda) (names []*syntax.Name) {
	replaceReferences(f, func(ref reference, at syntax.Span) syntax.Expr {
		isListed := func(name *syntax.Name) bool { return name.ID == ref.name }
		if ref.form == asVariable && !slices.ContainsFunc(names, isListed) {
			names = append(names, &syntax.Name{Span: at, ID: ref.name})
		}
		return nil
	})
	return names
}

// argumentFor gives what a reference stands for in records with some columns, unless it keeps its usual meaning.
func (f *ByName) argumentFor(ref reference, columns *record.Columns) (position int, ok bool) {
	switch ref.form {
	case asAttribute:
		position = columns.Index(ref.name)
		return position, position >= 0 && columns.Index(wholeName) < 0
	case asSubscript:
		position = columns.Column(ref.name)
		return position, position >= 0 && columns.Index(wholeName) < 0
	}
	variables := f.named()
	variable := variables[slices.IndexFunc(variables, func(v *Column) bool { return v.Name == ref.name })]
	held, defined := variable.variable.Value()
	_, isFunction := held.(value.Callable)
	isData := defined && !isFunction
	position = variable.In(columns)
	switch {
	case position >= 0:
		// In (n > N), with a variable N, one column n cannot be meant twice.
		exact := columns.Fields[position]
		namedExactly := slices.ContainsFunc(variables, func(v *Column) bool { return v.Name == exact })
		return position, !isData || exact == ref.name || !namedExactly
	case ref.name == wholeName:
		return WholeRecord, true
	}
	return Lacking, variable.found() && !isData
}

// Bind derives the function for records with some columns. Any goroutine may call it.
func (f *ByName) Bind(columns *record.Columns) Binding {
	if f.takesRecord() {
		return Binding{Function: f.function, Arguments: []int{WholeRecord}}
	}
	var b Binding
	var references []reference
	original := f.function.Syntax()
	lambda := &syntax.Lambda{Span: original.Span}
	lambda.Body = replaceReferences(original, func(ref reference, at syntax.Span) syntax.Expr {
		position, ok := f.argumentFor(ref, columns)
		if !ok {
			return nil
		}
		param := &syntax.Name{Span: at, ID: ref.parameter()}
		if !slices.Contains(references, ref) {
			references, b.Arguments = append(references, ref), append(b.Arguments, position)
			lambda.Params = append(lambda.Params, syntax.Param{Name: param, Kind: syntax.Ordinary})
		}
		return param
	})
	_, isName := lambda.Body.(*syntax.Name)
	b.IsCell = isName && len(b.Arguments) == 1 && b.Arguments[0] != WholeRecord
	if references == nil {
		b.Arguments = []int{unused}
		lambda.Params = []syntax.Param{{Name: &syntax.Name{Span: original.Span, ID: " "}, Kind: syntax.Ordinary}}
	}
	key := variantKey{original: original}
	for _, param := range lambda.Params {
		key.references += param.Name.ID
	}
	b.Function = f.functionOf(key, lambda)
	b.guarded = sync.OnceValue(func() *engine.Function {
		key.forNone = f // The guard depends on the variables of this run.
		if variables := b.Function.Cells(); !slices.ContainsFunc(variables, isUndefined) {
			lambda = guarded(lambda, variables)
		}
		return f.functionOf(key, lambda)
	})
	return b
}

func isUndefined(cell *engine.Cell) bool {
	_, defined := cell.Value()
	return !defined
}

// addReads adds the columns that the function may name.
func (f *ByName) addReads(tree *stream.KeyTree) {
	if f.takesRecord() {
		addMembersRead(tree, f.function.Syntax())
		return
	}
	replaceReferences(f.function.Syntax(), func(ref reference, at syntax.Span) syntax.Expr {
		tree.AddColumn(ref.name)
		tree.Whole = tree.Whole || ref == reference{wholeName, asVariable}
		return &syntax.Name{Span: at}
	})
}

func (f *ByName) functionOf(key variantKey, lambda *syntax.Lambda) *engine.Function {
	variant := Service[variants](&f.call.Command.Services).compile(key, lambda)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	i := slices.IndexFunc(f.derived, func(d derivedFunction) bool { return d.variant == variant })
	if i < 0 {
		i, f.derived = len(f.derived), append(f.derived, derivedFunction{variant, variant.Of(f.function)})
	}
	return f.derived[i].function
}

// variants is the service by which all the runs of an inner pipeline share the code that is derived.
type variants struct {
	mutex    sync.Mutex
	compiled map[variantKey]engine.Variant
}

type variantKey struct {
	original   *syntax.Lambda
	references string
	// forNone is set for the one that takes rows with a None.
	forNone *ByName
}

// maxVariants keeps a command that makes functions for ever from piling them up.
const maxVariants = 1000

func (v *variants) compile(key variantKey, lambda *syntax.Lambda) engine.Variant {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	variant, ok := v.compiled[key]
	if !ok {
		if v.compiled == nil || len(v.compiled) == maxVariants {
			v.compiled = map[variantKey]engine.Variant{}
		}
		variant = engine.CompileVariant(lambda)
		v.compiled[key] = variant
	}
	return variant
}
