package kernel

import "marceau/internal/eval/ir"

// schedule says which instructions need no variable of their own.
type schedule struct {
	// nested holds those that are evaluated by the one instruction that uses them, as in a tree.
	nested map[*ir.Instr]bool
	// copied holds the loads whose variable may be stored to before their last use. Any other
	// load just stands for its variable.
	copied map[*ir.Instr]bool

	// loads has the loads so far of each variable, and stale those that a store has followed.
	loads map[*ir.Var][]*ir.Instr
	stale map[*ir.Instr]bool
	seen  map[*ir.Procedure]bool
}

func newSchedule(p *ir.Program) *schedule {
	s := &schedule{
		nested: map[*ir.Instr]bool{}, copied: map[*ir.Instr]bool{}, loads: map[*ir.Var][]*ir.Instr{},
		stale: map[*ir.Instr]bool{}, seen: map[*ir.Procedure]bool{},
	}
	s.add(p.Body)
	s.loads, s.stale, s.seen = nil, nil, nil
	return s
}

func (s *schedule) add(body *ir.Block) {
	s.findCopies(body)
	s.nest(body)
	body.Walk(func(in *ir.Instr) {
		for _, b := range in.Blocks {
			s.nest(b)
		}
		if in.Op == ir.Call && !s.seen[in.Procedure] {
			s.seen[in.Procedure] = true
			s.add(in.Procedure.Body)
		}
	})
}

// findCopies gives the loads from outside a block that are used in it.
func (s *schedule) findCopies(b *ir.Block) (outer []*ir.Instr) {
	own := map[*ir.Instr]bool{}
	use := func(args ...*ir.Instr) {
		for _, arg := range args {
			if arg.Op == ir.Load && s.stale[arg] {
				s.copied[arg] = true
			}
			if arg.Op == ir.Load && !own[arg] {
				outer = append(outer, arg)
			}
		}
	}
	for _, in := range b.Instrs {
		use(in.Args...)
		for _, inner := range in.Blocks {
			// A loop uses them again after its own stores.
			use(s.findCopies(inner)...)
		}
		if in.Op == ir.Load {
			own[in], s.loads[in.Var] = true, append(s.loads[in.Var], in)
		} else if in.Op == ir.Store {
			for _, load := range s.loads[in.Var] {
				s.stale[load] = true
			}
		}
	}
	use(b.Result)
	return outer
}

func (s *schedule) isAlias(in *ir.Instr) bool { return in.Op == ir.Load && !s.copied[in] }

// nest makes trees of a block's instructions, keeping their order. It works backwards: an
// argument is nested if it is the instruction just before, and has no other use.
func (s *schedule) nest(b *ir.Block) {
	next, passedLoad := len(b.Instrs)-1, false
	var absorb func(args ...*ir.Instr)
	absorb = func(args ...*ir.Instr) {
		for i := len(args) - 1; i >= 0; i-- {
			for next >= 0 && s.isAlias(b.Instrs[next]) {
				next, passedLoad = next-1, true
			}
			// A block might store to the variable that a later load was to read.
			arg := args[i]
			if next >= 0 && b.Instrs[next] == arg && arg.Uses == 1 && (!passedLoad || len(arg.Blocks) == 0) {
				s.nested[arg] = true
				next--
				absorb(arg.Args...)
			}
		}
	}
	absorb(b.Result)
	for next >= 0 {
		root := b.Instrs[next]
		next, passedLoad = next-1, false
		absorb(root.Args...)
	}
}
