package database

import (
	"maps"
	"slices"

	"marceau/internal/storage/codec"
	"marceau/internal/value"
)

func init() {
	codec.Register(codec.Kind[*Profile]{Name: "Database", Split: splitProfile, Join: joinProfile})
}

// splitProfile includes the password, without which a saved profile would be of no use.
func splitProfile(p *Profile) []any {
	parts := []any{p.Driver}
	for _, key := range slices.Sorted(maps.Keys(p.Settings)) {
		parts = append(parts, key, p.Settings[key])
	}
	return parts
}

func joinProfile(parts *codec.Parts) *Profile {
	p := &Profile{Driver: codec.Part[string](parts), Settings: map[string]string{}}
	for pair := range slices.Chunk(parts.Rest(), 2) {
		key := value.ToStr(pair[0], "a setting's name")
		if len(pair) < 2 || !isKeyword(key) {
			panic(value.ValueError.New("a database's settings are damaged"))
		}
		p.Settings[key] = value.ToStr(pair[1], "a setting")
	}
	return p
}
