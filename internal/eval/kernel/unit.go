// Package kernel runs hot code. It lowers the programs of package ir to Go closures, which package
// native may speed up, keeps their versions for reuse, and has the ways in: a function's call, a map or a
// select of a batch, a fold, and a generator.
package kernel

import (
	"errors"
	"slices"
	"sync"

	"marceau/internal/eval/engine"
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// Limits on what one unit may cost.
const (
	maxVersions = 200
	// maxRedefinitions is how often a function that it inlines may change before it is called instead.
	maxRedefinitions = 4
	// A unit is dropped once more than one call in failureRatio has failed, and more than tolerableFailures in all.
	tolerableFailures = 50
	failureRatio      = 3
)

// unit is one way to compile some code, with its type feedback and its latest version. Every
// closure of the code, on every core, uses the same one.
type unit struct {
	// mutex guards a unit that workers use. The interpreter lock guards the others.
	mutex sync.Mutex

	feedback ir.Feedback
	// current is nil when another version is due.
	current *version
	refusal *ir.Refusal

	versions, redefinitions int
}

// version is a program, with the instances of it that nobody is running.
type version struct {
	*ir.Program
	schedule *schedule
	idle     []*instance
}

// client is what a unit needs to know of whoever runs it.
type client struct {
	// owner tells one environment from another.
	owner   *engine.Function
	env     func() ir.Environment
	compile func(feedback *ir.Feedback) (*ir.Program, *ir.Refusal)
	// prepare, if set, readies a new instance before its program is lowered.
	prepare func(in *instance)
	report  *engine.KernelReport
}

// instance is a version as closures, with variables of its own. One goroutine uses it at a time.
type instance struct {
	primitive.Machine
	lowering
	version *version
	params  []primitive.Code
	body    primitive.Code
	// arguments and result are params and body, in an instance for calls.
	arguments []*primitive.Value
	result    primitive.Operand[primitive.Value]
	// batch is set in an instance of a Step.
	batch *batchCode

	// owner is the function that it was last bound for. Stamp is the sum of the versions that the watched cells had.
	owner   *engine.Function
	watched []*engine.Cell
	stamp   int
}

// takeBound gives an idle instance that is still bound to a function, or nil.
func (u *unit) takeBound(owner *engine.Function) *instance {
	if u.current == nil || len(u.current.idle) == 0 {
		return nil
	}
	idle := u.current.idle
	in := idle[len(idle)-1]
	if in.owner != owner || in.isStale() {
		return nil
	}
	u.current.idle = idle[:len(idle)-1]
	return in
}

// take gives an instance of the latest version that is right for a client, or nil if there is none.
func (u *unit) take(c *client) *instance {
	env := c.env()
	for u.refusal == nil {
		if u.current == nil {
			u.compile(c)
		} else if u.fits(env) {
			in := u.current.instance(c)
			in.bind(c.owner, env)
			return in
		}
	}
	c.report.Refusal = u.refusal.Reason
	return nil
}

func (u *unit) compile(c *client) {
	u.versions++
	c.report.Versions++
	if u.versions > maxVersions {
		u.refuse("its types or its variables keep changing")
		return
	}
	program, refusal := c.compile(&u.feedback)
	if refusal != nil {
		u.refusal = refusal
		return
	}
	u.current = &version{Program: program, schedule: newSchedule(program, c.env().Globals.MachineCode)}
}

func (u *unit) refuse(reason string) { u.current, u.refusal = nil, &ir.Refusal{Reason: reason} }

// fits checks the guards on the variables from outside. If one fails, the next version will not have it.
func (u *unit) fits(env ir.Environment) bool {
	for _, capture := range u.current.Captures {
		if capture.Fits(env) {
			continue
		}
		v, _ := capture.Fetch(env)
		if _, callable := v.(value.Callable); callable && u.redefinitions < maxRedefinitions {
			u.redefinitions++
		} else {
			u.feedback.Vary(capture, env)
		}
		u.current = nil
	}
	return u.current != nil
}

// collect takes an instance's type feedback, and says whether a better version is to be had.
func (u *unit) collect(in *instance) (outdated bool) {
	if len(in.Observed) > 0 {
		if u.feedback.Add(in.Observed) {
			u.current = nil
		}
		in.Observed = in.Observed[:0]
	}
	return in.version != u.current
}

// put is collect for an instance that is no longer in use.
func (u *unit) put(in *instance) (outdated bool) {
	outdated = u.collect(in)
	if !outdated {
		u.current.idle = append(u.current.idle, in)
	}
	return outdated
}

// failsTooOften says why speculation should stop, after a call has failed, or else gives "".
func failsTooOften(calls, failures int, err error) string {
	switch {
	case failures <= tolerableFailures || failures*failureRatio <= calls:
		return ""
	case errors.Is(err, value.ErrSideEffect):
		return "it has side effects"
	}
	return "too many of its calls fail"
}

func (v *version) instance(c *client) *instance {
	if last := len(v.idle) - 1; last >= 0 {
		in := v.idle[last]
		v.idle = v.idle[:last]
		return in
	}
	in := &instance{version: v}
	in.Exact, in.Stale = v.Exact, in.isStale
	in.lowering = lowering{
		schedule: v.schedule, machine: &in.Machine, held: map[*ir.Instr]primitive.Code{},
		vars: map[*ir.Var]primitive.Code{}, procedures: map[*ir.Procedure]*procedure{},
		applied: map[*ir.Instr]*primitive.Call{},
	}
	in.params = in.operands(v.Params)
	if c.prepare != nil {
		c.prepare(in)
	}
	in.body = in.entry(v.Body)
	if in.refused {
		v.schedule = newSchedule(v.Program, false)
		return v.instance(c)
	}
	return in
}

// bind gives an instance the variables of one closure.
func (in *instance) bind(owner *engine.Function, env ir.Environment) {
	in.owner, in.watched = owner, in.watched[:0]
	for _, capture := range in.version.Captures {
		cell := capture.Cell(env)
		v, _ := capture.Fetch(env)
		if capture.ByCell {
			v = cell
		} else if cell != nil {
			in.watched = append(in.watched, cell)
		}
		if capture.Param != nil {
			set(in.variableOf(capture.Param), v)
		}
	}
	in.stamp = in.sumOfVersions()
}

// set gives a variable a value that is known to fit it.
func set(variable primitive.Code, v any) {
	switch variable := variable.(type) {
	case primitive.Operand[int]:
		*variable.At = v.(int)
	case primitive.Operand[float64]:
		*variable.At = v.(float64)
	case primitive.Operand[bool]:
		*variable.At = v.(bool)
	case primitive.Operand[string]:
		*variable.At = v.(string)
	case primitive.Operand[primitive.Value]:
		*variable.At = primitive.ValueOf(v)
	}
}

func (in *instance) sumOfVersions() (sum int) {
	for _, cell := range in.watched {
		sum += cell.Version()
	}
	return sum
}

func (in *instance) isStale() bool { return in.sumOfVersions() != in.stamp }

// hasRoom says whether the program can run on a thread without meeting the limit on calls.
func (in *instance) hasRoom(t *value.Thread) bool {
	return t.Depth()+in.version.Depth <= t.DepthLimit()
}

// speculate runs work, which calls the body.
func (in *instance) speculate(t *value.Thread, work func()) error {
	if !in.hasRoom(t) {
		return primitive.ErrGaveUp
	}
	in.Start(t)
	depth := t.Depth()
	return in.finish(t, depth, t.Speculate(work))
}

func (in *instance) finish(t *value.Thread, depth int, err error) error {
	t.SetDepth(depth)
	if err != nil {
		for _, s := range in.savers {
			s.forget()
		}
	}
	return err
}

// locate makes of what exact code has raised just what the VM would have.
func (in *instance) locate(t *value.Thread, f *engine.Function, err error) error {
	site := in.Site
	if site == nil {
		return err
	}
	for _, outer := range slices.Backward(append(in.Callers, site)) {
		if outer.Consumer != nil && engine.OutOfGenerator(err) != err { //nolint:errorlint // Is it the very same?
			err, site = engine.OutOfGenerator(err), outer.Consumer
		}
	}
	f.Globals().Locate(t, err, site.Span, site.Scope.Visible(f.Cells()))
	return err
}
