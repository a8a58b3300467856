// Package ops holds the shell's operators, one to a file. It serves package
// shell, and is of no use to other programs.
package ops

import "marceau/internal/pipeline/op"

var declared op.Table

// declare adds an operator. Each file calls it from init.
func declare(operator op.Op) { declared.Add(&operator) }

// Table gives a session its own table of the operators.
func Table() *op.Table {
	table := declared
	return &table
}
