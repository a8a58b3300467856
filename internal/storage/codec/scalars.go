package codec

import (
	"math"
	"math/big"

	"marceau/internal/types/datetime"
	"marceau/internal/types/decimal"
	"marceau/internal/types/fraction"
	"marceau/internal/value"
)

func init() {
	registerNumbers()
	registerTimes()
}

// Construct calls a type whose constructor is pure and calls no other function, for a Join.
func Construct(typ *value.Type, args []any, keywords []value.Keyword) (made any) {
	if err := value.Detached(func(t *value.Thread) { made = typ.Call(t, args, keywords) }); err != nil {
		panic(err)
	}
	return made
}

func registerNumbers() {
	Register(Kind[*decimal.Decimal]{Name: "Decimal",
		Split: func(d *decimal.Decimal) []any { return []any{d.Str()} },
		Join: func(p *Parts) *decimal.Decimal {
			d, ok := decimal.Parse(Part[string](p))
			if !ok {
				panic(malformed("a Decimal is no number"))
			}
			return d
		}})
	Register(Kind[*fraction.Fraction]{Name: "Fraction",
		Split: func(f *fraction.Fraction) []any {
			return []any{value.FromBig(f.Ratio().Num()), value.FromBig(f.Ratio().Denom())}
		},
		Join: func(p *Parts) *fraction.Fraction {
			top, hasTop := value.AsBig(p.Next())
			bottom, hasBottom := value.AsBig(p.Next())
			if !hasTop || !hasBottom || bottom.Sign() == 0 {
				panic(malformed("a Fraction is no number"))
			}
			return fraction.New(new(big.Rat).SetFrac(top, bottom))
		}})
}

func registerTimes() {
	Register(Kind[datetime.Date]{Name: "date", Split: func(d datetime.Date) []any { return []any{d.Ordinal} },
		Join: joinDate})
	Register(Kind[datetime.Time]{Name: "time", Split: func(c datetime.Time) []any { return appendTime(nil, c) },
		Join: joinTime})
	Register(Kind[datetime.DateTime]{Name: "datetime",
		Split: func(d datetime.DateTime) []any { return appendTime([]any{d.Date.Ordinal}, d.Time) },
		Join:  func(p *Parts) datetime.DateTime { return datetime.DateTime{Date: joinDate(p), Time: joinTime(p)} }})
	Register(Kind[datetime.Delta]{Name: "timedelta",
		Split: func(d datetime.Delta) []any { return []any{d.Days, d.Micros} },
		Join: func(p *Parts) datetime.Delta {
			return datetime.NewDelta(p.Int(math.MinInt32, math.MaxInt32), p.Int(0, datetime.MicrosPerDay-1))
		}})
	Register(Kind[*datetime.Zone]{Name: "zone",
		Split: func(z *datetime.Zone) []any {
			if z.IsFixed() {
				return []any{z.Name, z.Offset}
			}
			return []any{z.Name}
		},
		Join: func(p *Parts) *datetime.Zone {
			name := Part[string](p)
			if len(p.items) == 0 {
				return datetime.NamedZone(name)
			}
			return datetime.FixedZone(Part[int](p), name)
		}})
	Register(Kind[*datetime.StructTime]{Name: "struct_time",
		Split: func(s *datetime.StructTime) []any { return []any{s.Tuple, orNone(s.Zone)} },
		Join: func(p *Parts) *datetime.StructTime {
			s := datetime.ToStructTime(Part[value.Tuple](p))
			s.Zone = PartOrNone[*datetime.Zone](p)
			return s
		}})
}

func joinDate(p *Parts) datetime.Date { return datetime.Date{Ordinal: p.Int(1, datetime.MaxOrdinal)} }

func appendTime(parts []any, c datetime.Time) []any {
	return append(parts, c.Micros, orNone(c.Zone), c.Fold)
}

func joinTime(p *Parts) datetime.Time {
	return datetime.Time{Micros: p.Int(0, datetime.MicrosPerDay-1), Zone: PartOrNone[*datetime.Zone](p),
		Fold: Part[bool](p)}
}
