package e2e

import (
	"crypto/rand"
	"crypto/rsa"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
)

const (
	periodic = "periodic-e2e-aws-upgrade-rollback-4.2-to-4.3"
	audience = "https://ci-triage.example/pubsub"
	account  = "push@project.example"
)

// A google signs the tokens of Pub/Sub pushes, and publishes its key.
type google struct {
	*world
	key  *rsa.PrivateKey
	keys string
}

func newGoogle(w *world) google {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		w.Fatal(err)
	}
	keys := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, _ *http.Request) {
		_ = json.NewEncoder(out).Encode(jose.JSONWebKeySet{Keys: []jose.JSONWebKey{{Key: &key.PublicKey, Algorithm: "RS256"}}})
	}))
	w.Cleanup(keys.Close)
	return google{w, key, keys.URL}
}

func (g google) flags() []string {
	return []string{"--pubsub-audience", audience, "--pubsub-service-account", account, "--pubsub-keys-url", g.keys}
}

// token returns a sound token, but for pairs of texts replaced in its claims.
func (g google) token(replace ...string) string {
	claims := fmt.Sprintf(`{"iss":"https://accounts.google.com","aud":%q,"email":%q,"email_verified":true,"exp":%d}`, audience, account, g.now().Add(time.Hour).Unix())
	signer, err := jose.NewSigner(jose.SigningKey{Algorithm: jose.RS256, Key: g.key}, nil)
	if err != nil {
		g.Fatal(err)
	}
	signed, err := signer.Sign([]byte(strings.NewReplacer(replace...).Replace(claims)))
	if err != nil {
		g.Fatal(err)
	}
	token, err := signed.CompactSerialize()
	if err != nil {
		g.Fatal(err)
	}
	return token
}

// push delivers Prow's report of a run, and returns the status of the reply.
func (s *server) push(token, state string, r prowtest.Run) int {
	report := fmt.Sprintf(`{"status":%q,"url":%q,"gcs_path":%q,"job_type":"periodic","job_name":%q,"refs":[{"org":"acme","repo":"release","base_ref":"main"}]}`,
		state, r.DeckURL(), r.Address(), r.Job)
	request := s.request(http.MethodPost, "--port", "/pubsub", fmt.Sprintf(`{"message":{"messageId":"1","data":%q}}`, base64.StdEncoding.EncodeToString([]byte(report))))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	status, _ := s.do(request)
	return status
}

func (w *world) periodicRun(build int, log string) prowtest.Run {
	return prowtest.Run{Bucket: bucket, Job: periodic, Build: build, Started: w.now().Add(time.Duration(build-200) * time.Hour), Log: log}
}

// tracked waits until the one tracking issue has a text, and returns the issue.
func (s *server) tracked(text string) githubtest.Issue {
	s.Helper()
	eventually(s, "the tracking issue says "+text, func() bool {
		s.jump(time.Second)
		issues := s.repo.Issues()
		return len(issues) > 0 && strings.Contains(issues[0].Body, text)
	})
	s.drain(time.Second)
	issues := s.repo.Issues()
	equal(s, "issues", len(issues), 1)
	return issues[0]
}

func TestPeriodicRunsReachTheTrackingIssueByPollingAndPubSub(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	g := newGoogle(w)
	rollback := func(build int) prowtest.Run {
		r := w.periodicRun(build, "")
		r.Files = rollbackRunFiles(t)
		return r
	}
	passed := w.periodicRun(100, "ok\n")
	passed.Passed = true
	for _, r := range []prowtest.Run{w.periodicRun(9, compileLog), rollback(98), w.periodicRun(99, oddLog), passed} {
		w.gcs.Upload(r)
	}
	w.github.Fail(1, githubtest.LostReply, "POST", "/issues")
	s := w.serve(append(g.flags(), "--watch", "gs://"+bucket+"/logs/"+periodic, "--tracking-repo", repoName, "--backfill=3", "--poll-interval=1h")...)
	contains(t, s.tracked("2 of its last 3 runs").Body, "Known issue, during rollback", "| rollback |", "bug 1800319", "Unexplained failures", "is out of true", "!openFile")

	// One run that was polled comes by Pub/Sub too, and one comes by Pub/Sub first.
	w.gcs.Upload(rollback(101))
	for _, r := range []prowtest.Run{rollback(98), rollback(101), rollback(101)} {
		equal(t, "status of a push", s.push(g.token(), "failure", r), http.StatusOK)
	}
	s.tracked("3 of its last 4 runs")
	w.gcs.Upload(w.periodicRun(102, strings.Replace(oddLog, "4711", "4712", 1)))
	s.jump(time.Hour)
	contains(t, s.tracked("4 of its last 5 runs").Body, "1800319)) | 2 |", "is out of true` | 2 |")
}

func TestPubSubAcceptsOnlyTheSubscriptionsTokens(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	g := newGoogle(w)
	s := w.serve(g.flags()...)
	r := w.periodicRun(1, oddLog)
	equal(t, "no token", s.push("", "failure", r), http.StatusUnauthorized)
	for what, token := range map[string]string{
		"another key":      newGoogle(w).token(),
		"another audience": g.token(audience, "https://other.example"),
		"another account":  g.token(account, "other@project.example"),
		"another issuer":   g.token("accounts.google.com", "accounts.example"),
		"unverified email": g.token("true", "false"),
		"expired":          g.token(`"exp":`, `"exp":1,"was":`),
	} {
		equal(t, what, s.push(token, "failure", r), http.StatusForbidden)
	}
	equal(t, "malformed report", s.push(g.token(), "", r), http.StatusBadRequest)

	r.Bucket = "private-logs"
	equal(t, "another bucket", s.push(g.token(), "failure", r), http.StatusOK)
	s.idle()
	equal(t, "bucket requests", s.gcs.Requests(), nil)
}

func TestRepositoryNamedOnlyByPubSubIsNotSwept(t *testing.T) {
	t.Parallel()
	w := newWorld(t, githubtest.Options{})
	g := newGoogle(w)
	s := w.serve(append(g.flags(), "--sweep-interval=10m")...)
	r := w.periodicRun(1, oddLog)
	w.gcs.Upload(r)
	equal(t, "status of the push", s.push(g.token(), "failure", r), http.StatusOK)
	named, ours := w.openIn("acme/release", githubtest.PullSpec{}), w.open(githubtest.PullSpec{})
	s.send(ours.pass("lint"))
	named.fail("unit", compileLog)
	ours.fail("unit", compileLog)
	eventually(t, "a sweep has run", func() bool {
		s.after(time.Minute)
		return len(ours.Comments()) > 0
	})
	s.drain(time.Second)
	named.isSilent()
}
