package reducer

import (
	"strings"

	"marceau/internal/syntax"
	"marceau/internal/value"
)

// shortCut names the folds that can work on unboxed values.
type shortCut int

const (
	none shortCut = iota
	sum
	greatest
	least
	earliest
	latest
)

var shortCuts = map[string]shortCut{"+": sum, "max": greatest, "min": least}

// holding says where a fold's result is.
type holding int

const (
	nothing holding = iota
	boxed
	anInt
	aFloat
	// Only a cell holds these unboxed.
	aDate
	aMoment
	aWord
	aText
	someBytes
)

// fold accumulates with a step. A number stays unboxed, and a sum of strings or a
// union of containers grows in place, which keeps the time linear.
type fold struct {
	next     step
	shortCut shortCut
	// joins is set for + and |, and op says which.
	joins bool
	op    syntax.BinaryOp

	holds  holding
	n      int
	f      float64
	text   *strings.Builder
	result any
	// owned is set while the result is one that the fold has made, and shown to nobody.
	owned bool
}

func (a *fold) Add(t *value.Thread, v any) {
	if a.addInPlace(v) {
		return
	}
	result := a.Result(t)
	if result == nil {
		a.hold(v)
		return
	}
	a.hold(a.next(result, v))
	a.owned = a.joins && a.holds == boxed
}

func (a *fold) addInPlace(v any) (done bool) {
	switch v := v.(type) {
	case nil:
		return true
	case int:
		return a.AddInt(v)
	case float64:
		return a.AddFloat(v)
	case string:
		return a.holds == aText && a.addText(v)
	case value.Bytes:
		return a.holds == someBytes && a.addText(string(v))
	}
	if !a.owned {
		return false
	}
	extended, done := extend(a.op, a.result, v)
	if done {
		a.result = extended
	}
	return done
}

func (a *fold) addText(text string) bool {
	value.CheckSize(a.text.Len()+len(text), 1)
	a.text.WriteString(text)
	return true
}

func (a *fold) hold(result any) {
	a.holds, a.result = boxed, result
	switch result := result.(type) {
	case int:
		a.holds, a.n = anInt, result
	case float64:
		a.holds, a.f = aFloat, result
	case string:
		a.holdText(aText, result)
	case value.Bytes:
		a.holdText(someBytes, string(result))
	}
}

func (a *fold) holdText(holds holding, text string) {
	if a.shortCut == sum {
		a.holds, a.text = holds, &strings.Builder{}
		a.text.WriteString(text)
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
	case latest:
		a.n = n
	case earliest:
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
	case a.shortCut == greatest && f > a.f, a.shortCut == least && f < a.f, a.shortCut == latest:
		a.f = f
	}
	return true
}

func (a *fold) Result(*value.Thread) any {
	switch a.holds {
	case anInt:
		return a.n
	case aFloat:
		return a.f
	case aText:
		return a.text.String()
	case someBytes:
		return value.Bytes(a.text.String())
	default:
		a.owned = false
		return a.result
	}
}
