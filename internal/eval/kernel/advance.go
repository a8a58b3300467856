package kernel

import (
	"marceau/internal/eval/ir"
	"marceau/internal/eval/primitive"
	"marceau/internal/value"
)

// noItem is the position after the end of a ForEach.
const noItem = -1

// advance gives the function that sets a ForEach's parameter to the item at a position, and gives the next position.
func (l *lowering) advance(loop *ir.Instr) func(position int) int {
	item := l.operand(loop.Params[0])
	switch over := l.operand(loop.Args[0]).(type) {
	case primitive.Operand[[]int]:
		return throughSlice(over.At, place[int](item))
	case primitive.Operand[[]float64]:
		return throughSlice(over.At, place[float64](item))
	case primitive.Operand[[]string]:
		return throughSlice(over.At, place[string](item))
	case primitive.Operand[string]:
		at := place[string](item)
		return func(position int) int { return nextCharacter(*over.At, position, at) }
	case primitive.Operand[[]any]:
		at := place[primitive.Value](item)
		return func(position int) int { return nextItem(*over.At, position, at) }
	default:
		return throughValue(l.machine, loop.Site, place[primitive.Value](over), place[primitive.Value](item))
	}
}

//go:noinline
func throughSlice[T any](items *[]T, at *T) func(int) int {
	return func(position int) int {
		if position >= len(*items) {
			return noItem
		}
		*at = (*items)[position]
		return position + 1
	}
}

func nextCharacter(text string, position int, at *string) int {
	if position >= len(text) {
		return noItem
	}
	end := position + primitive.CharSize(text[position:])
	*at = text[position:end]
	return end
}

func nextItem(items []any, position int, at *primitive.Value) int {
	if position >= len(items) {
		return noItem
	}
	*at = primitive.ValueOf(items[position])
	return position + 1
}

// throughValue takes what primitive.Open gives.
//
//go:noinline
func throughValue(m *primitive.Machine, site *primitive.Site, over, at *primitive.Value) func(int) int {
	return func(position int) int {
		switch opened := over.Object().(type) {
		case value.Tuple:
			return nextItem(opened, position, at)
		case *value.List:
			return nextItem(opened.Items, position, at)
		case value.Range:
			if uint(position) < opened.Count() {
				*at = primitive.IntValue(opened.Start + position*opened.Step)
				return position + 1
			}
		case string:
			var char string
			position = nextCharacter(opened, position, &char)
			*at = primitive.ValueOf(value.BoxChar(char))
			return position
		case *value.TableWalk:
			m.Site = site
			if item, ok := opened.Next(); ok {
				*at = primitive.ValueOf(item)
				return position
			}
		case *value.Iterator:
			m.Site = site
			if item, ok := opened.Next(m.Thread()); ok {
				*at = primitive.ValueOf(item)
				return position
			}
		}
		return noItem
	}
}
