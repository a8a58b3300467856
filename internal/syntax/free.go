package syntax

import "slices"

// FreeNames lists the names that e uses but does not bind, each once. The name
// that a Walrus binds is free until the function that it belongs to.
func FreeNames(e Expr) []string {
	var free nameList
	free.scan(e, nil)
	return free.names
}

// InnerFreeNames is FreeNames for the part of a function or a comprehension that
// runs in its own scope: all but the defaults, or all but the first iterable.
func InnerFreeNames(e Expr) []string {
	var free nameList
	free.scanInner(e, nil)
	return free.names
}

type nameList struct {
	names []string
	seen  map[string]bool
}

func (l *nameList) add(name string, bound []string) {
	if l.seen[name] || slices.Contains(bound, name) {
		return
	}
	if l.seen == nil {
		l.seen = map[string]bool{}
	}
	l.seen[name] = true
	l.names = append(l.names, name)
}

func (l *nameList) scan(e Expr, bound []string) {
	Walk(e, func(e Expr) bool {
		switch e := e.(type) {
		case *Name:
			l.add(e.ID, bound)
		case *Walrus:
			l.add(e.Name.ID, bound)
		case *Lambda:
			for _, param := range e.Params {
				if param.Default != nil {
					l.scan(param.Default, bound)
				}
			}
			l.scanInner(e, bound)
			return false
		case *Comprehension:
			l.scan(e.Loops[0].Over, bound)
			l.scanInner(e, bound)
			return false
		}
		return true
	})
}

func (l *nameList) scanInner(e Expr, bound []string) {
	bound = slices.Clip(bound)
	switch e := e.(type) {
	case *Lambda:
		for _, param := range e.Params {
			bound = append(bound, param.Name.ID)
		}
		l.scan(e.Body, append(bound, WalrusNames(e.Body)...))
	case *Comprehension:
		for _, loop := range e.Loops {
			bound = append(bound, TargetNames(loop.Target)...)
		}
		for _, child := range Children(e)[1:] {
			l.scan(child, bound)
		}
	}
}
