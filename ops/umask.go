package ops

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"marceau/internal/pipeline/op"
	"marceau/internal/stream/diag"
	"marceau/internal/value"
)

func init() {
	declare(op.Op{
		Name:    "umask",
		Summary: "Set, or emit, the permissions that new files are denied.",
		Details: "The mask belongs to the whole process, so jobs and the branches of `fork` share it.",
		Place:   op.Source,
		Operands: []op.Operand{{Name: "MASK", Optional: true,
			Help: "Octal digits, such as `077`, or the permissions to allow, such as `u=rwx,go=` or `g+w`."}},
		Examples: []op.Example{{Run: "umask 027\numask\numask g+w,o=r\numask", Want: "0027\n0003\n"}},
		Start:    startUmask,
	})
}

// umaskLock is needed because the mask can be read only by changing it.
var umaskLock sync.Mutex

const allPermissions = 0o777

func startUmask(c *op.Call) (op.Stage, error) {
	if _, ok := newMask(c.Text("MASK"), 0); c.Has("MASK") && !ok {
		return op.Stage{}, diag.At(c.Arg("MASK").Syntax, "%s is no mask", value.Repr(c.Text("MASK"))).
			WithHint("write octal digits, such as 022, or permissions, such as u=rwx,go=rx")
	}
	return op.Stage{Run: func() error {
		umaskLock.Lock()
		mask := syscall.Umask(0o077)
		if c.Has("MASK") {
			mask, _ = newMask(c.Text("MASK"), mask)
		}
		syscall.Umask(mask)
		umaskLock.Unlock()
		if c.Has("MASK") {
			return nil
		}
		return c.EmitValue(fmt.Sprintf("%04o", mask))
	}}, nil
}

func newMask(text string, old int) (mask int, ok bool) {
	if octal, err := strconv.ParseUint(text, 8, 9); err == nil {
		return int(octal), true
	}
	allowed := allPermissions &^ old
	for clause := range strings.SplitSeq(text, ",") {
		at := strings.IndexAny(clause, "=+-")
		if at < 0 {
			return 0, false
		}
		who, knownWho := permissionBits(clause[:at], map[rune]int{'u': 0o700, 'g': 0o070, 'o': 0o007, 'a': 0o777})
		what, knownWhat := permissionBits(clause[at+1:], map[rune]int{'r': 0o444, 'w': 0o222, 'x': 0o111})
		if !knownWho || !knownWhat {
			return 0, false
		}
		if who == 0 {
			who = allPermissions
		}
		switch clause[at] {
		case '=':
			allowed = allowed&^who | who&what
		case '+':
			allowed |= who & what
		default:
			allowed &^= who & what
		}
	}
	return allPermissions &^ allowed, true
}

func permissionBits(letters string, meanings map[rune]int) (bits int, ok bool) {
	for _, letter := range letters {
		if meanings[letter] == 0 {
			return 0, false
		}
		bits |= meanings[letter]
	}
	return bits, true
}
