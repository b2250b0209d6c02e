package match

import (
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/quote"
)

func TestTimedHitsAreThinned(t *testing.T) {
	var l timedList
	const seconds = 100_000
	for i := range seconds {
		l.add(timedHits{[]hit{{Place: quote.Place{Text: "slow"}}}, time.Unix(int64(i), 0), 1})
	}
	first, last := l.list[0].at.Unix(), l.list[len(l.list)-1].at.Unix()
	if l.size > maxTimedBytes || !l.thinned || first > seconds/2 || last != seconds-1 {
		t.Errorf("%d bytes are kept, from second %d to %d; thinned: %t", l.size, first, last, l.thinned)
	}
}
