package kernel

import (
	"math"

	"marceau/internal/eval/engine"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// Function is the kernel that a function uses when it is called with boxed arguments.
type Function struct {
	program[func() any]
	args []any
	busy bool
}

// Specialise makes a function's kernel, which is compiled at its first call.
func Specialise(f *engine.Function) engine.Kernel {
	k := &Function{}
	k.build = func(c *compiler) func() any { return c.enter(f, reading(&k.args)).box() }
	return k
}

// Call implements engine.Kernel.
func (k *Function) Call(t *value.Thread, args []any) (result any, ok bool) {
	if k.busy || !k.ready() {
		return nil, false
	}
	k.calls++
	k.busy, k.args = true, args
	for retry := true; retry; {
		k.run.resetArenas()
		ok, retry = k.attempt(t, func() { result = k.entry() })
	}
	k.busy, k.args = false, nil
	return result, ok
}

// Report implements engine.Kernel.
func (p *program[Entry]) Report() engine.KernelReport {
	return engine.KernelReport{Calls: p.calls - p.failures, Failures: p.failures, Columns: p.columns, Refusal: p.refusal}
}

// enter compiles a call of f with the fields of a row: a group, or a stable node of a slice.
func (c *compiler) enter(f *engine.Function, row node) node {
	if fields, ok := row.(*group); ok {
		args, fit := withDefaults(f, fields.items)
		if !fit {
			refuse("its parameters do not fit the rows")
		}
		return c.callFunction(f, args)
	}
	all, _ := asItems(row)
	n, rest := positionalCount(f.Syntax())
	if n < 0 {
		refuse("it has keyword parameters")
	}
	params, least, most := leading(all, n), n, n
	for i := n - 1; i >= 0 && f.Syntax().Params[i].Default != nil; i-- {
		least = i
		given := c.order(nil, syntax.Greater, all.length(), fixed(i))
		params[i] = c.either(given, params[i], constantOf(f.Signature().Defaults[i]))
	}
	for i := range params {
		params[i] = c.narrow(f.Syntax().Params[i].Name, params[i])
	}
	if rest {
		most = math.MaxInt
		params = append(params, c.restOf(f.Syntax().Params[n].Name, all, n))
	}
	result := c.body(f.Syntax(), rootScope(f.Cells(), f.Globals()), params)
	if least == 0 && rest {
		return result
	}
	return result.after(wantLength(all, least, most))
}

// restOf gives the value of *rest. Boxed fields are unboxed while all are ints.
func (c *compiler) restOf(site syntax.Node, all sequence, skip int) node {
	rest := all.as(false)
	if skip > 0 {
		tuple, _ := asItems(rest)
		rest = tuple.slice(c, slicePositions([]node{fixed(skip), nil, nil}))
	}
	fields, isBoxed := rest.(*of[[]any])
	if !isBoxed || c.lessons.general[site] {
		return rest
	}
	memory, other := arenaOf[int](c), c.escape(site)
	return through(fields, func(fields []any) []int {
		ints := memory.take(len(fields))
		for i, field := range fields {
			var ok bool
			if ints[i], ok = field.(int); !ok {
				other()
			}
		}
		return ints
	})
}
