package session

import (
	"math"

	"marceau/internal/storage/codec"
	"marceau/internal/types/color"
	"marceau/internal/types/history"
	"marceau/internal/types/ps"
	"marceau/internal/value"
)

// These values belong to the shell rather than to data, so the encoding learns of them here.
func init() {
	codec.Register(codec.Kind[color.Color]{Name: "Color",
		Split: func(c color.Color) []any { return []any{c.R, c.G, c.B, c.Style} },
		Join: func(p *codec.Parts) color.Color {
			return codec.Construct(color.Type, p.Rest(), nil).(color.Color)
		}})
	codec.Register(codec.Kind[*ps.Process]{Name: "Process",
		Split: func(process *ps.Process) []any { return []any{process.Pid, process.Members} },
		Join: func(p *codec.Parts) *ps.Process {
			return &ps.Process{Pid: p.Int(0, math.MaxInt32), Members: codec.Part[*value.Dict](p)}
		}})
	codec.Register(codec.Kind[*history.Record]{Name: "HistoryRecord",
		Split: func(r *history.Record) []any { return []any{r.ID, r.Command} },
		Join: func(p *codec.Parts) *history.Record {
			return &history.Record{ID: codec.Part[int](p), Command: codec.Part[string](p)}
		}})
}
