package calendar

type farEvent struct {
	slot int64
	Event
}

// farHeap is a binary heap by slot. It is spelt out because container/heap allocates on every push.
type farHeap []farEvent

func (h *farHeap) push(ev farEvent) {
	*h = append(*h, ev)
	heap, i := *h, len(*h)-1
	for ; i > 0 && heap[(i-1)/2].slot > ev.slot; i = (i - 1) / 2 {
		heap[i] = heap[(i-1)/2]
	}
	heap[i] = ev
}

func (h *farHeap) pop() farEvent {
	heap, last := *h, len(*h)-1
	top := heap[0]
	moved := heap[last]
	i := 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].slot < heap[child].slot {
			child++
		}
		if heap[child].slot >= moved.slot {
			break
		}
		heap[i], i = heap[child], child
	}
	heap[i], *h = moved, heap[:last]
	return top
}
