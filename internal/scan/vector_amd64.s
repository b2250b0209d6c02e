//go:build !purego

#include "textflag.h"

#define BROADCAST(bytes, to) MOVQ $bytes, AX; MOVQ AX, to; PUNPCKLQDQ to, to

// PLAIN copies 16 bytes, and sets a bit of mask for each plain one. Adding one
// turns exactly the printable bytes into signed ones greater than a space.
#define PLAIN(offset, mask) \
	MOVOU offset(SI)(CX*1), X3; MOVOU X3, offset(DI)(CX*1); \
	PADDB X0, X3; PCMPGTB X1, X3; \
	PMOVMSKB X3, mask

// func copyPlain(dst, src []byte) int
TEXT ·copyPlain(SB), NOSPLIT, $0-56
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R8
	MOVQ R8, DX
	ANDQ $-32, DX
	XORL CX, CX
	BROADCAST(0x0101010101010101, X0)
	BROADCAST(0x2020202020202020, X1)

group:
	CMPQ CX, DX
	JEQ  tail
	PLAIN(0, AX)
	PLAIN(16, BX)
	SHLL $16, BX
	ORL  BX, AX
	XORL $-1, AX
	JNZ  found
	ADDQ $32, CX
	JMP  group

found:
	BSFL AX, AX
	ADDQ AX, CX

done:
	MOVQ CX, ret+48(FP)
	RET

tail:
	CMPQ CX, R8
	JEQ  done
	MOVB (SI)(CX*1), AX
	MOVB AX, (DI)(CX*1)
	INCB AX
	CMPB AX, $32
	JLE  done
	INCQ CX
	JMP  tail

#define BROADCASTY(byte, x, y) MOVL $byte, AX; VMOVD AX, x; VPBROADCASTB x, y

// func copyLinesVectors(dst, src []byte, ends []int32, stamp *[2][32]byte) (read, lines int)
TEXT ·copyLinesVectors(SB), NOSPLIT, $0-96
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), R8
	LEAQ -64(SI)(R8*1), R8 // no line or group starts past here
	MOVQ ends_base+48(FP), R9
	MOVQ ends_len+56(FP), R10
	MOVQ stamp+72(FP), AX
	VMOVDQU (AX), Y4
	VMOVDQU 32(AX), Y5
	BROADCASTY(1, X0, Y0)
	BROADCASTY(33, X1, Y1)
	BROADCASTY(94, X2, Y2) // ^
	XORL DX, DX // bytes written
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
	VPAND (SI), Y4, Y3
	VPXOR Y5, Y3, Y3
	VPTEST Y3, Y3
	JNZ  done
	ADDQ $29, SI

group:
	VMOVDQU (SI), Y3
	VMOVDQU Y3, (DI)(DX*1)
	VPCMPEQB Y2, Y3, Y6
	VPADDB Y0, Y3, Y3
	VPCMPGTB Y3, Y1, Y3
	VPOR Y6, Y3, Y3
	VPMOVMSKB Y3, AX
	TESTL AX, AX
	JNZ  found
	ADDQ $32, SI
	ADDQ $32, DX

more:
	CMPQ SI, R8
	JLS  group
	JMP  done

found:
	BSFL AX, AX
	ADDQ AX, SI
	ADDQ AX, DX
	XORL AX, AX
	CMPB (SI), $13
	SETEQ AX
	CMPB (SI)(AX*1), $10
	JNE  other
	CMPQ DX, R13
	JEQ  end
	CMPB -1(DI)(DX*1), $'}' // perhaps a JSON record
	JEQ  done

end:
	MOVB $10, (DI)(DX*1)
	MOVL DX, (R9)(R11*4)
	LEAQ 1(SI)(AX*1), SI
	INCQ DX
	INCQ R11
	JMP  line

other:
	CMPB (SI), $9
	JEQ  tab
	CMPW (SI), $0x5b1b // ESC [
	JNE  done
	INCQ SI

parameter:
	INCQ SI
	CMPQ SI, R8
	JHI  done
	MOVBLZX (SI), AX
	LEAL -'0'(AX), BX
	CMPL BX, $16
	JCS  parameter
	CMPB AX, $'m'
	JEQ  skip
	CMPB AX, $'K'
	JNE  done
	JMP  skip

tab:
	INCQ DX

skip:
	INCQ SI
	CMPB 10(SI), $'T' // perhaps a timestamp
	JNE  more

done:
	VZEROUPPER
	SUBQ src_base+24(FP), R12
	MOVQ R12, read+80(FP)
	MOVQ R11, lines+88(FP)
	RET

// ALLOWED keeps in Y9 the buckets that allow the bytes at an offset.
#define ALLOWED(offset, low, high) \
	VMOVDQU offset(SI), Y10; VPSRLW $4, Y10, Y11; \
	VPAND Y8, Y10, Y10; VPAND Y8, Y11, Y11; \
	VPSHUFB Y10, low, Y10; VPSHUFB Y11, high, Y11; \
	VPAND Y10, Y11, Y10; VPAND Y10, Y9, Y9

// func markVectors(tables *nibbleTables, text []byte, marks []uint32)
TEXT ·markVectors(SB), NOSPLIT, $0-56
	MOVQ tables+0(FP), AX
	MOVQ text_base+8(FP), SI
	MOVQ marks_base+32(FP), DI
	MOVQ marks_len+40(FP), CX
	VBROADCASTI128 (AX), Y0
	VBROADCASTI128 16(AX), Y1
	VBROADCASTI128 32(AX), Y2
	VBROADCASTI128 48(AX), Y3
	VBROADCASTI128 64(AX), Y4
	VBROADCASTI128 80(AX), Y5
	VBROADCASTI128 96(AX), Y6
	VBROADCASTI128 112(AX), Y7
	MOVL $15, AX
	VMOVD AX, X8
	VPBROADCASTB X8, Y8
	VPXOR Y12, Y12, Y12

group:
	VPCMPEQB Y12, Y12, Y9
	ALLOWED(0, Y0, Y1)
	ALLOWED(1, Y2, Y3)
	ALLOWED(2, Y4, Y5)
	ALLOWED(3, Y6, Y7)
	VPCMPEQB Y12, Y9, Y9
	VPMOVMSKB Y9, AX
	NOTL AX
	MOVL AX, (DI)
	ADDQ $32, SI
	ADDQ $4, DI
	DECQ CX
	JNZ  group
	VZEROUPPER
	RET

// HALVES looks up the halves of the bytes at an offset, into Z10 and Z11.
#define HALVES(offset, low, high) \
	VMOVDQU64 offset(SI), Z10; VPSRLW $4, Z10, Z11; VPANDQ Z8, Z11, Z11; \
	VPANDQ Z8, Z10, Z10; VPSHUFB Z10, low, Z10; VPSHUFB Z11, high, Z11

#define AND3 $0x80

// func markWideVectors(tables *nibbleTables, text []byte, marks []uint32)
TEXT ·markWideVectors(SB), NOSPLIT, $0-56
	MOVQ tables+0(FP), AX
	MOVQ text_base+8(FP), SI
	MOVQ marks_base+32(FP), DI
	MOVQ marks_len+40(FP), CX
	VBROADCASTI32X4 (AX), Z0
	VBROADCASTI32X4 16(AX), Z1
	VBROADCASTI32X4 32(AX), Z2
	VBROADCASTI32X4 48(AX), Z3
	VBROADCASTI32X4 64(AX), Z4
	VBROADCASTI32X4 80(AX), Z5
	VBROADCASTI32X4 96(AX), Z6
	VBROADCASTI32X4 112(AX), Z7
	MOVL $15, AX
	VPBROADCASTB AX, Z8

pair:
	HALVES(0, Z0, Z1)
	VPANDQ Z10, Z11, Z9
	HALVES(1, Z2, Z3)
	VPTERNLOGD AND3, Z10, Z11, Z9
	HALVES(2, Z4, Z5)
	VPTERNLOGD AND3, Z10, Z11, Z9
	HALVES(3, Z6, Z7)
	VPTERNLOGD AND3, Z10, Z11, Z9
	VPTESTMB Z9, Z9, K1
	KMOVQ K1, (DI)
	ADDQ $64, SI
	ADDQ $8, DI
	SUBQ $2, CX
	JNZ  pair
	VZEROUPPER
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
// func probeVectors(multipliers *[2]uint32, present *[1 << presentBits]uint32, text, marks []byte)
TEXT ·probeVectors(SB), 0, $2080-64
	MOVQ multipliers+0(FP), AX
	MOVQ present+8(FP), BX
	MOVQ text_base+16(FP), SI
	MOVQ marks_base+40(FP), DI
	MOVQ marks_len+48(FP), CX
	VPBROADCASTD (AX), Y0
	VPBROADCASTD 4(AX), Y1
	MOVL $0x20202020, AX
	VMOVD AX, X2
	VPBROADCASTD X2, Y2
	MOVL $31, AX
	VMOVD AX, X5
	VPBROADCASTD X5, Y5
	LEAQ 31(SP), R8
	ANDQ $-32, R8
	MOVQ R8, R9

hash:
	VPOR (SI), Y2, Y3
	VPOR 4(SI), Y2, Y4
	VPMULLD Y0, Y3, Y3
	VPMULLD Y1, Y4, Y4
	VPADDD Y3, Y4, Y3
	VPSRLD $3, Y3, Y3 // the word is now the high half, and the shift the low five bits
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
	VPSLLVD Y4, Y3, Y3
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
	MOVBLZX offset(SI)(CX*1), AX; ADDL (R9)(AX*4), DX; JLT keep; MOVL (R8)(DX*4), DX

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

keep:
	MOVQ BX, 8(R13)
	ADDQ $16, R13
	JMP  following

done:
	SUBQ kept_base+88(FP), R13
	SHRQ $4, R13
	MOVQ R13, ret+112(FP)
	RET
