package shell_test

import (
	"context"
	"fmt"
	"os"
	"strings"

	"marceau/shell"
)

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func Example() {
	s, err := shell.New(shell.Options{Stdout: os.Stdout, Stderr: os.Stderr})
	must(err)
	defer func() { must(s.Close()) }()

	must(s.Set("prices", map[string]float64{"tea": 2.5, "jam": 4}))
	must(s.Run(context.Background(), `
		(prices) | expand | sort (name, price: price)
		total = (sum(prices.values()))
	`))
	fmt.Println(s.Get("total"))
	// Output:
	// ('tea', 2.5)
	// ('jam', 4.0)
	// 6.5 <nil>
}

func ExampleSession_Rows() {
	s, err := shell.New(shell.Options{})
	must(err)
	defer func() { must(s.Close()) }()

	for fields, err := range s.Rows(context.Background(), "gen | (n: (n, 12 // n))") {
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(fields...)
		if fields[0] == 3 {
			break // gen is endless, but this stops it.
		}
	}
	// Output:
	// <pipeline>:1:15: map: ZeroDivisionError: integer division or modulo by zero
	// 1 12
	// 2 6
	// 3 4
}

func ExampleSession_AddFunction() {
	s, err := shell.New(shell.Options{Stdout: os.Stdout})
	must(err)
	defer func() { must(s.Close()) }()

	must(s.AddFunction("shout", func(_ context.Context, args ...any) (any, error) {
		return strings.ToUpper(fmt.Sprint(args...)) + "!", nil
	}))
	must(s.Run(context.Background(), "(['fee', 'fie']) | expand | map shout"))
	// Output:
	// FEE!
	// FIE!
}

func ExampleSession_AddOperator() {
	s, err := shell.New(shell.Options{Stdout: os.Stdout})
	must(err)
	defer func() { must(s.Close()) }()

	must(s.AddOperator("label", "Put a label and a count before each row.",
		func(_ context.Context, args []any, emit func(...any) error) (shell.Stage, error) {
			count := 0
			return shell.Stage{Row: func(fields []any) error {
				count++
				return emit(append([]any{args[0], count}, fields...)...)
			}}, nil
		}))
	must(s.Run(context.Background(), "queens 4 | label board"))
	// Output:
	// ('board', 1, 1, 3, 0, 2)
	// ('board', 2, 2, 0, 3, 1)
}
