package ops

import (
	"cmp"
	"errors"

	"marceau/internal/database"
	"marceau/internal/format/writer"
	"marceau/internal/pipeline/op"
	"marceau/internal/stream"
	"marceau/internal/value"
)

// tableStage is sql --table. The rows wait in a temporary file until the types of their columns are known.
func (q *querying) tableStage() op.Stage {
	rows := writer.NewGathered(q.Shell.Environ())
	return op.Stage{
		Push: func(row stream.Row) error {
			var failure error
			_, err := q.Attempt(row, func() { failure = rows.Add(row) })
			return cmp.Or(err, failure)
		},
		End:   func() error { return q.note(q.query(rows)) },
		Close: func(failure error) error { return errors.Join(q.close(failure), rows.Close()) },
	}
}

func (q *querying) query(rows *writer.Gathered) error {
	if err := rows.Finish(q.Thread, q.InputColumns()); err != nil {
		return err
	}
	table, err := database.NewTable(q.Text("table"), rows)
	if err != nil {
		return err
	}
	return q.run.WithTable(table, func() error {
		if err := q.once(); err != nil {
			return err
		}
		return q.run.Flush()
	})
}

func (q *querying) records(columns []string) func(value.Tuple) error {
	class := value.NewTableClass(columns)
	q.Announce(class.Keys())
	return func(fields value.Tuple) error { return q.emit(class.NewRecord(fields)) }
}
