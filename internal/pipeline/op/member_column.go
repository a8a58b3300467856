package op

import (
	"slices"
	"strconv"
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// member is an argument, or what some keys lead to in it, in every row.
type member struct {
	// name is one that no user can write.
	name   string
	column *stream.Column
	// present has 1 for the rows that have it, and 0 for the others.
	present []int
	// lacking is set if none has it.
	lacking bool
	// nested is set inside a cell, where an array or an object must be had from the cell that is built.
	nested bool

	records, built *stream.Column
	members        map[string]*member
}

// member gives nil if the values cannot be taken apart.
func (m *member) member(key string) *member {
	if m == nil {
		return nil
	}
	if m.members == nil {
		m.members = map[string]*member{}
		if m.column.Kind == stream.Records {
			m.records = m.column
		} else if m.column.IsDocuments() {
			m.records = m.column.Members()
		}
	}
	if m.records == nil || len(m.records.Layouts.Each) == 0 || m.members[key] != nil {
		return m.members[key]
	}
	inner := &member{name: m.name + strconv.Quote(key), nested: m.column.Kind != stream.Records}
	position := slices.Index(m.records.Layouts.Union.Names, key)
	inner.present, inner.lacking = presenceOf(m.records, position), position < 0
	inner.column = &stream.Column{Kind: stream.Ints, Ints: inner.present}
	if position >= 0 {
		inner.column = &m.records.Items[position]
	}
	m.members[key] = inner
	return inner
}

// truth gives a member that has False or True in the place of each array and object, if the others are all None.
func (m *member) truth() *member {
	truths := &stream.Column{}
	for i := range m.column.Len() {
		switch text := m.column.Text(i); {
		case text == "" || text == "null":
			truths.AppendNull()
		case text[0] == '[' || text[0] == '{':
			truths.Append(strings.Trim(text[1:len(text)-1], " \t\r\n") != "")
		default:
			return m
		}
	}
	return &member{name: m.name + "truth", column: truths, present: m.present}
}

func presenceOf(records *stream.Column, position int) []int {
	byCode := []int{0} // For stream.NoRecord.
	for _, layout := range records.Layouts.Each {
		byCode = append(byCode, value.BoolToInt(slices.Contains(layout.Positions, position)))
	}
	present := make([]int, len(records.Codes))
	for i, code := range records.Codes {
		present[i] = byCode[code+1]
	}
	return present
}

// values gives the column for a parameter, or nil. What it has for the rows that lack the member does not count.
func (m *member) values() *stream.Column {
	if m.built != nil {
		return m.built
	}
	if m.nested && m.column.IsDocuments() && !m.column.Parse() {
		return nil
	}
	built := *m.column.Built()
	hasNone := false
	for i, isNull := range built.Nulls {
		hasNone = hasNone || isNull && m.present[i] == 1
	}
	if !hasNone {
		built.Nulls = nil
	}
	m.built = &built
	return m.built
}
