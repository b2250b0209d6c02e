package conformance

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/sirupsen/logrus"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	prowapi "sigs.k8s.io/prow/pkg/apis/prowjobs/v1"
	"sigs.k8s.io/prow/pkg/bugzilla"
	prowfake "sigs.k8s.io/prow/pkg/client/clientset/versioned/fake"
	"sigs.k8s.io/prow/pkg/config"
	"sigs.k8s.io/prow/pkg/github"
	"sigs.k8s.io/prow/pkg/githubeventserver"
	"sigs.k8s.io/prow/pkg/hook"
	"sigs.k8s.io/prow/pkg/plugins"
	"sigs.k8s.io/prow/pkg/plugins/ownersconfig"
	"sigs.k8s.io/prow/pkg/repoowners"

	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/internal/prow/prowtest"
)

const (
	bucket    = "ci-logs"
	hmacToken = "shared-with-hook"
	// hmacFile is in the form that gives tokens by repository.
	hmacFile = "'*':\n- {value: " + hmacToken + ", created_at: 2026-01-01T00:00:00Z}\n"
)

// A world is one Prow, with ci-triage as its external plugin and one pull request open.
type world struct {
	*testing.T
	gh     *githubtest.Server
	repo   *githubtest.Repo
	pull   *githubtest.Pull
	gcs    *prowtest.GCS
	botURL string
	config *config.Config
	hook   *hook.Server
	api    *prowsGitHub
	builds int
}

// newWorld starts everything, with more flags for ci-triage serve.
func newWorld(t *testing.T, repo string, flags ...string) *world {
	w := &world{T: t, gh: githubtest.New(t, githubtest.Options{}), gcs: prowtest.NewGCS(t, bucket)}
	t.Setenv("STORAGE_EMULATOR_HOST", w.gcs.URL)
	w.repo = w.gh.Repo(repo)
	w.pull = w.repo.OpenPull(githubtest.PullSpec{})
	w.api = newProwsGitHub(w)
	w.botURL = w.serve(flags...)

	var err error
	w.config, err = config.LoadStrict("testdata/config.yaml", nil, nil, "")
	w.check(err)
	configAgent := new(config.Agent)
	configAgent.Set(w.config)
	_, _, client, err := github.NewClientFromOptions(logrus.Fields{}, github.ClientOptions{
		Censor: func(b []byte) []byte { return b }, GetToken: func() []byte { return []byte(prowToken) },
		Bases: []string{w.gh.URL}, GraphqlEndpoint: w.gh.URL + "/graphql", BaseRoundTripper: w.api,
		MaxRetries: 1, InitialDelay: 1,
	})
	w.check(err)
	never := func(_, _ string) bool { return false }
	w.hook = &hook.Server{
		ClientAgent: &plugins.ClientAgent{
			GitHubClient:   client,
			ProwJobClient:  prowfake.NewSimpleClientset().ProwV1().ProwJobs(w.config.ProwJobNamespace),
			OwnersClient:   repoowners.NewClient(nil, client, never, never, nil, ownersconfig.FakeResolver),
			BugzillaClient: new(bugzilla.Fake),
		},
		Plugins:        new(plugins.ConfigAgent),
		ConfigAgent:    configAgent,
		TokenGenerator: func() []byte { return []byte(hmacFile) },
		Metrics:        githubeventserver.NewMetrics(),
		RepoEnabled:    func(_, _ string) bool { return true },
	}
	w.enable("trigger")
	return w
}

// enable sets hook's own plugins. Ours is configured by the stanza that we ship.
func (w *world) enable(names ...string) {
	external := shippedStanza(w.T)
	external.Endpoint = w.botURL
	c := &plugins.Configuration{
		Plugins:         plugins.Plugins{w.repo.Name: {Plugins: names}},
		ExternalPlugins: map[string][]plugins.ExternalPlugin{w.repo.Name: {external}},
	}
	w.check(c.Validate())
	w.check(c.ValidatePluginsUnknown())
	w.hook.Plugins.Set(c)
}

// deliver posts an event to hook as GitHub would, and waits for hook's plugins
// to finish and for ours to acknowledge.
func (w *world) deliver(event githubtest.Event) {
	w.Helper()
	reply := httptest.NewRecorder()
	w.hook.ServeHTTP(reply, event.Request("/hook", hmacToken))
	w.hook.GracefulShutdown()
	if reply.Code != http.StatusOK {
		w.Fatalf("hook answered %d: %s", reply.Code, reply.Body)
	}
}

// triggered returns the jobs that Prow's plugins have started.
func (w *world) triggered() []prowapi.ProwJob {
	list, err := w.hook.ClientAgent.ProwJobClient.List(w.Context(), metav1.ListOptions{})
	w.check(err)
	return list.Items
}

func (w *world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}
