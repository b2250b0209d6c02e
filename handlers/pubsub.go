package handlers

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/sirupsen/logrus"
)

const (
	googleIssuer = "https://accounts.google.com"
	googleKeys   = "https://www.googleapis.com/oauth2/v3/certs"
	keysTimeout  = 10 * time.Second
)

// PubSubOptions say whose pushes to accept. A push carries no HMAC, but a
// token that Google signs for the subscription's service account.
type PubSubOptions struct {
	Audience       string // as set on the subscription; required
	ServiceAccount string // its email address; required
	KeysURL        string // where the signing keys are published; empty means Google's

	Sink Sink
	Log  logrus.FieldLogger // nil means logrus's standard logger
	Now  func() time.Time   // nil means time.Now
}

// NewPubSub returns the endpoint of a push subscription to Prow's job reports.
// It answers 401 without a token, 403 to a wrong one, 400 to a malformed
// message, and 503 if the report could not be stored.
func NewPubSub(o PubSubOptions) (http.Handler, error) {
	if o.Audience == "" || o.ServiceAccount == "" {
		return nil, errors.New("a Pub/Sub endpoint needs both an audience and a service account, since any Google account can get a token for any audience")
	}
	keys := oidc.NewRemoteKeySet(oidc.ClientContext(context.Background(), &http.Client{Timeout: keysTimeout}), cmp.Or(o.KeysURL, googleKeys))
	verifier := oidc.NewVerifier(googleIssuer, keys, &oidc.Config{ClientID: o.Audience, Now: o.Now})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		receive(w, r, o.Sink, o.Log, func(body []byte) (Event, error) {
			if err := authenticate(r, verifier, o.ServiceAccount); err != nil {
				return Event{}, err
			}
			return parsePush(body)
		})
	}), nil
}

func authenticate(r *http.Request, verifier *oidc.IDTokenVerifier, account string) error {
	bearer, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !ok {
		return rejection{http.StatusUnauthorized, "the push has no token: enable authentication on the subscription"}
	}
	token, err := verifier.Verify(r.Context(), bearer)
	if err != nil {
		return rejection{http.StatusForbidden, "the push's token is not valid: " + err.Error()}
	}
	var claims struct {
		Email    string `json:"email"`
		Verified bool   `json:"email_verified"`
	}
	if token.Claims(&claims) != nil || !claims.Verified || !strings.EqualFold(claims.Email, account) {
		return rejection{http.StatusForbidden, "the push's token is not that of the expected service account"}
	}
	return nil
}

// reportMessage is what Prow's Pub/Sub reporter publishes.
type reportMessage struct {
	Status  string `json:"status"`
	URL     string `json:"url"`
	GCSPath string `json:"gcs_path"`
	JobType string `json:"job_type"`
	JobName string `json:"job_name"`
	Message string `json:"message"`
	Refs    []struct {
		Org     string `json:"org"`
		Repo    string `json:"repo"`
		BaseRef string `json:"base_ref"`
		BaseSHA string `json:"base_sha"`
		Pulls   []struct {
			Number int    `json:"number"`
			Author string `json:"author"`
			SHA    string `json:"sha"`
		} `json:"pulls"`
	} `json:"refs"`
}

func parsePush(body []byte) (Event, error) {
	var push struct {
		Message struct {
			ID   string `json:"messageId"`
			Data []byte `json:"data"`
		} `json:"message"`
	}
	if err := json.Unmarshal(body, &push); err != nil {
		return Event{}, fmt.Errorf("malformed Pub/Sub push: %w", err)
	}
	var m reportMessage
	if err := json.Unmarshal(push.Message.Data, &m); err != nil {
		return Event{}, fmt.Errorf("malformed Prow report in message.data: %w", err)
	}
	if m.JobName == "" || m.Status == "" {
		return Event{}, errors.New("malformed Prow report in message.data: job_name and status are required")
	}
	report := &ProwReport{Job: m.JobName, Type: m.JobType, State: m.Status, Message: m.Message, Path: m.GCSPath, URL: m.URL}
	e := Event{Delivery: push.Message.ID, ProwReport: report}
	if len(m.Refs) > 0 {
		refs := m.Refs[0]
		if repo := refs.Org + "/" + refs.Repo; repoName.MatchString(repo) {
			e.Repo, report.Branch, report.Commit = repo, refs.BaseRef, refs.BaseSHA
		}
		if len(refs.Pulls) > 0 {
			report.Pull, report.Author, report.Commit = refs.Pulls[0].Number, refs.Pulls[0].Author, refs.Pulls[0].SHA
		}
	}
	return e, nil
}
