package e2e

import (
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

// A load is a steady stream of statuses, each on a pull request of its own.
type load struct {
	perSecond, seconds int
	failEvery          int // one status in so many is a failure with a 1 MB log
}

// BenchmarkLoad offers a server events at a fixed rate, whether or not it keeps
// up. The fakes run in this process, and share the machine with it.
func BenchmarkLoad(b *testing.B) {
	for name, database := range map[string]func(testing.TB) string{"SQLite": storetest.SQLite, "PostgreSQL": storetest.Postgres} {
		b.Run(name+"/200-webhooks", func(b *testing.B) { load{200, 20, 20}.run(b, database) })
		b.Run(name+"/50-failures", func(b *testing.B) { load{50, 20, 1}.run(b, database) })
		b.Run(name+"/backlog", func(b *testing.B) { load{200, 5, 1}.run(b, database) })
	}
}

func megabyteLog() string {
	var log strings.Builder
	for i := 0; log.Len() < 1<<20; i++ {
		fmt.Fprintf(&log, "I0302 09:%02d:%02d.%06d 7 sync.go:%d] \"Synced\" object=\"widgets/widget-%x\" took=\"%dms\"\n", i/60%60, i%60, i, 40+i%300, i*7919, i%97)
	}
	return log.String()
}

func (l load) run(b *testing.B, database func(testing.TB) string) {
	// The fake goes through a whole bucket at each request. With one, it would
	// take more of the machine than the server does.
	var buckets, flags []string
	for i := range 37 {
		buckets, flags = append(buckets, fmt.Sprint("logs-", i)), append(flags, fmt.Sprint("--bucket=gs://logs-", i))
	}
	for b.Loop() {
		w := newWorld(b, githubtest.Options{}, buckets...)
		var events []githubtest.Event
		var failed []pr
		noise := megabyteLog()
		for i := range l.perSecond * l.seconds {
			p := w.openIn(fmt.Sprint("acme/widgets", i%11), githubtest.PullSpec{})
			if i%l.failEvery > 0 {
				events = append(events, p.SetStatus("ci/prow/e2e", "success", "Job succeeded.", p.prowRun("e2e", "").DeckURL()))
				continue
			}
			r := p.prowRun("e2e", noise+[]string{quotaLog, testLog, oddLog}[len(failed)%3])
			r.Bucket = buckets[i%len(buckets)]
			events, failed = append(events, p.report(r)), append(failed, p)
		}
		s := w.spawn(append(flags, "--database", database(b))...)
		runtime.GC() // of the set-up, which is not the server's to pay for
		began := time.Now()
		latencies := l.offer(s.server, events)
		for s.hasWork() {
			time.Sleep(100 * time.Millisecond)
		}
		took := time.Since(began)
		for _, p := range failed {
			p.shows("ci/prow/e2e", "!not everything could be read")
		}
		slices.Sort(latencies)
		b.ReportMetric(float64(latencies[len(latencies)*99/100].Microseconds())/1000, "p99-ms")
		b.ReportMetric(float64(len(failed))/took.Seconds(), "failures/s")
		b.ReportMetric(took.Seconds()-float64(l.seconds), "lag-s")
		b.ReportMetric(float64(len(w.github.Calls()))/float64(len(failed)), "calls/failure")
		b.ReportMetric(s.metric("process_cpu_seconds_total")*1000/float64(len(events)), "cpu-ms/event")
		if peak, ok := peakMegabytes(s.cmd.Process.Pid); ok {
			b.ReportMetric(peak, "peak-MB")
		}
		s.stop()
	}
}

// offer returns how long each event took to be acknowledged, from when it was due.
func (l load) offer(s *server, events []githubtest.Event) []time.Duration {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: l.perSecond}}
	defer client.CloseIdleConnections()
	latencies := make([]time.Duration, len(events))
	url, began := s.url("--port"), time.Now()
	var senders sync.WaitGroup
	for i, e := range events {
		due := began.Add(time.Duration(i) * time.Second / time.Duration(l.perSecond))
		time.Sleep(time.Until(due))
		senders.Go(func() {
			reply, err := client.Do(e.Request(url, hmacSecret))
			latencies[i] = time.Since(due)
			if err != nil || reply.Body.Close() != nil || reply.StatusCode != http.StatusOK {
				s.Errorf("event %d was not acknowledged: %v", i, err)
			}
		})
	}
	senders.Wait()
	return latencies
}

// peakMegabytes returns the most memory that a process has had resident, where Linux tells.
func peakMegabytes(pid int) (float64, bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, after, _ := strings.Cut(string(status), "VmHWM:")
	var kilobytes float64
	_, err := fmt.Sscan(after, &kilobytes)
	return kilobytes * 1024 / 1e6, err == nil
}
