package value

import (
	"context"
	"math/big"
)

// slowBits is the size of integer from which one operation can take long enough to notice.
const slowBits = 1 << 18

// abandon belongs to the process because arithmetic is given no Thread. So does the
// keyboard, which is all that it serves.
var abandon = make(chan struct{})

// Interruptible does arithmetic on integers of some size, which must change nothing that
// exists already. math/big cannot be interrupted, so long work is done on another
// goroutine, which AbandonArithmetic leaves to finish unheeded.
func Interruptible(bits float64, work func()) {
	if bits < slowBits {
		work()
		return
	}
	done := make(chan error, 1)
	go func() { done <- Try(work) }()
	select {
	case raised := <-done:
		if raised != nil {
			panic(raised)
		}
	case <-abandon:
		panic(&Interrupt{context.Canceled})
	}
}

// AbandonArithmetic interrupts every goroutine that is waiting in Interruptible.
func AbandonArithmetic() {
	for {
		select {
		case abandon <- struct{}{}:
		default:
			return
		}
	}
}

func bigText(n *big.Int, base int) string {
	var text string
	Interruptible(float64(n.BitLen()), func() { text = n.Text(base) })
	return text
}
