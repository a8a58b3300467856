package kernel

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/native"
)

// schedule says which instructions need no variable of their own.
type schedule struct {
	// native is set if the program is to be machine code.
	native bool
	// nested holds those that are evaluated by the one instruction that uses them, as in a tree.
	nested map[*ir.Instr]bool
	// copied holds the loads whose variable may be stored to before their last use. Any other
	// load just stands for its variable.
	copied map[*ir.Instr]bool
	// saved has what is live after each call in a procedure, and captured the parameters that no call changes.
	saved    map[*ir.Instr]live
	captured map[*ir.Instr]bool

	// loads has the loads so far of each variable, and stale those that a store has followed.
	loads map[*ir.Var][]*ir.Instr
	stale map[*ir.Instr]bool
	seen  map[*ir.Procedure]bool
}

func newSchedule(p *ir.Program, machineCode bool) *schedule {
	s := &schedule{
		native: machineCode && native.Available && native.Pays(p),
		nested: map[*ir.Instr]bool{}, copied: map[*ir.Instr]bool{}, saved: map[*ir.Instr]live{},
		captured: map[*ir.Instr]bool{}, loads: map[*ir.Var][]*ir.Instr{},
		stale: map[*ir.Instr]bool{}, seen: map[*ir.Procedure]bool{},
	}
	for _, capture := range p.Captures {
		s.captured[capture.Param] = true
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
			s.findLive(in.Procedure)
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
		if in.Op == ir.ForEach {
			use(in.Args...)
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

func (s *schedule) isStatement(in *ir.Instr) bool { return !s.nested[in] && !s.isAlias(in) }

// mayNest takes a nil user for the result of a block.
func (s *schedule) mayNest(user, arg *ir.Instr) bool {
	if user != nil && user.Op == ir.ForEach { // It reads its argument for each item.
		return false
	}
	return !s.native || native.Nests(user, arg)
}

// nest makes trees of a block's instructions, keeping their order. It works backwards: an
// argument is nested if it is the instruction just before, and has no other use.
func (s *schedule) nest(b *ir.Block) {
	next, passedLoad := len(b.Instrs)-1, false
	var absorb func(user *ir.Instr, args ...*ir.Instr)
	absorb = func(user *ir.Instr, args ...*ir.Instr) {
		for i := len(args) - 1; i >= 0; i-- {
			for next >= 0 && s.isAlias(b.Instrs[next]) {
				next, passedLoad = next-1, true
			}
			// A block might store to the variable that a later load was to read.
			arg := args[i]
			if next >= 0 && b.Instrs[next] == arg && arg.Uses == 1 && (!passedLoad || len(arg.Blocks) == 0) &&
				s.mayNest(user, arg) {
				s.nested[arg] = true
				next--
				absorb(arg, arg.Args...)
			}
		}
	}
	absorb(nil, b.Result)
	for next >= 0 {
		root := b.Instrs[next]
		next, passedLoad = next-1, false
		absorb(root, root.Args...)
	}
}
