package value

import (
	"unicode/utf8"
	"unsafe"

	"marceau/internal/sys/memory"
)

// Go allocates a box of its own for each int, float, str or tuple that is put in an any, and
// that is much of the cost of a small value. Here several share an allocation. A box that points
// to other values never shares with its like, or dead neighbours could keep a chain of them alive.

// boxAt gives any(*at), with at as its box. What it points to must never change again.
// T must be a type that Go boxes, so not a pointer.
func boxAt[T int | float64 | string | Tuple](at *T) any {
	var zero T
	var boxed any = zero
	(*[2]unsafe.Pointer)(unsafe.Pointer(&boxed))[1] = unsafe.Pointer(at)
	return boxed
}

// sameBox says whether two values are the very same in memory, and so are Same without a look at them.
func sameBox(x, y any) bool {
	return *(*[2]unsafe.Pointer)(unsafe.Pointer(&x)) == *(*[2]unsafe.Pointer)(unsafe.Pointer(&y))
}

// Boxes boxes values, many to an allocation. The zero Boxes is ready, for one goroutine at a time.
type Boxes struct {
	ints   boxBlock[int]
	floats boxBlock[float64]
	strs   boxBlock[string]
	// text has the bytes of the latest strs, and room for more.
	text []byte
}

// boxBlock is small, since one box in use keeps all of it.
type boxBlock[T any] struct {
	boxes *[boxesPerBlock]T
	left  uint
}

const boxesPerBlock = 16

func (b *boxBlock[T]) put(v T) *T {
	if b.left == 0 {
		b.boxes, b.left = new([boxesPerBlock]T), boxesPerBlock
	}
	b.left--
	at := &b.boxes[b.left%boxesPerBlock]
	*at = v
	return at
}

// Float is any(f).
func (b *Boxes) Float(f float64) any { return boxAt(b.floats.put(f)) }

// Str is any(s). It copies a short one, or else each box in a block would keep the texts that the others are parts of.
func (b *Boxes) Str(s string) any { return b.Joined(s, "") }

// Joined is any(head + tail).
func (b *Boxes) Joined(head, tail string) any {
	size := len(head) + len(tail)
	if size <= 1 || size > shortText {
		return BoxChar(head + tail)
	}
	if size > cap(b.text)-len(b.text) {
		b.text = make([]byte, 0, 4*shortText)
	}
	b.text = AppendShort(AppendShort(b.text, head), tail)
	return boxAt(b.strs.put(unsafe.String(&b.text[len(b.text)-size], size)))
}

// BoxChar is any(s), without an allocation if s is one ASCII character.
func BoxChar(s string) any {
	if len(s) == 1 && s[0] < utf8.RuneSelf {
		return boxedASCII()[s[0]]
	}
	return s
}

// BoxStrings boxes the parts of one text.
func BoxStrings(parts []string) []any {
	items := make([]any, len(parts))
	boxStrings(items, parts)
	return items
}

func boxStrings(items []any, parts []string) {
	boxes := make([]string, len(parts))
	copy(boxes, parts)
	for i := range boxes {
		items[i] = boxAt(&boxes[i])
	}
}

// withRoom allocates a head together with an array.
func withRoom[Head, Array any]() (*Head, *Array) {
	both := new(struct {
		head Head
		room Array
	})
	return &both.head, &both.room
}

// withItems allocates a head and n items, together if they are few.
func withItems[Head any](n int) (*Head, []any) {
	switch {
	case n <= 2:
		head, room := withRoom[Head, [2]any]()
		return head, room[:n]
	case n == 3:
		head, room := withRoom[Head, [3]any]()
		return head, room[:]
	case n == 4:
		head, room := withRoom[Head, [4]any]()
		return head, room[:]
	case n <= 6:
		head, room := withRoom[Head, [6]any]()
		return head, room[:n]
	}
	return new(Head), memory.Make[any](n, n)
}

// NewTuple makes a tuple of n items, for the caller to fill, and gives it boxed too.
func NewTuple(n int) (items Tuple, boxed any) {
	head, room := withItems[Tuple](n)
	*head = room[:n:n]
	return *head, boxAt(head)
}

// NewList makes a list of n items, for the caller to fill.
func NewList(n int) *List {
	list, items := withItems[List](n)
	list.Items = items
	return list
}

// Pair is the tuple (first, second).
func Pair(first, second any) any {
	head, room := withRoom[Tuple, [2]any]()
	room[0], room[1] = first, second
	*head = room[:]
	return boxAt(head)
}

// intRoom holds the items of a tuple, and their boxes.
type intRoom[Items, Ints any] struct {
	items Items
	ints  Ints
}

// IntTuple is the tuple of some ints.
func IntTuple(ints []int) any {
	var head *Tuple
	var items []any
	var boxes []int
	switch n := len(ints); {
	case n <= 2:
		tuple, room := withRoom[Tuple, intRoom[[2]any, [2]int]]()
		head, items, boxes = tuple, room.items[:n:n], room.ints[:]
	case n == 3:
		tuple, room := withRoom[Tuple, intRoom[[3]any, [3]int]]()
		head, items, boxes = tuple, room.items[:], room.ints[:]
	case n == 4:
		tuple, room := withRoom[Tuple, intRoom[[4]any, [4]int]]()
		head, items, boxes = tuple, room.items[:], room.ints[:]
	default:
		head, items, boxes = new(Tuple), make([]any, n), make([]int, n)
	}
	for i, n := range ints {
		boxes[i] = n
		items[i] = boxAt(&boxes[i])
	}
	*head = items
	return boxAt(head)
}
