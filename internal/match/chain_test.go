package match

import (
	"math/rand/v2"
	"testing"
)

// chainExists tries every way to give each child a line of hits[line][child].
func chainExists(hits [][]bool, ordered bool, within int, chosen []int) bool {
	child := len(chosen)
	if child == len(hits[0]) {
		return true
	}
lines:
	for line := range hits {
		if !hits[line][child] {
			continue
		}
		for _, other := range chosen {
			if ordered && line <= other || within > 0 && max(line-other, other-line) > within {
				continue lines
			}
		}
		if chainExists(hits, ordered, within, append(chosen, line)) {
			return true
		}
	}
	return false
}

func TestChainAgreesWithExhaustiveSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		children, ordered, within := 1+random.IntN(4), random.IntN(2) == 0, random.IntN(6)
		state := &chainState{ordered: ordered, within: within, stages: make([]chainStage, children)}
		hits := make([][]bool, 12)
		got := false
		for line := range hits {
			hits[line] = make([]bool, children)
			for _, child := range random.Perm(children) {
				if hits[line][child] = random.IntN(4) == 0; hits[line][child] {
					got = state.advance(child, &heldLine{index: line + 1}) != nil || got
				}
			}
		}
		if want := chainExists(hits, ordered, within, nil); got != want {
			t.Fatalf("ordered %t, within %d, hits %v: got %t", ordered, within, hits, got)
		}
	}
}
