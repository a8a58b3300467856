package reader

import (
	"strings"

	"marceau/internal/stream"
	"marceau/internal/types/wildcard"
	"marceau/internal/value"
)

// asText is --text for a format that has types of its own. Unlike a table of text, its records may lack a column.
type asText struct {
	stream.Chunk
	names []string
}

// keepText wraps a chunk that has not been through a typing, if any columns are to be text.
func (s *Source) keepText(made stream.Chunk) stream.Chunk {
	switch made.(type) {
	case nil, *typedChunk, *gridChunk:
		return made
	}
	if records := s.options.Records; records != nil && records.Text != nil {
		return asText{made, records.Text}
	}
	return made
}

// Fill implements stream.Chunk.
func (c asText) Fill(b *stream.Batch) {
	c.Chunk.Fill(b)
	for j, name := range b.Names() {
		if c.matches(name) {
			var texts stream.Column
			for i := range b.Len() {
				texts.Append(spell(b.Columns[j].Value(i)))
			}
			b.Columns[j] = texts
		}
	}
	if !b.Single {
		return
	}
	for i, v := range b.Columns[0].Values {
		if dict, ok := value.AsDict(v); ok {
			b.Columns[0].Values[i] = c.respell(dict)
		}
	}
}

func (c asText) respell(dict *value.Dict) *value.Dict {
	respelt := &value.Dict{Record: true}
	for key, cell := range dict.All() {
		if name, ok := key.(string); ok && c.matches(name) {
			cell = spell(cell)
		}
		respelt.Set(key, cell)
	}
	return respelt
}

func (c asText) matches(key string) bool {
	for _, name := range c.names {
		if strings.EqualFold(name, key) || wildcard.Match(name, key) {
			return true
		}
	}
	return false
}

// spell gives a single value as text, and leaves None and containers.
func spell(cell any) any {
	switch cell := cell.(type) {
	case nil, string, value.Iterable:
		return cell
	case bool:
		return strings.ToLower(value.Str(cell))
	}
	return value.Str(cell)
}
