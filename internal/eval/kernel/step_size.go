package kernel

import "marceau/internal/stream"

// A map looks at the size of one row in weighedEvery, and makes about mostBytes of a batch at most.
const weighedEvery, mostBytes = 16, 2 << 20

// weigh leaves the rest of the rows to go one at a time, if those so far have made too much.
func (s *Step) weigh() {
	if len(s.From) == weighedEvery {
		s.size = 0
	}
	s.size += weighedEvery * stream.SizeOfRow(s.Out.Columns, len(s.From)-1)
	if s.size > mostBytes {
		s.Failed, s.rows = append(s.Failed, s.rows[s.next+1:]...), s.rows[:s.next+1]
	}
}
