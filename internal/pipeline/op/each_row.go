package op

import (
	"errors"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// MapRows makes the whole stage of an operator that emits one value for each row, and keeps nothing between rows.
// Work that raises makes an error row. It is also run ahead on the workers, where any effect stops it, and its
// results are gathered into batches again.
func (c *Call) MapRows(work func(t *value.Thread, row stream.Row) any) Stage {
	return Stage{
		Push: func(row stream.Row) error {
			var result any
			if ok, err := c.Attempt(row, func() { result = work(c.Thread, row) }); !ok {
				return err
			}
			return c.Emit(row.With(result))
		},
		NewTransform: func() Transform { return &rowMapper{work: work} },
	}
}

type rowMapper struct {
	work    func(t *value.Thread, row stream.Row) any
	results []any
	out     stream.Batch
}

func (m *rowMapper) Run(t *value.Thread, in *stream.Batch, made *stream.Made) bool {
	m.results = m.results[:0]
	for i := range in.Len() {
		t.Poll()
		raised := t.Try(func() { m.results = append(m.results, m.work(t, stream.Of(in.Value(i)))) })
		if _, interrupted := errors.AsType[*value.Interrupt](raised); interrupted {
			return false
		} else if raised != nil {
			made.Failed = append(made.Failed, i)
		} else {
			made.From = append(made.From, i)
		}
	}
	if len(m.results) == 0 {
		return false
	}
	m.out.Gather(m.results)
	made.Out = &m.out
	return true
}
