package parquet

import (
	"fmt"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	meta "github.com/parquet-go/parquet-go/format"
)

// levels are Parquet's definition and repetition levels: how many of the fields on a path are not required, and how
// many are repeated.
type levels struct{ definition, repetition uint8 }

// leaf is a stored column.
type leaf struct {
	levels
	path     string
	physical meta.Type
	length   int // That of a fixed-length value.
	convert  converter
	// doubt is set, as by a converter, if its type or one above it is not known.
	doubt string
}

type shape int

const (
	scalarShape shape = iota
	recordShape
	listShape
	mapShape // A list of records of a key and a value.
)

// node is a column, or a part of one, as the shell sees it.
type node struct {
	name  string
	shape shape
	// present is the least definition level at which it is not None.
	present uint8
	// item has the levels of a list's or a map's items.
	item     levels
	children []*node
	// Its leaves are those from first up to end.
	first, end int
}

// element is an element of the stored schema, with its children.
type element struct {
	*meta.SchemaElement
	levels
	path       string
	children   []*element
	first, end int
	// annotation is its logical type. It is unknown if it is newer than the library.
	annotation meta.LogicalTypeValue
	unknown    bool
}

func (e *element) isRepeated() bool { return e.RepetitionType.V == meta.Repeated }

// schema is the columns of a file.
type schema struct {
	columns []*node
	leaves  []*leaf
}

type schemaParser struct {
	schema
	footer *footer
	next   int
}

func parseSchema(f *footer) (*schema, error) {
	p := &schemaParser{footer: f}
	root, err := p.element(nil, 0)
	if err != nil {
		return nil, err
	}
	for _, child := range root.children {
		p.columns = append(p.columns, p.field(child))
	}
	return &p.schema, nil
}

// element takes the next element, and those below it, from the footer's flat list.
func (p *schemaParser) element(parent *element, depth int) (*element, error) {
	if p.next >= len(p.footer.Schema) {
		return nil, damaged("its schema is incomplete")
	} else if depth > maxDepth {
		return nil, fmt.Errorf("its schema is nested deeper than the limit of %d", maxDepth)
	}
	e := &element{SchemaElement: &p.footer.Schema[p.next], first: len(p.leaves)}
	e.annotation = annotationOf(e.SchemaElement)
	e.unknown = e.annotation == nil &&
		(e.ConvertedType.Valid || p.footer.annotations.Schema[p.next].LogicalType != nil)
	p.next++
	if parent != nil {
		e.descendFrom(parent)
	}
	for range e.NumChildren.V {
		child, err := p.element(e, depth+1)
		if err != nil {
			return nil, err
		}
		e.children = append(e.children, child)
	}
	if parent != nil && len(e.children) == 0 {
		if err := p.addLeaf(e); err != nil {
			return nil, err
		}
	}
	e.end = len(p.leaves)
	return e, nil
}

func (e *element) descendFrom(parent *element) {
	const longestPath = 200 // It is only for messages.
	e.levels, e.path = parent.levels, parent.path
	if len(e.path) < longestPath {
		e.path = strings.TrimPrefix(parent.path+"."+e.Name, ".")
	}
	if e.RepetitionType.V != meta.Required {
		e.definition++
	}
	if e.isRepeated() {
		e.repetition++
	}
}

func (p *schemaParser) addLeaf(e *element) error {
	l := &leaf{levels: e.levels, path: e.path, physical: e.Type.V, length: int(e.TypeLength.V)}
	if !e.Type.Valid || l.physical < meta.Boolean || l.physical > meta.FixedLenByteArray ||
		l.physical == meta.FixedLenByteArray && l.length <= 0 {
		return damaged("column %q has no valid type", e.path)
	}
	p.leaves = append(p.leaves, l)
	return nil
}

// field makes the node of a record's field. One that is repeated is a list.
func (p *schemaParser) field(e *element) *node {
	n := p.node(e)
	if !e.isRepeated() {
		return n
	}
	return &node{name: e.Name, shape: listShape, present: e.definition - 1, item: e.levels, children: []*node{n},
		first: e.first, end: e.end}
}

// node makes the node of one occurrence of an element.
func (p *schemaParser) node(e *element) *node {
	n := &node{name: e.Name, present: e.definition, first: e.first, end: e.end}
	if len(e.children) == 0 {
		convert, known := converterFor(e)
		p.leaves[e.first].convert = convert
		if !known {
			p.leaves[e.first].doubt = e.doubt("has")
		}
		return n
	}
	_, isList := e.annotation.(*meta.ListType)
	_, isMap := e.annotation.(*meta.MapType)
	inner := e.children[0]
	wraps := len(e.children) == 1 && inner.isRepeated()
	switch {
	case wraps && isMap && len(inner.children) == 2:
		n.shape = mapShape
		n.item = inner.levels
		n.children = []*node{p.record(inner)}
	case wraps && (isList || isMap):
		n.shape = listShape
		n.item = inner.levels
		n.children = []*node{p.listItem(e, inner)}
	default:
		n = p.record(e)
		if !isMap && (e.annotation != nil || e.unknown) {
			p.leaves[e.first].doubt = e.doubt("is part of")
		}
	}
	return n
}

func (p *schemaParser) record(e *element) *node {
	n := &node{name: e.Name, shape: recordShape, present: e.definition, first: e.first, end: e.end}
	names := make([]string, len(e.children))
	for i, child := range e.children {
		n.children, names[i] = append(n.children, p.field(child)), child.Name
	}
	for i, name := range distinctNames(names) {
		n.children[i].name = name
	}
	return n
}

// listItem follows the specification's rules for the lists of older writers, where the repeated field is the item.
func (p *schemaParser) listItem(list, repeated *element) *node {
	if len(repeated.children) != 1 || repeated.children[0].isRepeated() ||
		repeated.Name == "array" || repeated.Name == list.Name+"_tuple" {
		return p.node(repeated)
	}
	return p.node(repeated.children[0])
}

func (e *element) doubt(verb string) string {
	name := "a new type"
	if e.annotation != nil {
		name = "the type " + e.annotation.String()
	}
	return fmt.Sprintf("%s %s, which marceau cannot read, so it is given as it is stored", verb, name)
}

// intervalType is the one old annotation that has no logical type.
type intervalType struct{ meta.NullType }

func (*intervalType) String() string { return "INTERVAL" }

// annotationOf gives an element's logical type, or the one that its older converted type stands for.
func annotationOf(e *meta.SchemaElement) meta.LogicalTypeValue {
	if e.LogicalType.Value != nil || !e.ConvertedType.Valid {
		return e.LogicalType.Value
	}
	millis, micros := meta.TimeUnit{Value: &meta.MilliSeconds{}}, meta.TimeUnit{Value: &meta.MicroSeconds{}}
	switch e.ConvertedType.V {
	case deprecated.UTF8, deprecated.Enum, deprecated.Json:
		return &meta.StringType{}
	case deprecated.Map, deprecated.MapKeyValue:
		return &meta.MapType{}
	case deprecated.List:
		return &meta.ListType{}
	case deprecated.Decimal:
		return &meta.DecimalType{Scale: e.Scale.V, Precision: e.Precision.V}
	case deprecated.Date:
		return &meta.DateType{}
	case deprecated.TimeMillis:
		return &meta.TimeType{Unit: millis}
	case deprecated.TimeMicros:
		return &meta.TimeType{Unit: micros}
	// The specification has these in UTC, but their writers used them for any timestamp, and DuckDB gives no zone.
	case deprecated.TimestampMillis:
		return &meta.TimestampType{Unit: millis}
	case deprecated.TimestampMicros:
		return &meta.TimestampType{Unit: micros}
	case deprecated.Uint8, deprecated.Uint16, deprecated.Uint32, deprecated.Uint64:
		return &meta.IntType{}
	case deprecated.Int8, deprecated.Int16, deprecated.Int32, deprecated.Int64:
		return &meta.IntType{IsSigned: true}
	case deprecated.Bson:
		return &meta.BsonType{}
	case deprecated.Interval:
		return &intervalType{}
	}
	return nil
}
