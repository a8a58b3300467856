package builtins

import (
	"marceau/internal/storage/codec"
	"marceau/internal/value"
)

// How the values that only this package knows are stored and sent.
func init() {
	codec.Register(codec.Kind[*stringTemplate]{Name: "Template",
		Split: func(s *stringTemplate) []any { return []any{s.text} },
		Join:  func(p *codec.Parts) *stringTemplate { return &stringTemplate{codec.Part[string](p)} }})
	codec.Register(codec.Kind[*partial]{Name: "partial", Code: true,
		Split: func(f *partial) []any { return []any{f.function, f.args, keywordDict(f.keywords)} },
		Join: func(p *codec.Parts) *partial {
			return &partial{codec.Part[value.Callable](p), codec.Part[value.Tuple](p), joinKeywords(p)}
		}})
	codec.Register(codec.Kind[*wrapper]{Name: "wrapper", Code: true,
		Split: func(w *wrapper) []any { return []any{w.function, w.wrapped} },
		Join:  func(p *codec.Parts) *wrapper { return &wrapper{codec.Part[value.Callable](p), p.Next()} }})
	// A cache starts empty again.
	codec.Register(codec.Kind[*memo]{Name: "cache", Code: true,
		Split: func(f *memo) []any { return []any{f.function, f.typed, f.limit} },
		Join: func(p *codec.Parts) *memo {
			function := p.Next()
			typed := codec.Part[bool](p)
			limit := p.Next()
			if limit != nil {
				limit = max(value.ToInt(limit), 0)
			}
			return newMemo(function, limit, typed)
		}})
	codec.Register(codec.Kind[*getter]{Name: "getter", Code: true,
		Split: func(g *getter) []any { return []any{g.typ, value.Tuple(g.args), keywordDict(g.keywords)} },
		Join: func(p *codec.Parts) *getter {
			typ := codec.Part[*value.Type](p)
			if typ.Module != "operator" {
				panic(value.TypeError.New("%s makes no getter", typ.Name))
			}
			return codec.Construct(typ, codec.Part[value.Tuple](p), joinKeywords(p)).(*getter)
		}})
}

func joinKeywords(p *codec.Parts) []value.Keyword {
	var keywords []value.Keyword
	for name, v := range codec.Part[*value.Dict](p).All() {
		keywords = append(keywords, value.Keyword{Name: value.ToStr(name, "a keyword"), Value: v})
	}
	return keywords
}
