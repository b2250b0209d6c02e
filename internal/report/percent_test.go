package report

import "testing"

func TestPercent(t *testing.T) {
	for want, share := range map[string][2]int{
		"-": {0, 0}, "0%": {0, 9}, "<1%": {1, 1000}, "1%": {1, 100}, "67%": {2, 3}, "99%": {99, 100}, ">99%": {999, 1000}, "100%": {4, 4},
	} {
		if got := Percent(share[0], share[1]); got != want {
			t.Errorf("Percent(%d, %d) = %s, want %s", share[0], share[1], got, want)
		}
	}
}
