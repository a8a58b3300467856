//go:build !linux

package memory

// Make is make for a slice that may be large.
func Make[T any](length, capacity int) []T { return make([]T, length, capacity) }
