package tabular

import (
	"slices"

	"marceau/internal/stream"
	"marceau/internal/stream/record"
	"marceau/internal/value"
)

// flatBatch is the op.Transform of flatten.
type flatBatch struct {
	reshaping
	// names has one for each of the columns.
	names  []string
	reader record.Reader
}

// flatLayouts is the positions of the columns that some flat records have: those of a row are at its code.
type flatLayouts struct {
	positions [][]int
	codes     []int32
}

// mostFlatLayouts tells records from maps.
const mostFlatLayouts = 256

func (f *flatBatch) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	if !f.view.SetRagged(in) {
		return false
	}
	f.columns, f.names, f.failed = f.columns[:0], f.names[:0], f.failed[:0]
	flat, ok := f.add(t, "", &f.view)
	union := record.Distinct(f.names)
	if !ok || len(f.names) == 0 || len(flat.positions) > 1 && !slices.Equal(union.Keys(), f.names) {
		return false
	}
	layouts := &stream.Layouts{Union: shapeOf(union).Record}
	for _, positions := range flat.positions {
		header := stream.RecordShape(namesAt(union, positions)).Record
		layouts.Each = append(layouts.Each, stream.Layout{Header: header, Positions: positions})
	}
	f.out.ShareRecords(layouts, flat.codes, slices.Clone(f.columns))
	return f.finish(made)
}

// add adds the columns of some records. It says no if they have too many layouts.
func (f *flatBatch) add(t *value.Thread, prefix string, records *record.View) (flat flatLayouts, ok bool) {
	t.Poll()
	t.Enter()
	defer t.Leave()
	f.failed = record.Merged(f.failed, records.Misfits)
	// Until it is spread, a column of the records stands in a layout as the complement of its position.
	flat = flatLayouts{[][]int{stream.Positions(len(records.Columns.Keys()))}, make([]int32, records.Len())}
	if ragged := records.Ragged; ragged != nil {
		flat.positions = nil
		copy(flat.codes, ragged.Codes)
		for _, layout := range ragged.Layouts.Each {
			flat.positions = append(flat.positions, layout.Positions)
		}
	}
	for code, positions := range flat.positions {
		flat.positions[code] = nil
		for _, position := range positions {
			flat.positions[code] = append(flat.positions[code], ^position)
		}
	}
	for j, name := range records.Columns.Keys() {
		if !f.spread(t, prefix+name, records.Column(j), ^j, &flat) {
			return flat, false
		}
	}
	return flat, true
}

// spread adds what a column becomes, and puts that in the place of its mark in the layouts.
func (f *flatBatch) spread(t *value.Thread, name string, column *stream.Column, mark int, flat *flatLayouts) bool {
	records, cells := viewOf(column)
	if records == nil {
		for code := range flat.positions {
			flat.positions[code] = replaced(flat.positions[code], mark, len(f.columns))
		}
		f.addCells(name, cells)
		return true
	}
	inner, ok := f.add(t, name+".", records)
	if !ok {
		return false
	}
	var combined [][]int
	codes, others := map[[2]int32]int32{}, &stream.Column{}
	for i, outer := range flat.codes {
		pair := [2]int32{outer, inner.codes[i]}
		isRecord := pair[1] != stream.NoRecord && len(inner.positions[pair[1]]) > 0
		if !isRecord && outer != stream.NoRecord && slices.Contains(flat.positions[outer], mark) {
			for others.Len() < i {
				others.AppendNull()
			}
			others.Append(column.Value(i))
		}
		switch code, known := codes[pair]; {
		case outer == stream.NoRecord:
		case known:
			flat.codes[i] = code
		case isRecord:
			combined = append(combined, replaced(flat.positions[outer], mark, inner.positions[pair[1]]...))
			codes[pair], flat.codes[i] = int32(len(codes)), int32(len(codes))
		default:
			combined = append(combined, replaced(flat.positions[outer], mark, len(f.columns)))
			codes[pair], flat.codes[i] = int32(len(codes)), int32(len(codes))
		}
	}
	if others.Len() > 0 {
		for others.Len() < len(flat.codes) {
			others.AppendNull()
		}
		f.names, f.columns = append(f.names, name), append(f.columns, *others)
	}
	flat.positions = combined
	return len(combined) <= mostFlatLayouts
}

func replaced(positions []int, mark int, by ...int) []int {
	i := slices.Index(positions, mark)
	if i < 0 {
		return positions
	}
	return slices.Concat(positions[:i], by, positions[i+1:])
}

// addCells adds a column that stays as it is. A row that has a record there is left to Push.
func (f *flatBatch) addCells(name string, column *stream.Column) {
	var nested []int
	for i, cell := range column.Values {
		if _, cells, _ := f.reader.ReadValue(cell); len(cells) > 0 {
			nested = append(nested, i)
		}
	}
	f.names, f.columns = value.Append(f.names, name), append(f.columns, *column)
	f.failed = record.Merged(f.failed, nested)
}

// viewOf gives the records of a column that is JSON, or that starts with one, and otherwise its cells.
func viewOf(column *stream.Column) (records *record.View, cells *stream.Column) {
	var members *stream.Column
	if column.IsDocuments() {
		cells = &stream.Column{}
		cells.Pick(column, stream.Positions(column.Len()))
		if cells.Parse() {
			return nil, cells
		}
		members = column.Members()
	}
	switch {
	case members != nil && len(members.Items) == 0:
		return nil, column
	case members != nil:
		column = members
	case column.Kind == stream.Unread:
		column = mapped(column, func(v any) any { return v })
	}
	records = &record.View{}
	if !records.SetRagged(&stream.Batch{Shape: stream.Shape{Single: true}, Columns: []stream.Column{*column}}) {
		return nil, column
	}
	return records, nil
}
