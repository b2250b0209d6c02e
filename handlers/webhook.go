package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/sirupsen/logrus"

	"github.com/citriage/ci-triage/internal/hmacfile"
)

const (
	// maxBody is the most that GitHub sends.
	maxBody = 25 << 20
	// Bodies over largeBody are rare, and are read before anyone is
	// authenticated, so only maxLargeBodies are held at once.
	largeBody      = 1 << 20
	maxLargeBodies = 2
	// storeTimeout leaves time to answer before GitHub gives up, at 10 seconds.
	storeTimeout = 8 * time.Second
)

var largeBodies = make(chan struct{}, maxLargeBodies)

// A Webhook receives GitHub's webhooks, directly or forwarded by Prow's hook.
// It answers 403 to a wrong signature, 400 to a malformed event, and 503 if
// the event could not be stored.
type Webhook struct {
	// Secret returns Prow's HMAC file: one token, or a YAML map of tokens by
	// repository. It is called for each request, so that it can be rotated.
	Secret func() []byte
	Sink   Sink
	Log    logrus.FieldLogger // nil means logrus's standard logger
}

// ServeHTTP implements [http.Handler].
func (h Webhook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	receive(w, r, h.Sink, h.Log, func(body []byte) (Event, error) {
		if !h.signed(r, body) {
			return Event{}, rejection{http.StatusForbidden, "the signature is missing or wrong"}
		}
		name := r.Header.Get("X-GitHub-Event")
		if name == "" {
			return Event{}, errors.New("the X-GitHub-Event header is missing")
		}
		e, err := Parse(name, body)
		e.Delivery = r.Header.Get("X-GitHub-Delivery")
		return e, err
	})
}

func (h Webhook) signed(r *http.Request, body []byte) bool {
	// Prow checked the SHA-1 header until April 2026.
	signature := cmp.Or(r.Header.Get("X-Hub-Signature-256"), r.Header.Get("X-Hub-Signature"))
	file := hmacfile.Parse(h.Secret())
	if !hmacfile.Signs(file.All(), body, signature) {
		return false
	}
	var head envelope
	if json.Unmarshal(body, &head) != nil {
		return true // it names no repository, and is about to be refused as malformed
	}
	return hmacfile.Signs(file.For(cmp.Or(head.Repository.FullName, head.Organization.Login)), body, signature)
}

// A rejection is a request's fault that has a status other than 400.
type rejection struct {
	status int
	reason string
}

func (r rejection) Error() string { return r.reason }

// receive reads a request, has it decoded, and answers once the sink has the event.
func receive(w http.ResponseWriter, r *http.Request, sink Sink, log logrus.FieldLogger, decode func([]byte) (Event, error)) {
	if log == nil {
		log = logrus.StandardLogger()
	}
	if r.Method != http.MethodPost {
		w.Header().Set("Allow", http.MethodPost)
		http.Error(w, "events are sent with POST", http.StatusMethodNotAllowed)
		return
	}
	e, err := readEvent(w, r, decode)
	if err != nil {
		refusal := rejection{status: http.StatusBadRequest}
		errors.As(err, &refusal)
		log.WithError(err).WithField("status", refusal.status).Warn("Refused a request.")
		http.Error(w, err.Error(), refusal.status)
		return
	}
	if e.Kind() == "" {
		fmt.Fprintln(w, "Event ignored.")
		return
	}
	// Nobody sends an event again, so it is stored even if the sender hangs up.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(r.Context()), storeTimeout)
	defer cancel()
	if err := sink.Handle(ctx, e); err != nil {
		log.WithError(err).WithField("delivery", e.Delivery).Error("Could not store an event.")
		http.Error(w, "the event could not be stored", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "Event received.")
}

func readEvent(w http.ResponseWriter, r *http.Request, decode func([]byte) (Event, error)) (Event, error) {
	tooLarge := rejection{http.StatusRequestEntityTooLarge, "the body is over " + humanize.IBytes(maxBody)}
	if r.ContentLength > maxBody {
		return Event{}, tooLarge
	}
	limited := http.MaxBytesReader(w, r.Body, maxBody)
	body, err := io.ReadAll(io.LimitReader(limited, largeBody))
	if err == nil && len(body) == largeBody {
		select {
		case largeBodies <- struct{}{}:
			defer func() { <-largeBodies }()
		case <-r.Context().Done():
			return Event{}, rejection{http.StatusServiceUnavailable, "too many large bodies at once"}
		}
		var rest []byte
		rest, err = io.ReadAll(limited)
		body = append(body, rest...)
	}
	if errors.As(err, new(*http.MaxBytesError)) {
		return Event{}, tooLarge
	}
	if err != nil {
		return Event{}, fmt.Errorf("reading the body: %w", err)
	}
	return decode(body)
}
