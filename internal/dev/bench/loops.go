package main

import (
	"math/bits"
	"slices"

	"marceau/internal/base/odometer"
)

// goLoops are some of the workloads written by hand, for one core: the limit that
// any interpreter can approach.
var goLoops = map[string]func() int{
	"brute force": func() int {
		return countBoards(odometer.Product, 8, func(board []int) bool {
			var ranks uint
			for _, rank := range board {
				ranks |= 1 << rank
			}
			return bits.OnesCount(ranks) == len(board) && clearDiagonals(board)
		})
	},
	"permutations": func() int { return countBoards(odometer.Permutations, 9, clearDiagonals) },
	"squares": func() (sum int) {
		for x := range 10_000_000 {
			if x%3 == 0 {
				sum += x * x % 1000
			}
		}
		return sum
	},
	"primes": func() (found int) {
		for n := 2; n < 500_000; n++ {
			d := 2
			for d*d <= n && n%d != 0 {
				d++
			}
			if d*d > n {
				found++
			}
		}
		return found
	},
}

func countBoards(kind odometer.Kind, n int, solves func(board []int) bool) (found int) {
	for boards := odometer.New(kind, slices.Repeat([]int{n}, n)); boards.Next(); {
		if solves(boards.Positions()) {
			found++
		}
	}
	return found
}

// clearDiagonals makes every comparison, as the lists in the workload do.
func clearDiagonals(board []int) bool {
	attacks := 0
	for d := 1; d < len(board); d++ {
		for i, rank := range board[d:] {
			if rank-board[i] == d || board[i]-rank == d {
				attacks++
			}
		}
	}
	return attacks == 0
}
