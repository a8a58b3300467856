package value

import (
	"context"
	"math/big"
)

// asideBits is the size of integer from which one operation can take long enough to notice.
const asideBits = 1 << 18

// abandon belongs to the process because arithmetic is given no Thread. So does the
// keyboard, which is all that it serves.
var abandon = make(chan struct{})

// Aside does arithmetic on integers of some size, which must change nothing that
// exists already. math/big cannot be interrupted, so long work is done on another
// goroutine, which AbandonArithmetic leaves to finish unheeded.
func Aside(bits float64, work func()) {
	if bits < asideBits {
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

// AbandonArithmetic interrupts every goroutine that is waiting in Aside.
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
	Aside(float64(n.BitLen()), func() { text = n.Text(base) })
	return text
}
