package githubtest

import (
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

// A Fault is a way for a call to go wrong.
type Fault int

// The faults. From LostReply on, the call is carried out.
const (
	NoFault        Fault = iota
	ServerError          // 502
	NotYet               // 404, as for something that the API does not know yet
	RateLimit            // 403, with no calls remaining
	SecondaryLimit       // 429, with Retry-After
	Stall                // no reply until the client gives up
	LostReply            // the connection breaks instead of the reply
	CutReply             // the connection breaks halfway through the reply
	LateError            // 502 instead of the reply
	LateWrite            // 504 at once, and the call is carried out Options.LandAfter later
)

const storageRoute = "storage"

// SetFault has hook choose the fault of each call, those to storage included.
// It is called concurrently, and may use the server or block. nil removes it.
func (s *Server) SetFault(hook func(Call) Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fault = hook
}

// Fail sets a hook that gives fault to the next n calls whose method and route,
// as in "POST /repos/{owner}/{repo}/issues/{issue_number}/comments", contain each of parts.
func (s *Server) Fail(n int, fault Fault, parts ...string) {
	var struck atomic.Int64
	s.SetFault(func(call Call) Fault {
		for _, part := range parts {
			if !strings.Contains(call.Method+" "+call.Route, part) {
				return NoFault
			}
		}
		if struck.Add(1) > int64(n) {
			return NoFault
		}
		return fault
	})
}

// misbehave records a call, and serves it as the hook says.
func (s *Server) misbehave(w http.ResponseWriter, req *http.Request, call Call, serve func(http.ResponseWriter)) {
	s.Land()
	s.mu.Lock()
	hook := s.fault
	if call.Route != storageRoute {
		s.calls = append(s.calls, call)
	}
	s.mu.Unlock()
	fault := NoFault
	if hook != nil {
		fault = hook(call)
	}
	unsent := httptest.NewRecorder()
	if fault >= LostReply && fault != LateWrite {
		serve(unsent)
	}
	switch fault {
	case NoFault:
		serve(w)
	case ServerError, LateError:
		reply{http.StatusBadGateway, "<html><h1>502 Bad Gateway</h1></html>"}.write(w)
	case NotYet:
		notFound.write(w)
	case LateWrite:
		s.landing.Lock()
		s.late = append(s.late, lateWrite{s.opts.Now().Add(s.opts.LandAfter), func() { serve(unsent) }})
		s.landing.Unlock()
		reply{http.StatusGatewayTimeout, "<html><h1>504 Gateway Time-out</h1></html>"}.write(w)
	case RateLimit:
		setBudget(w.Header(), 5000, 0, s.opts.Now().Add(s.opts.LimitWait))
		refuse(http.StatusForbidden, "API rate limit exceeded").write(w)
	case SecondaryLimit:
		w.Header().Set("Retry-After", strconv.Itoa(int(s.opts.LimitWait/time.Second)))
		refuse(http.StatusTooManyRequests, "You have exceeded a secondary rate limit.").write(w)
	case Stall:
		select {
		case <-req.Context().Done():
		case <-s.closing:
		}
		panic(http.ErrAbortHandler)
	case CutReply:
		if body := unsent.Body.String(); body != "" {
			reply{unsent.Code, body[:len(body)/2]}.write(w)
			_ = http.NewResponseController(w).Flush() // the connection is about to break anyway
		}
		panic(http.ErrAbortHandler)
	case LostReply:
		panic(http.ErrAbortHandler)
	}
}

type lateWrite struct {
	at       time.Time
	carryOut func()
}

// Land carries out the late writes whose time has come, as every call does
// first, and returns how many are still on their way.
func (s *Server) Land() int {
	s.landing.Lock()
	defer s.landing.Unlock()
	for len(s.late) > 0 && !s.opts.Now().Before(s.late[0].at) {
		s.late[0].carryOut()
		s.late = s.late[1:]
	}
	return len(s.late)
}
