package re

import "marceau/internal/value"

// usualText is how many bytes of a result there is room for at first.
const usualText = 256

// substitute takes the replacement, the subject and the count.
func substitute(t *value.Thread, p *pattern, args []any) (result any, count int) {
	if function, ok := args[0].(value.Callable); ok {
		s := newSubstitution(t, p, args)
		for found := s.Next(); found != nil; found = s.Next() {
			s.Give(value.Call(t, function, found))
		}
		return s.Result(), s.count
	}
	with := p.template(p.replacementText(args[0]))
	s := p.scan(toText(args[1]), everywhere, anywhere)
	built, count := s.appendReplaced(t, make([]byte, 0, usualText), with, value.ToInt(args[2]))
	if count == 0 {
		return args[1], 0
	}
	return s.like(string(built)), count
}

func (s *scan) appendReplaced(t *value.Thread, built []byte, with *template, limit int) (_ []byte, count int) {
	m := s.matcher(t)
	defer m.release()
	done, count := s.cut(m, limit, func(done int, found spans) {
		built = with.expand(append(built, s.data[done:found[0]]...), s.data, found)
		value.CheckSize(len(built), 1)
	})
	return append(built, s.data[done:]...), count
}

// substitution is a sub with a function, which its user calls.
type substitution struct {
	scan
	matcher      *matcher
	built        []byte
	done         int
	count, limit int
}

// newSubstitution takes the arguments of substitute.
func newSubstitution(t *value.Thread, p *pattern, args []any) *substitution {
	s := &substitution{scan: p.scan(toText(args[1]), everywhere, anywhere), limit: value.ToInt(args[2])}
	s.matcher = s.scan.matcher(t)
	s.built = s.matcher.room[:0]
	return s
}

// Next implements ir.Callbacks.
func (s *substitution) Next() any {
	if s.limit != 0 && s.count >= s.limit {
		return nil
	}
	found := s.next(s.matcher)
	if found == nil {
		return nil
	}
	s.built, s.done = append(s.built, s.data[s.done:found[0]]...), found[1]
	s.count++
	return s.match(s.matcher, found)
}

// Give implements ir.Callbacks.
func (s *substitution) Give(replacement any) {
	if replacement != nil {
		s.built = append(s.built, s.pattern.replacementText(replacement).data...)
		value.CheckSize(len(s.built), 1)
	}
}

// Result implements ir.Callbacks.
func (s *substitution) Result() any {
	defer s.matcher.release()
	if s.count == 0 {
		return s.like(s.data)
	}
	return s.like(string(append(s.built, s.data[s.done:]...)))
}
