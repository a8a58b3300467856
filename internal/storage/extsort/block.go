package extsort

import (
	"encoding/binary"
	"slices"
	"unsafe"

	"marceau/internal/stream"
	"marceau/internal/types/datetime"
	"marceau/internal/value"
)

// block is rows with their keys, packed so that each lies in one place and the
// collector has nothing to follow. A row is the length of its key, the key, a
// form, the cells that the form asks for, and its origin. Bytes that have been
// written never change, so the texts that come out are parts of them.
type block struct {
	data []byte
	// shape and width are those of the rows that are cells.
	shape stream.Shape
	width int
	// aside has the values that have no cell, and files the files of the origins.
	aside []any
	files []*string
}

// The forms of row, to which hasOrigin may be added.
const (
	boxedForm = iota // One cell, which is the row's value.
	cellsForm
	keyForm   // The cells are those of the key.
	hasOrigin = 4
)

func (k *block) addKey(key []byte) {
	k.data = append(binary.LittleEndian.AppendUint32(k.data, uint32(len(key))), key...)
}

// addBoxed follows addKey.
func (k *block) addBoxed(row stream.Row, isKey bool) {
	_, isInt := row.Value.(int)
	_, isText := row.Value.(string)
	if isKey && (isInt || isText) && k.takes(stream.Shape{Single: true}, 1) {
		k.addForm(keyForm, row.Origin)
		return
	}
	k.addForm(boxedForm, row.Origin)
	k.addAside(row.Value)
}

// takes says whether rows of some shape can be cells here.
func (k *block) takes(shape stream.Shape, width int) bool {
	if k.width == 0 {
		k.shape, k.width = shape, width
	}
	return k.shape == shape && k.width == width
}

// addCells follows addKey.
func (k *block) addCells(b *stream.Batch, i int, inKey bool) {
	if inKey {
		k.addForm(keyForm, b.Origin(i))
		return
	}
	k.addForm(cellsForm, b.Origin(i))
	for j := range b.Columns {
		switch column := &b.Columns[j]; {
		case column.IsNull(i):
			k.data = append(k.data, noneLastTag)
		case column.Kind == stream.Strs && len(column.Strs[i]) < largeSize:
			k.data = appendCountedText(k.data, column.Strs[i])
		case column.Kind == stream.Strs:
			k.addAside(column.Strs[i])
		case column.Kind == stream.Ints:
			k.data = appendInt(k.data, column.Ints[i])
		case column.Kind == stream.Floats:
			k.data = appendFloat(k.data, column.Floats[i])
		default:
			k.addValue(column.Value(i))
		}
	}
}

// addValue gives a cell to what can have one, which spares a miss of the cache when the rows come out.
func (k *block) addValue(v any) {
	switch v := v.(type) {
	case bool:
		k.data = append(k.data, byte(falseTag+value.BoolToInt(v)))
		return
	case datetime.Date:
		k.data = appendInt(append(k.data, dateTag), v.Ordinal)
		return
	case datetime.DateTime:
		if v.Time.Zone == nil && !v.Time.Fold {
			k.data = appendInt(appendInt(append(k.data, timeTag), v.Date.Ordinal), v.Time.Micros)
			return
		}
	}
	k.addAside(v)
}

// keyHoldsRow says whether a batch's rows, as their own keys, can be had back from those.
func keyHoldsRow(b *stream.Batch) bool {
	return b.HasFields() && !slices.ContainsFunc(b.Columns, func(column stream.Column) bool {
		return column.Kind != stream.Strs && column.Kind != stream.Ints
	})
}

func (k *block) addForm(form byte, origin stream.Origin) {
	if origin.File == nil {
		k.data = append(k.data, form)
		return
	}
	if len(k.files) == 0 || k.files[len(k.files)-1] != origin.File {
		k.files = append(k.files, origin.File)
	}
	k.data = appendInt(appendInt(append(k.data, form|hasOrigin), len(k.files)-1), origin.Line)
}

func (k *block) addAside(v any) {
	k.data = appendInt(append(k.data, asideTag), len(k.aside))
	k.aside = append(k.aside, v)
}

// keyAt gives the key of the row at an offset, and what follows it.
func (k *block) keyAt(offset int) (key, rest string) {
	size := int(binary.LittleEndian.Uint32(k.data[offset:]))
	data := unsafe.String(unsafe.SliceData(k.data), len(k.data))[offset+4:]
	return data[:size], data[size:]
}

// open gives the cells of the row at an offset.
func (k *block) open(offset int) (cells string, boxed bool, origin stream.Origin) {
	key, cells := k.keyAt(offset)
	form, cells := cells[0], cells[1:]
	if form&hasOrigin != 0 {
		var file int
		file, cells = cutInt(cells)
		origin.Line, cells = cutInt(cells)
		origin.File = k.files[file]
	}
	if form&^hasOrigin == keyForm {
		cells = key
	}
	return cells, form&^hasOrigin == boxedForm, origin
}

// row boxes the row at an offset.
func (k *block) row(offset int) stream.Row {
	cells, boxed, origin := k.open(offset)
	if boxed || k.shape.Single {
		v, _ := cutValue(cells, k.aside)
		return stream.Row{Value: v, Origin: origin}
	}
	fields := make(value.Tuple, k.width)
	for j := range fields {
		fields[j], cells = cutValue(cells, k.aside)
	}
	return stream.Row{Value: k.shape.Make(fields), Origin: origin}
}
