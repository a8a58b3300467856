package parquet

import (
	"io"
	"slices"
	"strconv"
	"sync/atomic"

	meta "github.com/parquet-go/parquet-go/format"

	"marceau/internal/format"
	"marceau/internal/stream"
)

const (
	// chunkCost is about the most memory that a chunk's values take.
	chunkCost = 4 << 20
	// The first chunk is small, as the columns in use are not yet known. Later ones still fit a core's cache.
	firstChunkRows, maxChunkRows = 1 << 10, 1 << 14
	// aheadCost is the most that is decoded of a row group before its turn.
	aheadCost = 32 << 20
)

// reader is one file being read.
type reader struct {
	*schema
	in    format.Input
	file  *io.SectionReader
	shape stream.Shape
	// inUse is the columns that a chunk was last asked for. It only sets the size of later ones.
	inUse atomic.Pointer[[]bool]
	// chunks counts those that were made. Failed is the number of the first that is known to be damaged, or zero.
	chunks int64
	failed atomic.Int64
}

func read(in format.Input) error {
	file, err := in.Whole()
	if err != nil {
		return err
	}
	footer, err := readFooter(file)
	if err != nil {
		return err
	}
	schema, err := parseSchema(footer)
	if err != nil {
		return err
	}
	for i := range footer.RowGroups {
		if err := checkGroup(&footer.RowGroups[i], schema.leaves); err != nil {
			return err
		}
	}
	if len(schema.columns) == 0 {
		return nil
	}
	names := make([]string, len(schema.columns))
	for i, column := range schema.columns {
		names[i] = column.name
	}
	names = distinctNames(names)
	in.Announce(names)
	r := &reader{schema: schema, in: in, file: file, shape: stream.RecordShape(names)}
	return r.emitGroups(footer.RowGroups)
}

// distinctNames numbers the repeats, as a record has each key once.
func distinctNames(names []string) []string {
	written, repeats := map[string]bool{}, map[string]int{}
	for _, name := range names {
		written[name] = true
	}
	distinct := slices.Clone(names)
	for i, name := range names {
		repeats[name]++
		if repeats[name] == 1 {
			continue
		}
		for written[name+"_"+strconv.Itoa(repeats[name])] {
			repeats[name]++
		}
		distinct[i] = name + "_" + strconv.Itoa(repeats[name])
	}
	return distinct
}

// rowGroup is one that is being read.
type rowGroup struct {
	*meta.RowGroup
	leaves []*columnChunk
}

func (r *reader) open(stored *meta.RowGroup) rowGroup {
	g := rowGroup{stored, make([]*columnChunk, len(r.leaves))}
	for i, l := range r.leaves {
		g.leaves[i] = newColumnChunk(r.file, l, &stored.Columns[i].MetaData, int(stored.NumRows))
	}
	return g
}

// emitGroups starts to decode each row group while the one before it is read. Some writers put a column of a group in
// one page, for which every core would otherwise wait.
func (r *reader) emitGroups(groups []meta.RowGroup) error {
	var next rowGroup
	for i := range groups {
		current := next
		if i == 0 {
			current = r.open(&groups[0])
		}
		if i+1 < len(groups) {
			next = r.open(&groups[i+1])
			if leaves, cost := r.leavesInUse(next); r.inUse.Load() != nil && cost < aheadCost {
				go decodeAhead(leaves)
			}
		}
		if err := r.emitGroup(current); err != nil || r.failed.Load() != 0 {
			return err
		}
	}
	return nil
}

func (r *reader) emitGroup(g rowGroup) error {
	for from, rows := 0, int(g.NumRows); from < rows && r.failed.Load() == 0; {
		most := float64(maxChunkRows)
		if r.inUse.Load() == nil {
			most = firstChunkRows
		}
		_, cost := r.leavesInUse(g)
		to := min(rows, from+int(max(1, min(most, chunkCost*float64(rows)/max(cost, 1)))))
		r.chunks++
		if err := r.in.EmitChunk(&chunk{r, g.leaves, r.chunks, from, to}); err != nil {
			return err
		}
		from = to
	}
	return nil
}

// leavesInUse also gives the memory that the footer says their values will take.
func (r *reader) leavesInUse(g rowGroup) (leaves []*columnChunk, cost float64) {
	inUse := r.inUse.Load()
	for i, column := range r.columns {
		if inUse != nil && !(*inUse)[i] {
			continue
		}
		leaves = append(leaves, g.leaves[column.first:column.end]...)
		for j := column.first; j < column.end; j++ {
			stored := &g.Columns[j].MetaData
			cost += float64(max(stored.TotalUncompressedSize, 0)) + float64(stored.NumValues)*valueCost
		}
	}
	return leaves, cost
}
