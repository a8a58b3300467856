package kernel

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"unicode/utf8"

	"marceau/internal/value"
)

// method gives the specialised form of a method call, or nil.
func (c *compiler) method(receiver node, name string, args []node) node {
	switch receiver := receiver.(type) {
	case *of[string]:
		return c.textMethod(receiver, name, args)
	case *of[int]:
		if name == "bit_count" && len(args) == 0 {
			return through(receiver, func(n int) int { return bits.OnesCount(uint(max(n, -n))) })
		}
		if name == "bit_length" && len(args) == 0 {
			return through(receiver, func(n int) int { return bits.Len(uint(max(n, -n))) })
		}
	case *of[[]int]:
		return searchMethod(receiver.operand, name, args)
	case *of[[]string]:
		return searchMethod(receiver.operand, name, args)
	case *group:
		if all, ok := c.uniform(receiver, nil); ok {
			return c.method(all.plain(), name, args)
		}
	case *of[float64]:
		if name == "is_integer" && len(args) == 0 {
			return through(receiver, func(f float64) bool { return f-math.Trunc(f) == 0 })
		}
	}
	return nil
}

func searchMethod[T comparable](all operand[[]T], name string, args []node) node {
	if len(args) != 1 || !is[T](args[0]) {
		return nil
	}
	x := args[0].(*of[T]).operand
	switch name {
	case "count":
		return computed(func() (count int) {
			items, sought := all.get(), x.get()
			for _, item := range items {
				count += value.BoolToInt(item == sought)
			}
			return count
		})
	case "index":
		return computed(func() int {
			i := slices.Index(all.get(), x.get())
			if i < 0 {
				giveUp()
			}
			return i
		})
	}
	return nil
}

var (
	textChanges = map[string]func(string) string{
		"lower": value.Lower, "upper": value.Upper, "capitalize": value.Capitalize,
		"strip": value.Strip, "lstrip": value.StripLeft, "rstrip": value.StripRight,
	}
	// asciiTests answer for a string of ASCII that is not empty.
	asciiTests = map[string]func(c byte) bool{
		"isdigit": func(c byte) bool { return c-'0' <= 9 },
		"isalpha": func(c byte) bool { return (c|' ')-'a' < 26 },
		"isalnum": func(c byte) bool { return c-'0' <= 9 || (c|' ')-'a' < 26 },
	}
)

func (c *compiler) textMethod(text *of[string], name string, args []node) node {
	if name == "split" {
		return c.split(text, args)
	}
	if change, ok := textChanges[name]; ok && len(args) == 0 {
		return through(text, change)
	}
	if holds, ok := asciiTests[name]; ok && len(args) == 0 {
		return c.classTest(text, name, holds)
	}
	if name == "zfill" && len(args) == 1 && is[int](args[0]) {
		x, width := text.operand, args[0].(*of[int]).operand
		return computed(func() string { return value.ZeroFill(x.get(), width.get()) })
	}
	if len(args) == 1 && (name == "startswith" || name == "endswith") {
		if choices, ok := c.uniform(args[0], nil); ok && !choices.isList() && is[[]string](choices.plain()) {
			return anyAffix(text.operand, choices.plain().(*of[[]string]).operand, name == "startswith")
		}
	}
	if len(args) == 0 || !is[string](args[0]) {
		return nil
	}
	x, y := text.operand, args[0].(*of[string]).operand
	if name == "replace" && len(args) == 2 && is[string](args[1]) {
		z := args[1].(*of[string]).operand
		return computed(func() string { return value.Replace(x.get(), y.get(), z.get(), -1) })
	}
	switch {
	case len(args) > 1:
	case name == "startswith":
		return computed(func() bool { return strings.HasPrefix(x.get(), y.get()) })
	case name == "endswith":
		return computed(func() bool { return strings.HasSuffix(x.get(), y.get()) })
	case name == "find":
		return computed(func() int { return value.Find(x.get(), y.get()) })
	case name == "count":
		return computed(func() int { return strings.Count(x.get(), y.get()) })
	}
	return nil
}

func anyAffix(text operand[string], choices operand[[]string], prefix bool) node {
	has := strings.HasSuffix
	if prefix {
		has = strings.HasPrefix
	}
	return computed(func() bool {
		s := text.get()
		return slices.ContainsFunc(choices.get(), func(affix string) bool { return has(s, affix) })
	})
}

func (c *compiler) classTest(text *of[string], name string, holds func(byte) bool) node {
	r, method := c.run, value.StrType.Method(name)
	return through(text, func(s string) bool {
		for i := range len(s) {
			if s[i] >= utf8.RuneSelf {
				return value.Truth(value.Call(r.thread, method, s))
			} else if !holds(s[i]) {
				return false
			}
		}
		return s != ""
	})
}

func (c *compiler) split(text *of[string], args []node) node {
	limit := fixed(-1)
	if len(args) == 2 && is[int](args[1]) {
		limit, args = args[1].(*of[int]), args[:1]
	}
	x, memory := text.operand, arenaOf[string](c)
	finish := func(all []string, start int) []string {
		memory.pending = all
		return memory.finish(start)
	}
	switch {
	case len(args) == 0:
		return computed(func() []string {
			s := x.get()
			return finish(value.SplitFields(memory.pending, s, -1), len(memory.pending))
		}).asList(true)
	case len(args) == 1 && is[string](args[0]):
		y := args[0].(*of[string]).operand
		return computed(func() []string {
			s, separator, most := x.get(), y.get(), limit.get()
			if separator == "" {
				giveUp()
			}
			return finish(value.Split(memory.pending, s, separator, most), len(memory.pending))
		}).asList(true)
	}
	return nil
}
