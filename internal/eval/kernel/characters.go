package kernel

import (
	"math/bits"
	"unicode/utf8"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// asciiSet is a set of characters, with a bit for each.
type asciiSet struct{ low, high uint64 }

func (a asciiSet) size() int { return bits.OnesCount64(a.low) + bits.OnesCount64(a.high) }

func (a asciiSet) minus(b asciiSet) asciiSet { return asciiSet{a.low &^ b.low, a.high &^ b.high} }

var setOperations = map[syntax.BinaryOp]func(a, b asciiSet) asciiSet{
	syntax.BitAnd: func(a, b asciiSet) asciiSet { return asciiSet{a.low & b.low, a.high & b.high} },
	syntax.BitOr:  func(a, b asciiSet) asciiSet { return asciiSet{a.low | b.low, a.high | b.high} },
	syntax.BitXor: func(a, b asciiSet) asciiSet { return asciiSet{a.low ^ b.low, a.high ^ b.high} },
	syntax.Sub:    asciiSet.minus,
}

// characterSet compiles set(text), or an operation on such sets, for text that
// is ASCII. For any other expression it gives nil.
func (c *compiler) characterSet(e syntax.Expr, s *scope) func() asciiSet {
	switch e := e.(type) {
	case *syntax.Binary:
		combine := setOperations[e.Op]
		if combine == nil {
			return nil
		}
		if x := c.characterSet(e.X, s); x != nil {
			if y := c.characterSet(e.Y, s); y != nil {
				return func() asciiSet { return combine(x(), y()) }
			}
		}
	case *syntax.Call:
		if len(e.Args) != 1 || len(e.Keywords) > 0 || c.lessons.general[e] || c.calledBuiltin(e, s) != "set" {
			return nil
		}
		if text, ok := c.typed(e.Args[0], s).(*of[string]); ok {
			other := c.escape(e)
			return func() asciiSet { return charactersOf(text.get(), other) }
		}
	}
	return nil
}

func charactersOf(text string, notASCII func()) asciiSet {
	var words [2]uint64
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			notASCII()
		}
		words[text[i]>>6&1] |= 1 << (text[i] & 63)
	}
	return asciiSet{words[0], words[1]}
}

// sizeOfCharacterSet compiles the length of an operation on sets of characters, or gives nil.
func (c *compiler) sizeOfCharacterSet(e *syntax.Binary, s *scope) *of[int] {
	set := c.characterSet(e, s)
	if set == nil {
		return nil
	}
	return computed(func() int { return set().size() })
}

// compareCharacterSets compiles a comparison of two sets of characters, or gives nil.
func (c *compiler) compareCharacterSets(e *syntax.Compare, s *scope) *of[bool] {
	x := c.characterSet(e.Operands[0], s)
	if x == nil {
		return nil
	}
	y, op := c.characterSet(e.Operands[1], s), e.Ops[0]
	if y == nil {
		return nil
	}
	return computed(func() bool {
		a, b := x(), y()
		more, fewer := a.minus(b) != asciiSet{}, b.minus(a) != asciiSet{}
		if more && fewer {
			return op == syntax.NotEqual
		}
		return op.Holds(value.BoolToInt(more) - value.BoolToInt(fewer))
	})
}
