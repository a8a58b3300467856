package reader

import (
	"fmt"
	"strings"
	"testing"

	"marceau/internal/stream"
)

// BenchmarkRead measures cutting and filling alone, without the stages that follow.
func BenchmarkRead(b *testing.B) {
	for _, test := range []struct {
		name   string
		format Format
		line   string
	}{
		{"text", Text, "%d GET /index.html 200 %d\n"},
		{"csv", Table, "%d,north,Ida Lovell,%d,some text here\n"},
		{"quoted", Table, `%d,"north","Ida Lovell",%d,"some, text here"` + "\n"},
		{"jsonl", JSONLines,
			`{"id": %d, "kind": "sale", "user": {"name": "Ida", "score": %d}, "tags": ["a", "b"]}` + "\n"},
	} {
		b.Run(test.name, func(b *testing.B) {
			var data strings.Builder
			for i := range 100_000 {
				fmt.Fprintf(&data, test.line, i, i%1000)
			}
			b.SetBytes(int64(data.Len()))
			var batch stream.Batch
			for b.Loop() {
				s := Open(b.Context(), Input{Reader: strings.NewReader(data.String())}, Options{Format: test.format})
				for chunk, _ := s.Next(0); chunk != nil; chunk, _ = s.Next(0) {
					chunk.Fill(&batch)
				}
				s.Close()
			}
		})
	}
}
