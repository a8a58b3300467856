package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/base/version"
	"marceau/internal/format"
	"marceau/internal/format/nested"
)

// A row group ends at so many rows or bytes.
const groupRows, groupSize = 1 << 17, 64 << 20

// writer is one file being written.
type writer struct {
	out     *format.Output
	offset  int64
	footer  meta.FileMetaData
	columns []*shredder
	leaves  []*columnWriter
	rows    int // Those of the row group in hand.
}

func write(out *format.Output, table format.Table) error {
	fields, err := survey(table)
	if err != nil {
		return err
	}
	w := &writer{out: out, footer: meta.FileMetaData{Version: 1, CreatedBy: "marceau version " + version.Number}}
	w.footer.Schema = append(w.footer.Schema,
		meta.SchemaElement{Name: "schema", NumChildren: thrift.New(int32(len(fields)))})
	for _, f := range fields {
		column, err := w.declare(f, meta.Optional, nil, levels{})
		if err != nil {
			return err
		}
		w.columns = append(w.columns, column)
	}
	if err := w.write([]byte(magic)); err != nil {
		return err
	}
	if err := table.Each(w.add); err != nil {
		return err
	}
	return w.end()
}

// declare adds a field to the schema, below a path that has some levels.
func (w *writer) declare(f *field, repetition meta.FieldRepetitionType, path []string, at levels) (*shredder, error) {
	if repetition == meta.Optional {
		at.definition++
	}
	if f.kind == recordKind && len(f.children) == 0 {
		f.become(mapKind) // A group cannot be empty.
	}
	path = append(slices.Clip(path), f.name)
	s := &shredder{field: f, levels: at}
	element := meta.SchemaElement{Name: f.name, RepetitionType: thrift.New(repetition)}
	if len(f.children) == 0 {
		return s, w.declareLeaf(s, element, path)
	}
	element.NumChildren = thrift.New(int32(len(f.children)))
	if f.kind != recordKind {
		element = w.declareWrapper(f.kind, element)
		path, at = append(path, element.Name), levels{at.definition + 1, at.repetition + 1}
	}
	w.footer.Schema = append(w.footer.Schema, element)
	for i, child := range f.children {
		repetition := meta.Optional
		if f.kind == mapKind && i == 0 {
			repetition = meta.Required
		}
		below, err := w.declare(child, repetition, path, at)
		if err != nil {
			return nil, err
		}
		s.children = append(s.children, below)
	}
	return s, nil
}

// declareWrapper adds the outer group of a list or a map, and gives the repeated one inside it.
func (w *writer) declareWrapper(k kind, outer meta.SchemaElement) meta.SchemaElement {
	inner := meta.SchemaElement{Name: "list", RepetitionType: thrift.New(meta.Repeated), NumChildren: outer.NumChildren}
	outer.NumChildren = thrift.New[int32](1)
	outer.LogicalType.Value, outer.ConvertedType = &meta.ListType{}, thrift.New(deprecated.List)
	if k == mapKind {
		inner.Name = "key_value"
		outer.LogicalType.Value, outer.ConvertedType = &meta.MapType{}, thrift.New(deprecated.Map)
	}
	w.footer.Schema = append(w.footer.Schema, outer)
	return inner
}

func (w *writer) declareLeaf(s *shredder, element meta.SchemaElement, path []string) error {
	stored, err := s.field.storage()
	if err != nil {
		return err
	}
	if s.field.hasDates {
		w.out.Warn(fmt.Sprintf("column %q has dates among datetimes, which are written as midnight", s.field.path), "")
	}
	element.Type = thrift.New(stored.physical)
	if stored.length > 0 {
		element.TypeLength = thrift.New(int32(stored.length))
	}
	if stored.annotation != nil && stored.converted != none {
		element.ConvertedType = thrift.New(stored.converted)
	}
	if stored.converted != deprecated.Interval {
		element.LogicalType.Value = stored.annotation
	}
	if d, ok := stored.annotation.(*meta.DecimalType); ok {
		element.Scale, element.Precision = thrift.New(d.Scale), thrift.New(d.Precision)
	}
	s.leaf = newColumnWriter(stored, s.levels, path)
	w.footer.Schema, w.leaves = append(w.footer.Schema, element), append(w.leaves, s.leaf)
	return nil
}

func (w *writer) add(cells []any) error {
	for i, cell := range cells {
		w.columns[i].shred(cell, 0)
	}
	w.rows++
	size := 0
	for _, l := range w.leaves {
		if err := l.endRow(); err != nil {
			return err
		}
		size += l.size()
	}
	if w.rows == groupRows || size >= groupSize {
		return w.endGroup()
	}
	return nil
}

func (w *writer) endGroup() error {
	group := meta.RowGroup{NumRows: int64(w.rows), FileOffset: w.offset, Ordinal: int16(len(w.footer.RowGroups))}
	for _, l := range w.leaves {
		data, described, err := l.endChunk(w.offset)
		if err != nil {
			return err
		}
		if err := w.write(data); err != nil {
			return err
		}
		group.Columns = append(group.Columns, meta.ColumnChunk{MetaData: described})
		group.TotalByteSize += described.TotalUncompressedSize
		group.TotalCompressedSize += described.TotalCompressedSize
	}
	w.footer.RowGroups = append(w.footer.RowGroups, group)
	w.footer.NumRows += group.NumRows
	w.rows = 0
	return nil
}

func (w *writer) end() error {
	if w.rows > 0 {
		if err := w.endGroup(); err != nil {
			return err
		}
	}
	data, err := marshal(&w.footer)
	if err != nil {
		return err
	}
	return w.write(append(binary.LittleEndian.AppendUint32(data, uint32(len(data))), magic...))
}

func (w *writer) write(data []byte) error {
	w.offset += int64(len(data))
	_, err := w.out.Write(data)
	return err
}

// shredder spreads the values of a field over its leaves.
type shredder struct {
	field *field
	// levels are those at which it is not None.
	levels
	children []*shredder
	leaf     *columnWriter
}

// shred adds a value, whose first entry in each leaf has a level of repetition.
func (s *shredder) shred(v any, repetition uint8) {
	switch {
	case v == nil:
		s.gap(levels{s.definition - 1, repetition})
	case s.leaf != nil:
		s.leaf.add(v, repetition)
	case s.field.kind == recordKind:
		record, _ := nested.Mapping(v)
		for _, child := range s.children {
			held, _ := record.Get(child.field.name)
			child.shred(held, repetition)
		}
	case s.field.kind == listKind:
		items, _ := nested.Items(v)
		s.gapIfEmpty(len(items), repetition)
		for _, item := range items {
			s.children[0].shred(item, repetition)
			repetition = s.repetition + 1
		}
	default:
		dict, _ := nested.Mapping(v)
		s.gapIfEmpty(dict.Len(), repetition)
		for key, held := range dict.All() {
			s.children[0].shred(key, repetition)
			s.children[1].shred(held, repetition)
			repetition = s.repetition + 1
		}
	}
}

func (s *shredder) gapIfEmpty(length int, repetition uint8) {
	if length == 0 {
		s.gap(levels{s.definition, repetition})
	}
}

func (s *shredder) gap(at levels) {
	if s.leaf != nil {
		s.leaf.addLevels(at)
	}
	for _, child := range s.children {
		child.gap(at)
	}
}
