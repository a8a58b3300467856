package xml

import (
	"encoding/xml"

	"marceau/internal/value"
)

// element is one that is being gathered.
type element struct {
	attributes []xml.Attr
	children   *value.Dict
	// start is where its text begins in that of the outermost element.
	start int
	// hasText is set if it has text of its own besides white space.
	hasText bool
}

// add makes a list of the children that share a name.
func (e *element) add(name string, child any) {
	if e.children == nil {
		e.children = &value.Dict{}
	}
	place, added := e.children.Insert(name)
	if added {
		*place = child
	} else if list, ok := (*place).(*value.List); ok {
		list.Items = append(list.Items, child)
	} else {
		*place = &value.List{Items: []any{*place, child}}
	}
}

// text is empty if it only lays out the children. Where it is mixed with them, it takes in theirs, to stay readable.
func (e *element) text(content []byte) string {
	if e.children != nil && !e.hasText {
		return ""
	}
	return string(content[e.start:])
}

// value is the text of an element that has nothing else, None if it has nothing at all, or else its record.
func (e *element) value(text string) any {
	isRecord := e.children != nil
	for _, attribute := range e.attributes {
		isRecord = isRecord || !declaresNamespace(attribute.Name)
	}
	if isRecord {
		return e.record(text)
	} else if text == "" {
		return nil
	}
	return text
}

func declaresNamespace(name xml.Name) bool {
	return name.Space == "xmlns" || name.Space == "" && name.Local == "xmlns"
}

func (e *element) record(text string) *value.Dict {
	record, children := &value.Dict{Record: true}, e.children
	if children == nil {
		children = &value.Dict{}
	}
	for _, attribute := range e.attributes {
		if declaresNamespace(attribute.Name) {
			continue
		}
		key := written(attribute.Name)
		if _, taken := children.Get(key); taken {
			key = "@" + key
		}
		record.Set(key, attribute.Value)
	}
	record.Merge(children)
	if _, taken := record.Get("text"); taken && text != "" {
		record.Set("#text", text)
	} else if text != "" {
		record.Set("text", text)
	}
	return record
}
