package reducer

import (
	"strings"

	"marceau/internal/stream"
	"marceau/internal/value"
)

// shortCut names the folds that can work on unboxed values.
type shortCut int

const (
	none shortCut = iota
	sum
	greatest
	least
)

var shortCuts = map[string]shortCut{"+": sum, "max": greatest, "min": least}

// holding says where a fold's result is.
type holding int

const (
	boxed holding = iota
	anInt
	aFloat
	aText
)

// fold accumulates with a step. A number stays unboxed, and a sum of strings
// grows in place, which keeps the time linear.
type fold struct {
	next     step
	shortCut shortCut
	holds    holding
	n        int
	f        float64
	text     *strings.Builder
	result   any
}

func (a *fold) Add(t *value.Thread, v any) {
	switch v := v.(type) {
	case nil:
		return
	case int:
		if a.AddInt(v) {
			return
		}
	case float64:
		if a.AddFloat(v) {
			return
		}
	case string:
		if a.holds == aText {
			value.CheckSize(a.text.Len()+len(v), 1)
			a.text.WriteString(v)
			return
		}
	}
	if result := a.Result(t); result != nil {
		v = a.next(result, v)
	}
	a.hold(v)
}

func (a *fold) hold(result any) {
	a.holds, a.result = boxed, result
	switch result := result.(type) {
	case int:
		a.holds, a.n = anInt, result
	case float64:
		a.holds, a.f = aFloat, result
	case string:
		if a.shortCut == sum {
			a.holds, a.text = aText, &strings.Builder{}
			a.text.WriteString(result)
		}
	}
}

func (a *fold) AddInt(n int) bool {
	if a.holds != anInt {
		return a.holds == aFloat && a.shortCut == sum && a.AddFloat(float64(n))
	}
	switch a.shortCut {
	case sum:
		total, ok := value.AddInts(a.n, n)
		if ok {
			a.n = total
		}
		return ok
	case greatest:
		a.n = max(a.n, n)
	case least:
		a.n = min(a.n, n)
	case none:
		return false
	}
	return true
}

func (a *fold) AddFloat(f float64) bool {
	switch {
	case a.holds != aFloat || a.shortCut == none:
		return false
	case a.shortCut == sum:
		a.f += f
	case a.shortCut == greatest && f > a.f, a.shortCut == least && f < a.f:
		a.f = f
	}
	return true
}

// addNumbers folds part of a column for as long as it can do so unboxed, and says how many it took.
func (a *fold) addNumbers(column *stream.Column, from, to int) int {
	i := from
	switch column.Kind {
	case stream.Ints:
		for i < to && a.AddInt(column.Ints[i]) {
			i++
		}
	case stream.Floats:
		for i < to && a.AddFloat(column.Floats[i]) {
			i++
		}
	}
	return i - from
}

func (a *fold) Result(*value.Thread) any {
	switch a.holds {
	case anInt:
		return a.n
	case aFloat:
		return a.f
	case aText:
		return a.text.String()
	default:
		return a.result
	}
}
