//go:build !purego

#include "textflag.h"

#define BROADCAST(bytes, to) MOVQ $bytes, AX; MOVQ AX, to; PUNPCKLQDQ to, to

// PLAIN sets a bit of mask for each plain one of 16 bytes. Adding one turns
// exactly the printable bytes into signed ones greater than a space.
#define PLAIN(from, mask) \
	MOVOU from, X3; MOVO X3, X4; \
	PADDB X0, X3; PCMPGTB X1, X3; \
	PCMPEQB X2, X4; POR X4, X3; \
	PMOVMSKB X3, mask

// func plainVectors(b []byte) (n int, found bool)
TEXT ·plainVectors(SB), NOSPLIT, $0-33
	MOVQ b_base+0(FP), SI
	MOVQ b_len+8(FP), DX
	ANDQ $-32, DX
	XORL CX, CX
	BROADCAST(0x0101010101010101, X0)
	BROADCAST(0x2020202020202020, X1)
	BROADCAST(0x0909090909090909, X2)

next:
	CMPQ CX, DX
	JEQ  none
	PLAIN((SI)(CX*1), AX)
	PLAIN(16(SI)(CX*1), BX)
	SHLL $16, BX
	ORL  BX, AX
	XORL $-1, AX
	JNZ  found
	ADDQ $32, CX
	JMP  next

found:
	BSFL AX, AX
	ADDQ AX, CX
	MOVQ CX, n+24(FP)
	MOVB $1, found+32(FP)
	RET

none:
	MOVQ CX, n+24(FP)
	MOVB $0, found+32(FP)
	RET
