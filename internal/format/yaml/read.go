package yaml

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v4"

	"marceau/internal/format"
	"marceau/internal/format/nested"
	"marceau/internal/value"
)

const (
	maxDocumentSize = 64 << 20
	// Aliases may add so many values to a file, and aliasAllowance more for each one that is written out.
	maxAliased, aliasAllowance = 2_000_000, 10
	// bytesPerValue counts a long text as several values.
	bytesPerValue = 64
)

// A document may have so many lines, where a comma counts as commaWeight.
const maxWeight, commaWeight = 3_000_000, 3

var errTooHeavy = fmt.Errorf("a document has more than the limit of %d lines, with each comma counted as %d",
	maxWeight, commaWeight)

// scale guesses at the memory that the library is spending, which is hundreds of bytes for each value, and more
// between brackets.
type scale struct {
	input  io.Reader
	weight int
}

func (s *scale) Read(into []byte) (int, error) {
	n, err := s.input.Read(into)
	s.weight += bytes.Count(into[:n], []byte("\n")) + commaWeight*bytes.Count(into[:n], []byte(","))
	if s.weight > maxWeight {
		return 0, errTooHeavy
	}
	return n, err
}

type reader struct {
	in format.Input
	// sizes has the number of values in each anchored node, or -1 while they are being counted.
	sizes map[*yaml.Node]int
	room  int
}

func read(in format.Input) error {
	text := &nested.Limited{Input: in, What: "a document", Limit: maxDocumentSize}
	weighed := &scale{input: text}
	loader, err := yaml.NewLoader(weighed)
	if err != nil {
		return err
	}
	r := &reader{in: in, room: maxAliased}
	for {
		var document yaml.Node
		text.Count, weighed.weight = 0, 0
		err := loader.Load(&document)
		switch {
		case text.Err != nil:
			return text.Err
		case weighed.weight > maxWeight:
			return errTooHeavy
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return syntaxError(err)
		}
		if err := r.document(&document); err != nil {
			return err
		}
	}
}

func syntaxError(err error) error {
	if load, ok := errors.AsType[*yaml.LoadError](err); ok && load.Mark.Line > 0 {
		return fmt.Errorf("line %d is not valid YAML: %s", load.Mark.Line, load.Message)
	} else if ok {
		return fmt.Errorf("it is not valid YAML: %s", load.Message)
	}
	return fmt.Errorf("it is not valid YAML: %w", err)
}

func faultAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", n.Line, fmt.Sprintf(format, args...))
}

func (r *reader) document(root *yaml.Node) error {
	if root.Kind == yaml.DocumentNode && len(root.Content) == 1 {
		root = root.Content[0]
	}
	if root.Kind != yaml.SequenceNode && root.Kind != yaml.MappingNode && root.Value == "" && root.Style == 0 {
		return nil // Nothing stands between two markers.
	}
	r.sizes = map[*yaml.Node]int{}
	if _, err := r.measure(root); err != nil {
		return err
	}
	v, err := r.value(root, 0)
	if err != nil {
		return err
	}
	if path := r.in.Flags()["at"]; path != "" {
		part, err := nested.At(v, path)
		if err != nil {
			return r.in.Reject(root.Line, err)
		}
		return nested.Emit(r.in, part)
	}
	list, ok := v.(*value.List)
	if !ok {
		return r.in.Emit(root.Line, v)
	}
	for i, item := range list.Items {
		if err := r.in.Emit(root.Content[i].Line, item); err != nil {
			return err
		}
	}
	return nil
}

// measure counts a node's values as its aliases would spread them, before any memory is spent on that.
func (r *reader) measure(n *yaml.Node) (int, error) {
	if n.Kind == yaml.AliasNode {
		size, known := r.sizes[n.Alias]
		r.room -= size
		switch {
		case !known:
			return 0, faultAt(n, "*%s has no anchor in its document", n.Value)
		case size < 0:
			return 0, faultAt(n, "*%s is inside its own anchor", n.Value)
		case r.room < 0:
			return 0, faultAt(n, "aliases add more than the limit of %d values", maxAliased)
		}
		return size, nil
	}
	size := 1 + len(n.Value)/bytesPerValue
	r.room += size * aliasAllowance
	if n.Anchor != "" {
		r.sizes[n] = -1
	}
	for _, child := range n.Content {
		more, err := r.measure(child)
		if err != nil {
			return 0, err
		}
		size += more
	}
	if n.Anchor != "" {
		r.sizes[n] = size
	}
	return size, nil
}

// value copies what an alias stands for, so that a change to one row reaches no other.
func (r *reader) value(n *yaml.Node, depth int) (any, error) {
	if depth >= value.MaxNesting {
		return nil, faultAt(n, "it is nested deeper than the limit of %d", value.MaxNesting)
	}
	tag := ""
	if n.Style&yaml.TaggedStyle != 0 {
		tag = n.ShortTag()
	}
	if !isKnown(tag) {
		r.in.Warn(fmt.Sprintf("%s: the tag %s is dropped, and its value kept", r.in.Name(), tag), "")
		tag = ""
	}
	switch n.Kind {
	case yaml.AliasNode:
		return r.value(n.Alias, depth)
	case yaml.MappingNode:
		return r.mapping(n, depth)
	case yaml.SequenceNode:
		list := &value.List{Items: make([]any, len(n.Content))}
		for i, child := range n.Content {
			item, err := r.value(child, depth+1)
			if err != nil {
				return nil, err
			}
			list.Items[i] = item
		}
		return list, nil
	}
	return scalar(n, tag)
}

func (r *reader) mapping(n *yaml.Node, depth int) (*value.Dict, error) {
	record := value.DictWithRoom(len(n.Content) / 2)
	record.Record = true
	var written value.Set // Its own keys, which may replace those of a merge.
	for i := 0; i+1 < len(n.Content); i += 2 {
		keyNode := n.Content[i]
		held, err := r.value(n.Content[i+1], depth+1)
		if err != nil {
			return nil, err
		}
		if keyNode.Kind == yaml.ScalarNode && keyNode.Value == "<<" && keyNode.Style&^yaml.TaggedStyle == 0 {
			if !merge(record, held) {
				return nil, faultAt(keyNode, "<< takes a mapping, or a list of them")
			}
			continue
		}
		key, err := r.key(keyNode, depth)
		if err != nil {
			return nil, err
		}
		if written.Contains(key) {
			return nil, faultAt(keyNode, "the key %s is repeated", value.Repr(key))
		}
		written.Add(key)
		record.Set(key, held)
	}
	return record, nil
}

func (r *reader) key(n *yaml.Node, depth int) (any, error) {
	key, err := r.value(n, depth+1)
	if list, ok := key.(*value.List); ok {
		key = value.Tuple(list.Items)
	}
	if err == nil && value.Try(func() { value.Hash(key) }) != nil {
		return nil, faultAt(n, "a key is a mapping, or a list of more than scalars, which no dict can have")
	}
	return key, err
}

// merge adds the keys that record lacks.
func merge(record *value.Dict, from any) bool {
	sources := []any{from}
	if list, ok := from.(*value.List); ok {
		sources = list.Items
	}
	for _, source := range sources {
		dict, ok := source.(*value.Dict)
		if !ok {
			return false
		}
		for key, held := range dict.All() {
			if _, taken := record.Get(key); !taken {
				record.Set(key, held)
			}
		}
	}
	return true
}
