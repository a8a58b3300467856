package ops

import (
	"marceau/internal/op"
	"marceau/internal/stream"
)

func init() { declared.Print = &op.Op{Name: "print", Start: startPrint} }

func startPrint(c *op.Call) (op.Stage, error) {
	output := c.Shell.Output()
	var line []byte
	return op.Stage{Push: func(row stream.Row) error {
		if ok, err := c.Attempt(op.NoRow, func() { line = row.AppendText(line[:0]) }); !ok {
			return err
		}
		line = append(line, '\n')
		_, err := output.Write(line)
		return err
	}}, nil
}
