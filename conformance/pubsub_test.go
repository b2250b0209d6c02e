package conformance

import (
	"bytes"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"cloud.google.com/go/pubsub/v2/apiv1/pubsubpb"
	"cloud.google.com/go/pubsub/v2/pstest"
	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"
	"github.com/sirupsen/logrus"
	"sigs.k8s.io/prow/pkg/config"
	pubsubreporter "sigs.k8s.io/prow/pkg/crier/reporters/pubsub"
	"sigs.k8s.io/prow/pkg/pjutil"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

const (
	audience = "https://ci-triage.example/pubsub"
	pusher   = "push@acme.example"
)

// pushIdentity stands in for Google's signing of a push: it returns the address
// of the public key, and a token.
func pushIdentity(t *testing.T) (keysURL, token string) {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(&oidctest.Server{PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "1", Algorithm: oidc.RS256}}})
	t.Cleanup(server.Close)
	claims := fmt.Sprintf(`{"iss": "https://accounts.google.com", "aud": %q, "email": %q, "email_verified": true, "exp": %d}`,
		audience, pusher, time.Now().Add(time.Hour).Unix())
	return server.URL + "/keys", oidctest.SignIDToken(key, "1", oidc.RS256, claims)
}

func TestAPeriodicRollbackArrivesByPubSub(t *testing.T) {
	topics := pstest.NewServer()
	t.Cleanup(func() { _ = topics.Close() })
	t.Setenv("PUBSUB_EMULATOR_HOST", topics.Addr)
	keysURL, token := pushIdentity(t)
	const name = "periodic-e2e-upgrade-rollback-4.2-to-4.3"
	w := newWorld(t, "acme/shop", "--pubsub-audience", audience, "--pubsub-service-account", pusher, "--pubsub-keys-url", keysURL,
		// Watching gives the job a tracking issue. The one poll is over before it runs.
		"--watch", "gs://"+bucket+"/logs/"+name, "--poll-interval", "24h", "--tracking-repo", "acme/shop")
	w.await("the first poll", func() bool { return slices.Contains(w.gcs.Requests(), "list "+bucket+"/logs/"+name+"/") })
	_, err := topics.GServer.CreateTopic(t.Context(), &pubsubpb.Topic{Name: "projects/acme/topics/jobs"})
	w.check(err)

	log, err := os.ReadFile("../examples/rollback-run/artifacts/e2e-aws-upgrade-rollback/openshift-e2e-test/build-log.txt")
	w.check(err)
	periodic := w.config.Periodics[0]
	job := new(pjutil.NewProwJob(pjutil.PeriodicSpec(periodic), nil, periodic.Annotations))
	w.run(job, failure(string(log)))
	reporter := pubsubreporter.NewReporter(func() *config.Config { return w.config })
	_, _, err = reporter.Report(t.Context(), logrus.NewEntry(logrus.StandardLogger()), job)
	w.check(err)

	message := topics.Messages()[0]
	envelope, err := json.Marshal(map[string]any{"message": map[string]any{"data": message.Data, "messageId": message.ID}})
	w.check(err)
	push, err := http.NewRequestWithContext(t.Context(), http.MethodPost, w.botURL+"/pubsub", bytes.NewReader(envelope))
	w.check(err)
	push.Header.Set("Content-Type", "application/json")
	push.Header.Set("Authorization", "Bearer "+token)
	reply, err := http.DefaultClient.Do(push)
	w.check(err)
	defer reply.Body.Close()
	if reply.StatusCode >= http.StatusMultipleChoices {
		t.Fatalf("%s was answered with %s", message.Data, reply.Status)
	}
	w.await("the run in the tracking issue", func() bool {
		return slices.ContainsFunc(w.repo.Issues(), func(issue githubtest.Issue) bool {
			return strings.Contains(issue.Body, job.Status.URL) && strings.Contains(issue.Body, "stuck on ingress-operator")
		})
	})
}
