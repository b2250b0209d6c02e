package handlers

import (
	"context"
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sirupsen/logrus"
)

type sink struct {
	events []Event
	err    error
}

func (s *sink) Handle(_ context.Context, e Event) error {
	s.events = append(s.events, e)
	return s.err
}

func sign(name string, h func() hash.Hash, token, body string) string {
	mac := hmac.New(h, []byte(token))
	mac.Write([]byte(body))
	return fmt.Sprintf("%s=%x", name, mac.Sum(nil))
}

func signed(event, token, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
	r.Header.Set("X-GitHub-Event", event)
	r.Header.Set("X-Hub-Signature-256", sign("sha256", sha256.New, token, body))
	return r
}

func serve(file string, s *sink, r *http.Request) int {
	log := logrus.New()
	log.SetOutput(io.Discard)
	reply := httptest.NewRecorder()
	Webhook{Secret: func() []byte { return []byte(file) }, Sink: s, Log: log}.ServeHTTP(reply, r)
	return reply.Code
}

func status(repo string) string {
	return fmt.Sprintf(`{"sha":"abc","context":"unit","state":"failure","target_url":null,"repository":{"full_name":%q}}`, repo)
}

func TestSignatures(t *testing.T) {
	const byRepo = `
'*': [{value: any, created_at: 2026-01-01T00:00:00Z}]
acme: [{value: old}, {value: new}, {value: 12345}]
acme/widgets: [{value: own}]
blank: [{value: ""}]
`
	for _, c := range []struct {
		file, repo, token string
		accepted          bool
	}{
		{"bare\r\n", "acme/widgets", "bare", true},
		{"with: a colon", "acme/widgets", "with: a colon", true},
		{"bare", "acme/widgets", "other", false},
		{"", "acme/widgets", "", false},
		{byRepo, "acme/widgets", "own", true},
		{byRepo, "acme/widgets", "new", false},
		{byRepo, "acme/gears", "old", true},
		{byRepo, "acme/gears", "12345", true},
		{byRepo, "acme/gears", "own", false},
		{byRepo, "acme/gears", "any", false},
		{byRepo, "globex/gears", "any", true},
		{byRepo, "blank/gears", "", false},
	} {
		s := &sink{}
		code := serve(c.file, s, signed("status", c.token, status(c.repo)))
		if c.accepted && (code != http.StatusOK || len(s.events) != 1) || !c.accepted && (code != http.StatusForbidden || s.events != nil) {
			t.Errorf("%+v: status %d, events %v", c, code, s.events)
		}
	}
}

func TestReplies(t *testing.T) {
	body := status("acme/widgets")
	header := func(name, value string) *http.Request {
		r := signed("status", "t", body)
		r.Header.Del("X-Hub-Signature-256")
		r.Header.Set(name, value)
		return r
	}
	padded := func(size int) *http.Request { return signed("status", "t", body+strings.Repeat(" ", size-len(body))) }
	chunked := padded(maxBody + 1)
	chunked.ContentLength = -1
	for name, c := range map[string]struct {
		request      *http.Request
		code, stored int
	}{
		"SHA-1 alone":       {header("X-Hub-Signature", sign("sha1", sha1.New, "t", body)), 200, 1},
		"unsigned":          {header("X-Other", "x"), 403, 0},
		"ping":              {signed("ping", "t", `{"zen":"composed"}`), 200, 0},
		"no event name":     {signed("", "t", body), 400, 0},
		"not JSON":          {signed("status", "t", "{"), 400, 0},
		"null":              {signed("status", "t", "null"), 400, 0},
		"wrong and broken":  {signed("status", "x", "{"), 403, 0},
		"no commit":         {signed("status", "t", `{"repository":{"full_name":"a/b"}}`), 400, 0},
		"odd repository":    {signed("status", "t", status("a/b/../c")), 400, 0},
		"no workflow run":   {signed("workflow_run", "t", `{"action":"completed","repository":{"full_name":"a/b"}}`), 400, 0},
		"GET":               {httptest.NewRequest(http.MethodGet, "/", nil), 405, 0},
		"at the limit":      {padded(maxBody), 200, 1},
		"past the limit":    {padded(maxBody + 1), 413, 0},
		"past it, unstated": {chunked, 413, 0},
	} {
		s := &sink{}
		if code := serve("t", s, c.request); code != c.code || len(s.events) != c.stored {
			t.Errorf("%s: status %d and %d stored, want %d and %d", name, code, len(s.events), c.code, c.stored)
		}
	}
	if code := serve("t", &sink{err: errors.New("disk full")}, signed("status", "t", body)); code != http.StatusServiceUnavailable {
		t.Errorf("an event that was not stored got %d", code)
	}
}

func TestGitHubsExamplePayloads(t *testing.T) {
	paths, _ := filepath.Glob("../../shared/data/webhooks/payloads/*/*.json")
	if len(paths) == 0 {
		t.Skip("GitHub's example payloads are not beside the checkout")
	}
	kinds := map[string]bool{}
	for _, path := range paths {
		payload, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		e, err := Parse(filepath.Base(filepath.Dir(path)), payload)
		if err != nil {
			t.Errorf("%s: %v", path, err)
		}
		kinds[e.Kind()] = true
	}
	if !kinds["status"] || !kinds["workflow_run"] {
		t.Errorf("the payloads gave only %v", kinds)
	}
}
