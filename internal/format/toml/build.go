package toml

import (
	"errors"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"

	"marceau/internal/format"
	"marceau/internal/value"
)

const maxReadDepth = value.MaxNesting - 1

var errTooDeep = fmt.Errorf("it is nested deeper than the limit of %d", maxReadDepth)

// origin is how a table came to be, which settles what may still add to it.
type origin int

const (
	// implied is that of a table that only a longer header has named.
	implied origin = iota
	headed
	dotted
	inline
)

type table struct {
	origin origin
	depth  int
}

// builder makes the values of a document from the library's syntax. It holds the rules on what may be defined twice,
// since the library's own check takes time that grows with the square of a table's keys.
type builder struct {
	in     format.Input
	tables map[*value.Dict]table
	// headedLists are those that [[headers]] made.
	headedLists map[*value.List]bool
}

func parse(in format.Input, text []byte) (*value.Dict, error) {
	b := &builder{in: in, tables: map[*value.Dict]table{}, headedLists: map[*value.List]bool{}}
	root := b.newTable(headed, 0)
	current := root
	var p unstable.Parser
	p.Reset(text)
	invalid := func(at unstable.Range, cause error) error {
		return fmt.Errorf("line %d is not valid TOML: %w", p.Shape(at).Start.Line, cause)
	}
	for p.NextExpression() {
		var err error
		n := p.Expression()
		if n.Kind == unstable.KeyValue {
			err = b.set(current, n)
		} else {
			current, err = b.header(root, n)
		}
		if key := n.Key(); err != nil && key.Next() {
			return nil, invalid(key.Node().Raw, err)
		}
	}
	if syntax, ok := errors.AsType[*unstable.ParserError](p.Error()); ok && len(syntax.Highlight) > 0 {
		return nil, invalid(p.Range(syntax.Highlight), syntax)
	} else if p.Error() != nil {
		return nil, fmt.Errorf("it is not valid TOML: %w", p.Error())
	}
	return root, nil
}

func (b *builder) newTable(o origin, depth int) *value.Dict {
	record := &value.Dict{Record: true}
	b.tables[record] = table{o, depth}
	return record
}

func errDefined(key string) error { return fmt.Errorf("the key %q is already defined", key) }

// descend follows a key to the table that holds its last part. Those that it makes on the way have an origin.
func (b *builder) descend(from *value.Dict, n *unstable.Node, o origin) (parent *value.Dict, key string, err error) {
	for parts := n.Key(); parts.Next(); {
		key = string(parts.Node().Data)
		if b.tables[from].depth >= maxReadDepth {
			return nil, "", errTooDeep
		} else if parts.IsLast() {
			break
		}
		place, added := from.Insert(key)
		if added {
			*place = b.newTable(o, b.tables[from].depth+1)
		}
		next := *place
		if list, ok := next.(*value.List); ok && o == implied && b.headedLists[list] {
			next = list.Items[len(list.Items)-1]
		}
		inner, ok := next.(*value.Dict)
		if found := b.tables[inner].origin; !ok || found == inline || o == dotted && found == headed {
			return nil, "", errDefined(key)
		}
		from = inner
	}
	return from, key, nil
}

// header gives the table that a [header] or a [[header]] opens.
func (b *builder) header(root *value.Dict, n *unstable.Node) (*value.Dict, error) {
	parent, key, err := b.descend(root, n, implied)
	if err != nil {
		return nil, err
	}
	depth := b.tables[parent].depth + 1
	place, added := parent.Insert(key)
	if n.Kind == unstable.Table {
		if added {
			*place = b.newTable(implied, depth)
		}
		opened, ok := (*place).(*value.Dict)
		if !ok || b.tables[opened].origin != implied {
			return nil, errDefined(key)
		}
		b.tables[opened] = table{headed, depth}
		return opened, nil
	}
	list, _ := (*place).(*value.List)
	if added {
		list = &value.List{}
		*place, b.headedLists[list] = list, true
	} else if !b.headedLists[list] {
		return nil, errDefined(key)
	}
	opened := b.newTable(headed, depth+1)
	list.Items = append(list.Items, opened)
	return opened, nil
}

func (b *builder) set(in *value.Dict, n *unstable.Node) error {
	parent, key, err := b.descend(in, n, dotted)
	if err != nil {
		return err
	} else if _, taken := parent.Get(key); taken {
		return errDefined(key)
	}
	v, err := b.value(n.Value(), b.tables[parent].depth+1)
	parent.Set(key, v)
	return err
}

func (b *builder) value(n *unstable.Node, depth int) (any, error) {
	switch {
	case depth > maxReadDepth:
		return nil, errTooDeep
	case n.Kind == unstable.Array:
		list := &value.List{}
		for items := n.Children(); items.Next(); {
			item, err := b.value(items.Node(), depth+1)
			if err != nil {
				return nil, err
			}
			list.Items = append(list.Items, item)
		}
		return list, nil
	case n.Kind == unstable.InlineTable:
		record := b.newTable(inline, depth)
		for members := n.Children(); members.Next(); {
			if err := b.set(record, members.Node()); err != nil {
				return nil, err
			}
		}
		return record, nil
	}
	return b.scalar(n)
}
