package stream

import "marceau/internal/value"

// Size is roughly the bytes of the texts and the containers in the batch, going by a few of its rows.
func (b *Batch) Size() (size int) {
	const samples = 8
	count := b.Len()
	for n := range min(count, samples) {
		size += SizeOfRow(b.Columns, count-1-n*max(count/samples, 1))
	}
	return size * max(count/samples, 1)
}

// SizeOfRow is Size for one row of some columns.
func SizeOfRow(columns []Column, i int) (size int) {
	for j := range columns {
		switch column := &columns[j]; column.Kind {
		case Strs:
			size += len(column.Strs[i])
		case StrLists:
			size += len(column.StrLists[i]) * value.ItemSize
		case Tuples:
			size += SizeOfRow(column.Items, i)
		case Values:
			size += sizeOf(column.Values[i])
		}
	}
	return size
}

func sizeOf(v any) int {
	switch v := v.(type) {
	case string:
		return len(v)
	case value.Bytes:
		return len(v)
	case value.Tuple:
		return len(v) * value.ItemSize
	case *value.List:
		return len(v.Items) * value.ItemSize
	}
	return 0
}
