package tabular

import (
	"marceau/internal/pipeline/op"
	"marceau/internal/storage/extsort"
	"marceau/internal/stream"
)

// mostKept is the most rows for each group that are picked on behalf of its run.
const mostKept = 4096

// keeping is for a block that starts by keeping a few of its rows, as a sort before a head does. Those are picked
// for all groups in one place, and a run gets them only before it gets any other row, or ends.
type keeping struct {
	// keeper is the first run's, and tops is nil unless that keeps few rows.
	keeper op.Keeper
	tops   *extsort.Tops
	// needsNoRun is set if the block does nothing else, so that the rows that are kept are its result.
	needsNoRun bool
}

func (s *split) startKeeping(first op.Branch) {
	keeper, isAll := first.Keeper()
	if keeper.Push != nil && 0 < keeper.Count() && keeper.Count() <= mostKept {
		needsNoRun := isAll && len(s.block.Syntax.Params) == 0
		s.keeping = keeping{keeper, extsort.NewTops(keeper.Count(), keeper.Descending), needsNoRun}
	}
}

// keepsAlike says whether a run keeps the same rows as the first would.
func (k *keeping) keepsAlike(branch op.Branch) bool {
	own, _ := branch.Keeper()
	return k.tops != nil && own.Push != nil && own.Count() == k.keeper.Count() &&
		own.Descending == k.keeper.Descending &&
		(own.Key == nil && k.keeper.Key == nil || op.SameFunction(own.Key, k.keeper.Key))
}

// catchUp starts a group's run if need be, and gives it the rows that have waited.
func (s *split) catchUp(number int) error {
	r := &s.runs[number]
	if r.Branch == nil {
		if err := s.open(number); err != nil {
			return err
		}
	}
	if r.spared == 0 {
		return nil
	}
	r.Spare(r.spared)
	r.spared = 0
	keeper, _ := r.Keeper()
	return s.tops.Take(number, keeper.Push)
}

// keep offers a row to the tops, and says whether that has dealt with it.
func (s *splitTaker) keep(number int, b *stream.Batch, row int) bool {
	switch {
	case s.keeper.Key == nil:
		s.tops.AddLatest(number, b, row)
	case s.sortKeys == nil:
		return false
	case !s.tops.Excludes(number, s.ranks[row]) && !s.tops.Add(number, b, s.sortKeys, s.ranks, row):
		return false
	}
	s.runs[number].spared++
	return true
}
