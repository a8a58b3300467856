package ops

import (
	"marceau/internal/op"
	"marceau/internal/show"
	"marceau/internal/stream"
)

func init() { declared.Print = &op.Op{Name: "print", Start: startPrint} }

func startPrint(c *op.Call) (op.Stage, error) {
	output, lines := c.Shell.Output(), show.NewLines(c.Thread)
	var line []byte
	return op.Stage{Push: func(row stream.Row) error {
		if ok, err := c.Attempt(op.NoRow, func() { line = lines.Append(line[:0], row) }); !ok {
			return err
		}
		line = append(line, '\n')
		_, err := output.Write(line)
		return err
	}}, nil
}
