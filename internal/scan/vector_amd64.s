//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define BROADCAST(bytes, to) MOVQ $bytes, AX; MOVQ AX, to; PUNPCKLQDQ to, to
#define BROADCASTY(byte, x, y) MOVL $byte, AX; VMOVD AX, x; VPBROADCASTB x, y

// The routines that clean read at SI and write at DI plus DX. Up to R8, they may take
// 64 bytes at a time.

// PASS drops the terminal code at SI, or copies the symbols there (U+2000 to U+2FFF, but
// for the rows of the Kelvin sign and of the symbol for ESC), and goes to passed. With
// anything else it goes to other, as with a code that returns to the start of the line
// or that a timestamp may follow.
#define PASS(passed, other) \
	CMPW (SI), $0x5b1b; JNE symbols; \
	LEAQ 1(SI), CX; \
parameter: \
	INCQ CX; CMPQ CX, R8; JHI other; \
	MOVBLZX (CX), AX; SUBL $'0', AX; CMPL AX, $16; JCS parameter; \
	CMPL AX, $('~'-'0'); JHI other; \
	CMPL AX, $('G'-'0'); JEQ other; \
	CMPB 11(CX), $'T'; JEQ other; \
	LEAQ 1(CX), SI; \
	JMP passed; \
symbols: \
	MOVL (SI), AX; MOVL AX, (DI)(DX*1); \
	CMPW AX, $0x84e2; JEQ other; \
	CMPW AX, $0x90e2; JEQ other; \
	ANDL $0xc0c0ff, AX; CMPL AX, $0x8080e2; JNE other; \
	ADDQ $3, SI; ADDQ $3, DX; \
	CMPQ SI, R8; JHI passed; \
	CMPB (SI), $0xe2; JEQ symbols; \
	JMP passed

// PLAIN copies 16 bytes, and sets a bit of mask for each plain one. Adding one
// turns exactly the printable bytes into signed ones greater than a space.
#define PLAIN(offset, mask) \
	MOVOU offset(SI), X3; MOVOU X3, offset(DI)(DX*1); \
	PADDB X0, X3; PCMPGTB X1, X3; \
	PMOVMSKB X3, mask

// func copyText(dst, src []byte) (read, written int)
TEXT ·copyText(SB), NOSPLIT, $0-64
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R9
	ADDQ SI, R9
	LEAQ -64(R9), R8
	XORL DX, DX
	BROADCAST(0x0101010101010101, X0)
	BROADCAST(0x2020202020202020, X1)

group:
	LEAQ 32(SI), CX
	CMPQ CX, R9
	JHI  tail
	PLAIN(0, AX)
	PLAIN(16, BX)
	SHLL $16, BX
	ORL  BX, AX
	XORL $-1, AX
	JNZ  found
	MOVQ CX, SI
	ADDQ $32, DX
	JMP  group

found:
	TZCNTL AX, AX
	ADDQ AX, SI
	ADDQ AX, DX
	CMPB (SI), $13
	JLS  done
	CMPQ SI, R8
	JHI  done
	PASS(group, done)

tail:
	CMPQ SI, R9
	JEQ  done
	MOVB (SI), AX
	MOVB AX, (DI)(DX*1)
	INCB AX
	CMPB AX, $32
	JLE  done
	INCQ SI
	INCQ DX
	JMP  tail

done:
	SUBQ src_base+24(FP), SI
	MOVQ SI, read+48(FP)
	MOVQ DX, written+56(FP)
	RET

// SPECIAL sets a bit of mask for each of 32 bytes that is a caret or not plain.
#define SPECIAL(offset, mask) \
	VMOVDQU offset(R15), Y3; \
	VPCMPEQB Y2, Y3, Y6; VPADDB Y0, Y3, Y3; VPCMPGTB Y3, Y1, Y3; VPOR Y6, Y3, Y3; \
	VPMOVMSKB Y3, mask

// BX marks the special bytes among the 64 at R15. That goes through src in even steps, so
// that finding them need not wait for the line before.
//
// func copyLinesVectors(dst, src []byte, ends []int32, stamp *[2][32]byte) (read, lines int)
TEXT ·copyLinesVectors(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R8
	LEAQ -128(SI)(R8*1), R8 // with room for a timestamp before the 64 bytes, and a line end after
	MOVQ ends_base+48(FP), R9
	MOVQ ends_len+56(FP), R10
	MOVQ stamp+72(FP), AX
	VMOVDQU (AX), Y4
	VMOVDQU 32(AX), Y5
	BROADCASTY(1, X0, Y0)
	BROADCASTY(33, X1, Y1)
	BROADCASTY(94, X2, Y2) // ^
	XORL DX, DX
	LEAQ -64(SI), R15
	XORL R11, R11 // lines

line:
	MOVQ SI, R12 // where the line starts in src
	MOVQ DX, R13 // and in dst
	CMPQ R11, R10
	JEQ  done
	CMPQ SI, R8
	JHI  done
	CMPB 10(SI), $'T'
	JNE  group
	CMPB 4(SI), $'-'
	JNE  group
	VPAND (SI), Y4, Y3
	VPXOR Y5, Y3, Y3
	VPTEST Y3, Y3
	JNZ  done
	ADDQ $29, SI

more:
	CMPQ SI, R8
	JHI  done

group:
	MOVQ SI, CX
	SUBQ R15, CX
	CMPQ CX, $64
	JCC  block
	VMOVDQU (SI), Y3
	VMOVDQU Y3, (DI)(DX*1)
	VMOVDQU 32(SI), Y3
	VMOVDQU Y3, 32(DI)(DX*1)
	SHRXQ CX, BX, AX
	TESTQ AX, AX
	JNZ  found
	SUBQ CX, DX
	ADDQ $64, DX
	LEAQ 64(R15), SI
	CMPQ SI, R8
	JHI  done

block:
	ADDQ $64, R15
	PREFETCHT0 1024(DI)(DX*1)
	SPECIAL(0, BX)
	SPECIAL(32, AX)
	SHLQ $32, AX
	ORQ  AX, BX
	JMP  group

found:
	TZCNTQ AX, AX
	ADDQ AX, SI
	ADDQ AX, DX
	CMPB (SI), $10
	JEQ  end

return:
	CMPB (SI), $13
	JNE  other
	INCQ SI
	CMPB (SI), $10
	JEQ  end
	CMPW (SI), $0x0a0d // a terminal adds a CR to a CRLF
	JEQ  return
	JMP  done

end:
	CMPQ DX, R13
	JEQ  ended
	CMPB -1(DI)(DX*1), $'}' // perhaps a JSON record
	JEQ  done

ended:
	MOVB $10, (DI)(DX*1)
	MOVL DX, (R9)(R11*4)
	INCQ SI
	INCQ DX
	INCQ R11
	JMP  line

other:
	CMPB (SI), $9
	JEQ  tab
	PASS(more, done)

tab:
	INCQ DX
	INCQ SI
	CMPB 10(SI), $'T' // perhaps a timestamp
	JNE  more

done:
	VZEROUPPER
	SUBQ src_base+24(FP), R12
	MOVQ R12, read+80(FP)
	MOVQ R11, lines+88(FP)
	RET

// func sameForm(a, b []byte) int
TEXT ·sameForm(SB), NOSPLIT, $0-56
	MOVQ a_base+0(FP), SI
	MOVQ b_base+24(FP), DI
	MOVQ b_len+32(FP), R8
	ANDQ $-16, R8
	XORL CX, CX
	BROADCAST(0x5050505050505050, X0) // makes the digits the ten lowest signed bytes
	BROADCAST(0x8989898989898989, X1)

group:
	CMPQ CX, R8
	JEQ  done
	MOVOU (SI)(CX*1), X2
	MOVOU (DI)(CX*1), X3
	MOVOU X2, X4
	PCMPEQB X3, X4
	PADDB X0, X2
	PADDB X0, X3
	PCMPGTB X1, X2
	PCMPGTB X1, X3
	POR  X2, X3 // either is no digit
	PANDN X3, X4
	PMOVMSKB X4, AX
	ADDQ $16, CX
	TESTL AX, AX
	JZ   group
	TZCNTL AX, AX
	LEAQ -16(CX)(AX*1), CX

done:
	MOVQ CX, ret+48(FP)
	RET

// ALLOWED keeps in Y9 the buckets that allow the bytes at an offset.
#define ALLOWED(offset, low, high) \
	VMOVDQU offset(SI)(CX*1), Y10; VPSRLW $4, Y10, Y11; \
	VPAND Y8, Y10, Y10; VPAND Y8, Y11, Y11; \
	VPSHUFB Y10, low, Y10; VPSHUFB Y11, high, Y11; \
	VPAND Y10, Y11, Y10; VPAND Y10, Y9, Y9

// TABLES loads eight tables of some size from AX.
#define TABLES(load, size, a, b, c, d, e, f, g, h) \
	load (AX), a; load size(AX), b; load (2*size)(AX), c; load (3*size)(AX), d; \
	load (4*size)(AX), e; load (5*size)(AX), f; load (6*size)(AX), g; load (7*size)(AX), h

// func nextVectors(tables *nibbleTables, text *byte, from, to int) (at int, set uint64)
TEXT ·nextVectors(SB), NOSPLIT, $0-48
	MOVQ tables+0(FP), AX
	MOVQ text+8(FP), SI
	MOVQ from+16(FP), CX
	TABLES(VBROADCASTI128, 16, Y0, Y1, Y2, Y3, Y4, Y5, Y6, Y7)
	BROADCASTY(15, X8, Y8)
	VPXOR Y12, Y12, Y12

group:
	VPCMPEQB Y12, Y12, Y9
	ALLOWED(0, Y0, Y1)
	ALLOWED(1, Y2, Y3)
	ALLOWED(2, Y4, Y5)
	ALLOWED(3, Y6, Y7)
	VPCMPEQB Y12, Y9, Y9
	VPMOVMSKB Y9, AX
	XORL $-1, AX
	JNZ  done
	ADDQ $32, CX
	CMPQ CX, to+24(FP)
	JLT  group

done:
	VZEROUPPER
	MOVQ CX, at+32(FP)
	MOVQ AX, set+40(FP)
	RET

// BYTES looks up the bytes at an offset in a table of 128, which two registers hold.
#define BYTES(offset, low, high, to) VMOVDQU64 offset(SI)(CX*1), to; VPERMI2B high, low, to

// func nextWideVectors(tables *asciiTables, text *byte, from, to int) (at int, set uint64)
TEXT ·nextWideVectors(SB), NOSPLIT, $0-48
	MOVQ tables+0(FP), AX
	MOVQ to+24(FP), DX
	MOVQ text+8(FP), SI
	MOVQ from+16(FP), CX
	TABLES(VMOVDQU64, 64, Z0, Z1, Z2, Z3, Z4, Z5, Z6, Z7)

pair:
	BYTES(0, Z0, Z1, Z8)
	BYTES(1, Z2, Z3, Z9)
	BYTES(2, Z4, Z5, Z10)
	BYTES(3, Z6, Z7, Z11)
	VPTERNLOGD $0x80, Z11, Z10, Z9 // all three
	VPTESTMB Z8, Z9, K1
	KMOVQ K1, AX
	TESTQ AX, AX
	JNZ  done
	ADDQ $64, CX
	CMPQ CX, DX
	JLT  pair

done:
	VZEROUPPER
	MOVQ CX, at+32(FP)
	MOVQ AX, set+40(FP)
	RET

// LOOKUP loads the words of present for the four hashes at an offset.
#define LOOKUP(offset, to) \
	MOVWLZX offset+2(R8), AX; VMOVD (BX)(AX*4), to; \
	MOVWLZX offset+6(R8), AX; VPINSRD $1, (BX)(AX*4), to, to; \
	MOVWLZX offset+10(R8), AX; VPINSRD $2, (BX)(AX*4), to, to; \
	MOVWLZX offset+14(R8), AX; VPINSRD $3, (BX)(AX*4), to, to

// All hashes come first, and then plain loads, as a gather instruction is slow on many
// processors.
//
// func probeVectors(multipliers *[2]uint32, present *uint32, text, marks []byte, spare uint32)
TEXT ·probeVectors(SB), 0, $2080-68
	MOVQ multipliers+0(FP), AX
	MOVQ present+8(FP), BX
	MOVQ text_base+16(FP), SI
	MOVQ marks_base+40(FP), DI
	MOVQ marks_len+48(FP), CX
	VPBROADCASTD (AX), Y0
	VPBROADCASTD 4(AX), Y1
	BROADCASTY(0x20, X2, Y2)
	MOVL spare+64(FP), AX
	VMOVD AX, X7
	VPBROADCASTD X7, Y7
	VPSRLD $24, Y2, Y6 // 32
	VPSLLD $5, Y6, Y9
	VPCMPEQD Y5, Y5, Y5
	VPSRLD $27, Y5, Y5 // 31
	LEAQ 31(SP), R8
	ANDQ $-32, R8
	MOVQ R8, R9

hash:
	VPOR (SI), Y2, Y3
	VPOR 4(SI), Y2, Y4
	VPMULLD Y0, Y3, Y3
	VPMULLD Y1, Y4, Y4
	VPADDD Y3, Y4, Y3
	VPSRLVD Y7, Y3, Y3
	VMOVDQA Y3, (R9)
	ADDQ $32, SI
	ADDQ $32, R9
	DECQ CX
	JNZ  hash

lookup:
	LOOKUP(0, X3)
	LOOKUP(16, X4)
	VINSERTI128 $1, X4, Y3, Y3
	VPAND (R8), Y5, Y4
	VPMULHUW (R8), Y6, Y8 // the top five bits of the low half
	VPMULHUW (R8), Y9, Y10 // and the five below them
	VPAND Y5, Y10, Y10
	VPSLLVD Y4, Y3, Y4
	VPSLLVD Y10, Y3, Y10
	VPSLLVD Y8, Y3, Y3
	VPAND Y10, Y4, Y4
	VPAND Y4, Y3, Y3
	VMOVMSKPS Y3, AX
	MOVB AX, (DI)
	INCQ DI
	ADDQ $32, R8
	CMPQ R8, R9
	JNE  lookup
	VZEROUPPER
	RET

// STEP moves the row in DX over the byte at an offset from CX, unless it is final.
#define STEP(offset) \
	MOVBLZX offset(SI)(CX*1), AX; ADDL (R9)(AX*4), DX; JLT final; MOVL (R8)(DX*4), DX

// func walkInTurns(next []atomic.Int32, columnOf *[256]int32, dead int32, text []byte, going, kept []walk) int
TEXT ·walkInTurns(SB), NOSPLIT, $0-120
	MOVQ next_base+0(FP), R8
	MOVQ columnOf+24(FP), R9
	MOVL dead+32(FP), R10
	MOVQ text_base+40(FP), SI
	MOVQ going_len+72(FP), DI
	SHLQ $4, DI
	ADDQ going_base+64(FP), DI // where the next walk that goes on is put
	MOVQ kept_base+88(FP), R13

turn:
	MOVQ DI, R12 // the end of this turn's walks
	MOVQ going_base+64(FP), R11
	MOVQ R11, DI
	CMPQ R11, R12
	JEQ  done

walk:
	MOVL (R11), CX
	MOVL 4(R11), DX
	MOVQ 8(R11), BX
	STEP(0)
	STEP(1)
	STEP(2)
	STEP(3)
	TESTL DX, DX
	JLE  keep
	ADDL $4, CX
	MOVL CX, (DI)
	MOVL DX, 4(DI)
	MOVQ BX, 8(DI)
	LEAQ 16(DI), AX
	CMPL DX, R10
	CMOVQNE AX, DI

following:
	ADDQ $16, R11
	CMPQ R11, R12
	JNE  walk
	JMP  turn

final:
	SUBL (R9)(AX*4), DX

keep:
	MOVL DX, 4(R13)
	MOVQ BX, 8(R13)
	ADDQ $16, R13
	JMP  following

done:
	SUBQ kept_base+88(FP), R13
	SHRQ $4, R13
	MOVQ R13, ret+112(FP)
	RET

// func startWalks(ds *deadStarts, text []byte, segments []segment, w walk, room []walk) int
TEXT ·startWalks(SB), NOSPLIT, $0-104
	MOVQ ds+0(FP), R8
	MOVQ text_base+8(FP), SI
	MOVQ segments_base+32(FP), R9
	MOVQ segments_len+40(FP), R10
	LEAQ (R9)(R10*8), R10
	MOVL w_at+56(FP), CX
	MOVL w_row+60(FP), R11
	MOVL w_segment+64(FP), R12 // and no prefix
	MOVQ room_base+72(FP), DI
	MOVQ $const_deadStartMultiplier, R13
	JMP  more

segment:
	MOVL CX, (DI)
	MOVL R11, 4(DI)
	MOVQ R12, 8(DI)
	MOVQ (SI)(CX*1), AX
	MOVQ 8(SI)(CX*1), BX
	MOVQ AX, DX
	IMULQ R13, DX
	SHRQ $(64-const_deadStartBits), DX
	LEAQ (DX)(DX*2), DX
	XORQ deadStart_first(R8)(DX*8), AX
	XORQ deadStart_second(R8)(DX*8), BX
	ANDQ deadStart_mask(R8)(DX*8), BX
	LEAQ 16(DI), DX
	ORQ  BX, AX
	CMOVQNE DX, DI
	MOVL (R9), CX
	INCL CX
	INCL R12
	ADDQ $8, R9

more:
	CMPQ R9, R10
	JNE  segment
	SUBQ room_base+72(FP), DI
	SHRQ $4, DI
	MOVQ DI, ret+96(FP)
	RET
