package re

import "marceau/internal/storage/codec"

func init() {
	codec.Register(codec.Kind[*pattern]{Name: "re.Pattern",
		Split: func(p *pattern) []any { return []any{p.source.like(p.source.data), int(p.flags)} },
		Join:  func(p *codec.Parts) *pattern { return compile(p.Next(), p.Next()) }})
}
