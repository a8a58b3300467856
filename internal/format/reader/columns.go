package reader

import (
	"context"

	"marceau/internal/stream"
	records "marceau/internal/stream/record"
	"marceau/internal/value"
)

// Columns gives the columns that an input announces, or else those of its first records, or nil.
func Columns(ctx context.Context, input Input, options Options) (names []string) {
	input.Announce = func(announced []string) { names = announced }
	s := Open(ctx, input, options)
	defer s.Close()
	var b stream.Batch
	for names == nil {
		chunk, _ := s.Next(0) // The only error is the end of the context.
		if chunk == nil || names != nil || value.Try(func() { chunk.Fill(&b) }) != nil {
			break
		}
		var reader records.Reader
		var union records.Union
		for i := range b.Len() {
			if columns, _, ok := reader.ReadValue(b.Value(i)); ok {
				union.Add(columns)
				names = union.Names()
			}
		}
	}
	return names
}
