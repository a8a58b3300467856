package kernel

import (
	"maps"

	"marceau/internal/eval/ir"
)

// live is the instructions and the variables whose values may yet be read.
type live struct {
	instrs map[*ir.Instr]bool
	vars   map[*ir.Var]bool
}

func (l live) clone() live { return live{maps.Clone(l.instrs), maps.Clone(l.vars)} }

func (l live) use(args ...*ir.Instr) {
	for _, arg := range args {
		if arg.Op != ir.Const {
			l.instrs[arg] = true
		}
		// A load may just stand for its variable.
		if arg.Op == ir.Load {
			l.vars[arg.Var] = true
		}
	}
}

// findLive notes what each call in a procedure must save, since the callee may be the procedure itself.
func (s *schedule) findLive(p *ir.Procedure) {
	s.liveBefore(p.Body, live{map[*ir.Instr]bool{}, map[*ir.Var]bool{}})
}

// liveBefore turns what is live after a block into what is live before it. No store ends a variable's life.
func (s *schedule) liveBefore(b *ir.Block, l live) {
	l.use(b.Result)
	for i := len(b.Instrs) - 1; i >= 0; i-- {
		in := b.Instrs[i]
		delete(l.instrs, in)
		switch in.Op {
		case ir.Call:
			s.saved[in] = l.clone()
		case ir.If:
			other := l.clone()
			s.liveBefore(in.Blocks[0], l)
			s.liveBefore(in.Blocks[1], other)
			maps.Copy(l.instrs, other.instrs)
			maps.Copy(l.vars, other.vars)
		case ir.Load, ir.Once:
			l.vars[in.Var] = true
		}
		if in.Op != ir.If && len(in.Blocks) > 0 {
			useAll(in, l)
			s.liveBefore(in.Blocks[0], l)
			for _, param := range in.Params {
				delete(l.instrs, param)
			}
		}
		l.use(in.Args...)
	}
}

// useAll makes live all that a loop takes from outside itself, as its next iteration may read any of that.
func useAll(loop *ir.Instr, l live) {
	inner := live{map[*ir.Instr]bool{}, l.vars}
	own := map[*ir.Instr]bool{}
	visit := func(in *ir.Instr) {
		own[in] = true
		for _, param := range in.Params {
			own[param] = true
		}
		inner.use(in.Args...)
		for _, b := range in.Blocks {
			inner.use(b.Result)
		}
		if in.Op == ir.Load || in.Op == ir.Once {
			l.vars[in.Var] = true
		}
	}
	loop.Blocks[0].Walk(visit)
	visit(loop)
	for in := range inner.instrs {
		if !own[in] {
			l.instrs[in] = true
		}
	}
}
