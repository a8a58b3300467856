package extsort

import (
	"encoding/binary"
	"slices"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// Packer is one worker's way to add batches to Rows.
type Packer struct {
	rows    *Rows
	encoder keyEncoder
	// With a Limit few rows are kept, so only their keys are made ahead, and offsets has where each starts
	// in the encoder's data. Without one, it has where each row starts in the block.
	block   *block
	offsets []int
	// encoded lists the rows whose keys are made, out of keys.
	encoded    []int
	keys       *stream.Column
	contenders contenders
	// number is the block's place in Rows, if it is there yet.
	number int
}

// NewPacker makes a Packer. The order must not change after that.
func (r *Rows) NewPacker() *Packer {
	return &Packer{rows: r, encoder: keyEncoder{descending: r.Descending}}
}

// Packs says whether rows are still being packed. It needs no lock.
func (p *Packer) Packs() bool { return !p.rows.unpacked.Load() }

// Prepare packs a batch, with a key for each row if the order is Keyed. It needs
// no lock. It says no if the rows must be added one at a time.
func (p *Packer) Prepare(b *stream.Batch, keys *stream.Column) bool {
	r, e := p.rows, &p.encoder
	if !p.Packs() {
		return false
	}
	e.data = e.data[:0]
	e.types = e.types[:0]
	p.offsets = p.offsets[:0]
	if r.Limit > 0 {
		p.keys = keys
		return p.encodeKeys(b, p.contenders.of(b, keys, r.Order))
	}
	return p.pack(b, keys)
}

// encodeKeys makes those of some rows.
func (p *Packer) encodeKeys(b *stream.Batch, rows []int) bool {
	e := &p.encoder
	p.encoded, p.offsets, e.data = rows, p.offsets[:0], e.data[:0]
	for _, i := range rows {
		p.offsets = append(p.offsets, len(e.data))
		if !e.row(b, p.keys, i) {
			return false
		}
	}
	p.offsets = append(p.offsets, len(e.data))
	return true
}

func (p *Packer) pack(b *stream.Batch, keys *stream.Column) bool {
	e, inKey := &p.encoder, p.rows.comparesFields() && keyHoldsRow(b)
	k := &block{shape: b.Shape, width: len(b.Columns), data: e.data}
	for i := range b.Len() {
		// The key is encoded in its place, after its length.
		start := len(k.data)
		k.data, p.offsets = append(k.data, 0, 0, 0, 0), append(p.offsets, start)
		e.data = k.data
		if !p.rows.Unsorted && !e.row(b, keys, i) {
			return false
		}
		k.data = e.data
		binary.LittleEndian.PutUint32(k.data[start:], uint32(len(k.data)-start-4))
		k.addCells(b, i, inKey)
	}
	e.data, k.data, p.block = k.data, p.rows.slabs.clone(k.data), k
	return true
}

// Take adds some rows of the batch that was last prepared. If it takes none, the next must go to Add.
func (p *Packer) Take(t *value.Thread, b *stream.Batch, from, to int) (taken int, err error) {
	r := p.rows
	// A row that beats others may not be among those taken.
	if r.Limit > 0 && to-from < b.Len() && len(p.encoded) < b.Len() {
		p.encodeKeys(b, stream.Positions(b.Len()))
	}
	if from == to || !p.Packs() || !r.packed.types.agree(p.encoder.types) {
		return 0, nil
	}
	r.packed.types = r.packed.types.merged(p.encoder.types)
	if r.Limit > 0 {
		return p.takeBest(t, b, from, to)
	}
	r.packed.reserve(t, to-from)
	if blocks := r.packed.blocks; p.number >= len(blocks) || blocks[p.number] != p.block {
		p.number = len(blocks)
		r.packed.blocks = append(r.packed.blocks, p.block)
		r.size += len(p.block.data)
		r.measure(p.block.aside)
		r.slabs.wanted.Store(r.size > slabSize && r.budget >= 16*slabSize)
	}
	for _, offset := range p.offsets[from:to] {
		r.packed.addEntry(p.number, offset)
	}
	r.size += entriesSize * (to - from)
	return to - from, r.settle(t)
}

func (p *Packer) takeBest(t *value.Thread, b *stream.Batch, from, to int) (taken int, err error) {
	r := p.rows
	first, _ := slices.BinarySearch(p.encoded, from)
	for n := first; n < len(p.encoded) && p.encoded[n] < to && err == nil; n++ {
		i, key := p.encoded[n], p.encoder.data[p.offsets[n]:p.offsets[n+1]]
		if r.isBeaten(key) {
			continue
		}
		err = r.addCells(t, b, i, key)
		r.packed.types = r.packed.types.merged(p.encoder.types) // A spill starts them anew.
	}
	return to - from, err
}

// AddFrom is Add for one row of a batch, with a key for each. It says no if the row has to be boxed.
func (r *Rows) AddFrom(t *value.Thread, b *stream.Batch, keys *stream.Column, i int) (added bool, err error) {
	e := &r.encoder
	e.descending = r.Descending
	e.data = e.data[:0]
	e.types = e.types[:0]
	if r.unpacked.Load() || !e.row(b, keys, i) || !r.packed.types.agree(e.types) {
		return false, nil
	}
	r.packed.types = r.packed.types.merged(e.types)
	if r.isBeaten(e.data) {
		return true, nil
	}
	return true, r.addCells(t, b, i, e.data)
}

func (r *Rows) addCells(t *value.Thread, b *stream.Batch, i int, key []byte) error {
	r.packed.reserve(t, 1)
	k := r.packed.begin(key)
	size, aside := len(k.data), len(k.aside)
	if k.takes(b.Shape, len(b.Columns)) {
		k.addCells(b, i, false)
	} else {
		k.addBoxed(b.Row(i), false)
	}
	r.size += entriesSize + len(key) + len(k.data) - size
	r.measure(k.aside[aside:])
	return r.settle(t)
}

func (r *Rows) measure(values []any) {
	for _, v := range values {
		r.size += value.ItemSize + r.gauge.measure(v)
	}
}

// Chunks sorts the rows, or reverses them if they are Unsorted, and cuts them up. It gives nil,
// having done nothing, unless all are packed and in memory, and there are some number at least.
func (r *Rows) Chunks(t *value.Thread, least int) stream.Chunks {
	if r.file != nil || len(r.packed.entries) < least {
		return nil
	}
	order := r.sort(t)
	if r.Unsorted {
		slices.Reverse(order)
	}
	return stream.Spans(0, len(order), func(from, to int) stream.Chunk {
		return packedChunk{&r.packed, order[from:to]}
	})
}
