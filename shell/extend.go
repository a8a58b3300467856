package shell

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Function is a Go function that expressions can call. The context ends when the
// command is interrupted. An error, or a panic, is raised as a RuntimeError. The
// branches of a fork may call it at the same time.
type Function func(ctx context.Context, args ...any) (any, error)

// AddFunction assigns a Go function to a variable.
func (s *Session) AddFunction(name string, f Function) error {
	builtin := value.IO(name+"(*args)", "A function of the program that embeds the shell.",
		func(t *value.Thread, args []any) any {
			converted := s.fieldsToGo(t, args[0].(value.Tuple))
			var result any
			var err error
			t.Wait(func() {
				err = guard(func() (err error) {
					result, err = f(t.Context(), converted...)
					return err
				})
			})
			t.Poll()
			if err != nil {
				panic(value.RuntimeError.New("%s: %v", name, err))
			}
			return s.fromGo(result, value.Nesting{})
		})
	return s.core.Do(context.Background(), nil, func(*value.Thread) error { return s.core.SetVariable(name, builtin) })
}

// guard keeps the embedding program's panic from being taken for one of ours.
func guard(f func() error) (err error) {
	defer func() {
		if panicked := recover(); panicked != nil {
			err = fmt.Errorf("panic: %v", panicked)
		}
	}()
	return f()
}

// Operator starts one run of a Go operator. Args are its arguments: a string for
// a word, and the value of an expression. Emit sends a row downstream; the stage
// may call it from its Row and End only, and must return any error that it gives.
//
// An operator and its stage hold the session's lock, so they must not call the
// session's methods.
type Operator func(ctx context.Context, args []any, emit func(fields ...any) error) (Stage, error)

// Stage is one run of an [Operator]. Either function may be nil. An error that did
// not come from emit ends the command.
type Stage struct {
	// Row takes the fields of each row that is piped in.
	Row func(fields []any) error
	// End is called after the last row. An operator that comes first in its
	// pipeline makes its rows here.
	End func() error
}

// reservedOperators are those whose names a program's own operator may not take. The
// list never grows, so that a new operator of the shell's cannot break a program.
const reservedOperators = `args assign bash bg case cast cd chart difference dirs download edit env exit expand
	fg filter fork gen head help history import intersect jobs join load ls map popd ps pushd pwd read red reduce
	remote reverse run select sort source sql squish store sudo table tail timer trace union unique upload version
	window write ws`

// addedOperators is the names that AddOperator has been given.
type addedOperators struct{ names []string }

// AddOperator adds an operator. Summary is what help says of it. The names of the core
// operators, such as map, are refused; any other operator of that name is hidden.
func (s *Session) AddOperator(name, summary string, operator Operator) error {
	declared := &op.Op{
		Name: name, Summary: summary, Place: op.Anywhere,
		Operands: []op.Operand{{Name: "ARG", Kind: op.Value, Optional: true, Many: true,
			Help: "A word or an expression."}},
		Start: func(c *op.Call) (op.Stage, error) { return s.startOperator(c, operator) },
	}
	return s.core.Do(context.Background(), nil, func(*value.Thread) error {
		table := s.core.Operators()
		added := op.Service[addedOperators](s.core.Services())
		switch {
		case !syntax.IsIdentifier(name):
			return fmt.Errorf("%q cannot name an operator", name)
		case slices.Contains(added.names, name) || slices.Contains(strings.Fields(reservedOperators), name):
			return errors.New("there is already an operator named " + name)
		}
		added.names = append(added.names, name)
		table.Add(declared)
		return nil
	})
}

func (s *Session) startOperator(c *op.Call, operator Operator) (op.Stage, error) {
	var args []any
	for _, argument := range c.All("ARG") {
		args = append(args, s.toGo(c.Thread, argument.Value, value.Nesting{}))
	}
	emit := func(fields ...any) error {
		var row *value.List
		if err := value.Try(func() { row = s.fromGo(fields, value.Nesting{}).(*value.List) }); err != nil {
			return err
		}
		return c.EmitValue(value.Tuple(row.Items))
	}
	var stage Stage
	if err := guard(func() (err error) {
		stage, err = operator(c.Thread.Context(), args, emit)
		return err
	}); err != nil {
		return op.Stage{}, err
	}
	var running op.Stage
	if stage.Row != nil {
		running.Push = func(row stream.Row) error {
			fields := s.fieldsToGo(c.Thread, row.Fields())
			return guard(func() error { return stage.Row(fields) })
		}
	}
	if stage.End != nil {
		running.End = func() error { return guard(stage.End) }
	}
	return running, nil
}
