package kernel

import (
	"marceau/internal/eval/engine"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// Fold is the kernel that reduces a column of numbers with a function of the
// result so far and a number. One goroutine uses it at a time.
type Fold struct {
	program[func()]
	function *engine.Function
	kind     stream.Kind

	column   *stream.Column
	initial  any
	next, to int
	result   func() any
	// boxed is set if the result may hold an iterator that the kernel made.
	boxed bool
}

// NewFold makes the kernel of a reducing function.
func NewFold(f *engine.Function) *Fold {
	k := &Fold{function: f}
	k.build = k.compileFold
	return k
}

// Run folds part of a column into a result for as long as it can, and says how many values it took.
func (k *Fold) Run(t *value.Thread, result any, column *stream.Column, from, to int) (folded any, taken int) {
	// None is where every fold starts, and would cost the result its type.
	if result == nil || column.Kind != stream.Ints && column.Kind != stream.Floats {
		return result, 0
	}
	if k.kind != column.Kind {
		k.kind, k.run = column.Kind, nil
	}
	k.column, k.initial, k.next, k.to = column, result, from, to
	for retry := k.ready(); retry; {
		k.run.resetArenas()
		var ok bool
		if ok, retry = k.attempt(t, k.entry); retry || k.refusal != "" {
			k.next = from
		} else if !ok && k.boxed && k.next > from {
			// The row that failed may have drawn on that iterator, so stop short of it.
			k.next, k.to, retry = from, k.next, t.Interrupted() == nil
		}
	}
	if k.next == from {
		return result, 0
	}
	k.calls += k.next - from
	return k.result(), k.next - from
}

func (k *Fold) compileFold(c *compiler) func() {
	var item node = computed(func() int { return k.column.Ints[k.next] })
	if k.kind == stream.Floats {
		item = computed(func() float64 { return k.column.Floats[k.next] })
	}
	site := k.function.Syntax()
	var initial node = reading(&k.initial)
	if !c.lessons.general[site] {
		initial = c.narrow(site, initial)
	}
	if k.boxed = !isScalar(initial); k.boxed { // It must be assigned in one step, since a failure leaves it as the result.
		initial = boxed(initial)
	}
	acc := initial.newVariable(c)
	begin, update := acc.assign(initial), acc.assign(c.enter(k.function, &group{items: []node{acc, item}}))
	if update == nil {
		c.lessons.generalise(site)
	}
	k.result = acc.box()
	// Only ints and floats are sure to be quick.
	r, slow := c.run, !is[int](acc) && !is[float64](acc)
	return func() {
		for begin(); k.next < k.to; k.next++ {
			if slow {
				r.poll()
			}
			update()
		}
	}
}
