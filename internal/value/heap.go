package value

// A heap is a list in the very order that Python's heapq gives it. Users see the list,
// and container/heap would leave equal items elsewhere.

// Heapify is heapq.heapify.
func Heapify(heap *List) {
	for i := len(heap.Items)/2 - 1; i >= 0; i-- {
		sink(heap.Items, i)
	}
}

// HeapPush is heapq.heappush.
func HeapPush(heap *List, item any) {
	heap.Items = Append(heap.Items, item)
	rise(heap.Items, len(heap.Items)-1, 0)
}

// HeapPop is heapq.heappop.
func HeapPop(heap *List) any {
	last := heap.Pop(-1)
	if len(heap.Items) == 0 {
		return last
	}
	return HeapReplace(heap, last)
}

// HeapReplace is heapq.heapreplace.
func HeapReplace(heap *List, item any) any {
	if len(heap.Items) == 0 {
		panic(IndexError.New("index out of range: the heap is empty"))
	}
	least := heap.Items[0]
	heap.Items[0] = item
	sink(heap.Items, 0)
	return least
}

// sink takes an item all the way down and then lets it rise, as CPython's heapq does. It swaps at each
// step, so that no item is lost when a comparison raises.
func sink(h []any, top int) {
	i := top
	for child := 2*i + 1; child < len(h); i, child = child, 2*child+1 {
		if child+1 < len(h) {
			child += BoolToInt(!Less(h[child], h[child+1]))
		}
		h[i], h[child] = h[child], h[i]
	}
	rise(h, i, top)
}

func rise(h []any, i, top int) {
	for parent := (i - 1) / 2; i > top && Less(h[i], h[parent]); i, parent = parent, (parent-1)/2 {
		h[i], h[parent] = h[parent], h[i]
	}
}
