#include "textflag.h"
#include "funcdata.h"

// Machine code never calls Go. It returns here instead, with a closure in DX and the place to go on
// from in CX. So its addresses are never on a stack that the runtime walks, moves or unwinds.
// The closure is called as Go calls one, and its result is left in AX. DX is zero at the end.
//
// All the frame but its last word belongs to the machine code: see frameSize.

// func enter(code, anchor uintptr)
TEXT ·enter(SB), 0, $520-16
	NO_LOCAL_POINTERS
	MOVQ code+0(FP), CX

run:
	MOVQ  anchor+8(FP), BX
	CALL  CX
	TESTQ DX, DX
	JZ    done
	MOVQ  CX, 512(SP)
	MOVQ  (DX), AX
	CALL  AX
	MOVQ  512(SP), CX
	JMP   run

done:
	RET
