package extsort

import (
	"slices"
	"sync"
	"sync/atomic"

	"marceau/internal/sys/memory"
)

const slabSize = 8 << 20

// slabs holds the data of a large sort's blocks in huge pages, since page faults would take a fifth of its time.
// The workers share it.
type slabs struct {
	mutex sync.Mutex
	free  []byte
	// wanted is set once the sort is large, if its budget has room to spare.
	wanted atomic.Bool
}

func (s *slabs) clone(data []byte) []byte {
	if room := s.take(len(data)); room != nil {
		return append(room, data...)
	}
	return slices.Clone(data)
}

func (s *slabs) take(size int) (room []byte) {
	if !s.wanted.Load() || size > slabSize/8 {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if size > len(s.free) {
		s.free = memory.Make[byte](slabSize, slabSize)
	}
	room, s.free = s.free[:0:size], s.free[size:]
	return room
}
