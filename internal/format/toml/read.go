package toml

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"marceau/internal/format"
	"marceau/internal/format/infer"
	"marceau/internal/format/nested"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

const maxSize = 64 << 20

var errTooDeep = fmt.Errorf("it is nested deeper than the limit of %d", value.MaxNesting)

func read(in format.Input) error {
	text, err := io.ReadAll(&nested.Limited{Input: in, What: "it", Limit: maxSize})
	if err != nil {
		return err
	}
	if err := validate(text); err != nil {
		return err
	}
	document := (&builder{in: in}).document(text)
	path := in.Flags()["at"]
	if path == "" && isRows(document) {
		path = rowsKey
	}
	part, err := nested.At(document, path)
	if err != nil {
		return err
	}
	return nested.Emit(in, part)
}

// isRows says whether a table is nothing but a list under rowsKey.
func isRows(document *value.Dict) bool {
	rows, _ := document.Get(rowsKey)
	_, isList := nested.Items(rows)
	return isList && document.Len() == 1
}

// validate leaves the rules on what may be defined twice to the library. Depth is checked first, as it recurses.
func validate(text []byte) error {
	var p unstable.Parser
	p.Reset(text)
	for p.NextExpression() {
		if isTooDeep(p.Expression(), value.MaxNesting/2) {
			return errTooDeep
		}
	}
	var document map[string]any
	err := toml.Unmarshal(text, &document)
	if err == nil {
		return nil
	}
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	if decoding, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := decoding.Position()
		return fmt.Errorf("line %d is not valid TOML: %s", line, cause)
	}
	return fmt.Errorf("it is not valid TOML: %s", cause)
}

// isTooDeep counts each part of a dotted key as a level.
func isTooDeep(n *unstable.Node, room int) bool {
	for children := n.Children(); children.Next(); {
		if children.Node().Kind == unstable.Key {
			room--
		}
	}
	if n.Kind == unstable.Array {
		room--
	}
	for children := n.Children(); room >= 0 && children.Next(); {
		if isTooDeep(children.Node(), room) {
			return true
		}
	}
	return room < 0
}

// builder makes the values of a valid document.
type builder struct{ in format.Input }

func newRecord() *value.Dict { return &value.Dict{Record: true} }

func (b *builder) document(text []byte) *value.Dict {
	root := newRecord()
	current := root
	var p unstable.Parser
	p.Reset(text)
	for p.NextExpression() {
		switch n := p.Expression(); n.Kind {
		case unstable.KeyValue:
			b.set(current, n)
		case unstable.Table:
			current = tableAt(descend(root, n))
		case unstable.ArrayTable:
			current = appendTable(descend(root, n))
		}
	}
	return root
}

// descend follows a dotted key to the table that holds its last part.
func descend(table *value.Dict, n *unstable.Node) (parent *value.Dict, key string) {
	for parts := n.Key(); parts.Next(); {
		key = string(parts.Node().Data)
		if !parts.IsLast() {
			table = tableAt(table, key)
		}
	}
	return table, key
}

// tableAt finds or makes a table. Of an array of them it gives the latest.
func tableAt(parent *value.Dict, key string) *value.Dict {
	place, added := parent.Insert(key)
	if added {
		*place = newRecord()
	}
	if list, ok := (*place).(*value.List); ok {
		return list.Items[len(list.Items)-1].(*value.Dict)
	}
	return (*place).(*value.Dict)
}

func appendTable(parent *value.Dict, key string) *value.Dict {
	place, added := parent.Insert(key)
	if added {
		*place = &value.List{}
	}
	list, table := (*place).(*value.List), newRecord()
	list.Items = append(list.Items, table)
	return table
}

func (b *builder) set(table *value.Dict, n *unstable.Node) {
	parent, key := descend(table, n)
	parent.Set(key, b.value(n.Value()))
}

func (b *builder) value(n *unstable.Node) any {
	text := string(n.Data)
	switch n.Kind {
	case unstable.String:
		return text
	case unstable.Bool:
		return text == "true"
	case unstable.Integer:
		whole, _ := strconv.ParseInt(text, 0, 64)
		return int(whole)
	case unstable.Float:
		return float(text)
	case unstable.Array:
		list := &value.List{}
		for items := n.Children(); items.Next(); {
			list.Items = append(list.Items, b.value(items.Node()))
		}
		return list
	case unstable.InlineTable:
		table := newRecord()
		for members := n.Children(); members.Next(); {
			b.set(table, members.Node())
		}
		return table
	}
	return b.moment(n.Kind, text)
}

func float(text string) any {
	switch {
	case strings.HasSuffix(text, "nan"):
		return math.NaN()
	case text == "-inf":
		return math.Inf(-1)
	case strings.HasSuffix(text, "inf"):
		return math.Inf(1)
	}
	return infer.Fraction(strings.ReplaceAll(text, "_", ""))
}

// moment reads a date, a time or both.
func (b *builder) moment(kind unstable.Kind, text string) any {
	const microDigits = 6
	iso := strings.ToUpper(text)
	if kind == unstable.LocalTime {
		iso = time.DateOnly + "T" + iso
	}
	_, fraction, _ := strings.Cut(iso, ".")
	if end := strings.IndexAny(fraction, "Z+-"); end >= 0 {
		fraction = fraction[:end]
	}
	var moment datetime.DateTime
	ok := false
	_ = value.Try(func() { moment, ok = datetime.ParseISO(iso) })
	switch {
	case !ok:
		b.in.Warn(b.in.Name()+": a leap second or a year 0, which no datetime holds, is given as text", "")
		return text
	case len(strings.TrimRight(fraction, "0")) > microDigits:
		b.in.Warn(b.in.Name()+": nanoseconds are cut to the microseconds that a time holds", "")
	}
	switch kind {
	case unstable.LocalDate:
		return moment.Date
	case unstable.LocalTime:
		return moment.Time
	}
	return moment
}
