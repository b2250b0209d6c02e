package e2e

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/store/storetest"
)

// A cable carries connections to a database, and can be pulled out.
type cable struct {
	address string
	plugged atomic.Pointer[context.Context]
}

func newCable(t *testing.T, target string) *cable {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	c := &cable{address: listener.Addr().String()}
	go func() {
		for {
			near, err := listener.Accept()
			if err != nil {
				return
			}
			go carry(*c.plugged.Load(), near, target)
		}
	}()
	return c
}

func (c *cable) plugIn() (pullOut func()) {
	ctx, cancel := context.WithCancel(context.Background())
	c.plugged.Store(&ctx)
	return cancel
}

func carry(plugged context.Context, near net.Conn, target string) {
	defer near.Close()
	far, err := new(net.Dialer).DialContext(plugged, "tcp", target)
	if err != nil {
		return
	}
	defer far.Close()
	defer context.AfterFunc(plugged, func() { _ = far.Close() })()
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func TestWithTheDatabaseAwayWebhooksGet503AndReadinessFails(t *testing.T) {
	t.Parallel()
	database, err := url.Parse(storetest.Postgres(t))
	if err != nil {
		t.Fatal(err)
	}
	cable := newCable(t, database.Host)
	pullOut := cable.plugIn()
	database.Host = cable.address
	s := newWorld(t, githubtest.Options{}).serve("--database", database.String())
	p := s.open(githubtest.PullSpec{})
	s.send(p.pass("lint")) // so that start-up is over
	failed := p.fail("unit", compileLog)
	probe := func(path string) int {
		status, _ := s.get("--health-port", path)
		return status
	}

	pullOut()
	eventually(t, "readiness fails", func() bool { return probe("/healthz/ready") == http.StatusServiceUnavailable })
	status, _ := s.do(failed.Request(s.url("--port"), hmacSecret))
	equal(t, "status of a webhook", status, http.StatusServiceUnavailable)
	equal(t, "liveness", probe("/healthz"), http.StatusOK)
	equal(t, "database_up", s.metric("ci_triage_database_up"), 0)

	cable.plugIn()
	eventually(t, "readiness returns", func() bool { return probe("/healthz/ready") == http.StatusOK })
	s.post(failed)
	s.drain(time.Second)
	p.shows("Your change")
}
