package report

import "fmt"

// Percent writes a share in whole percent. It says 0% only of none, 100% only
// of all, and "-" of a share of nothing.
func Percent(part, whole int) string {
	switch {
	case whole <= 0:
		return "-"
	case part > 0 && 100*part < whole:
		return "<1%"
	case part < whole && 100*part > 99*whole:
		return ">99%"
	}
	return fmt.Sprintf("%d%%", (200*part+whole)/(2*whole))
}
