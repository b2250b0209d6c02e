package conformance

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/citriage/ci-triage/handlers"
	"github.com/citriage/ci-triage/internal/github/githubtest"
	"github.com/citriage/ci-triage/plugin"
	"github.com/citriage/ci-triage/rules"
)

// These tests use handlers, plugin and rules as another program would. Of the
// product's internal packages they use only the fake GitHub.

const doorRule = `version: 1
rules:
  - {id: door, title: The door stuck, class: product, match: {contains: door stuck}}
`

func TestRulesAPI(t *testing.T) {
	set, err := rules.Load(rules.Source{Name: "own.yaml", Text: []byte(doorRule + "packs: []\n")})
	if err != nil || len(set.Rules) != 1 || set.Rules[0].Class != rules.Product {
		t.Errorf("got %+v, %v", set, err)
	}
	_, err = rules.Load(rules.Source{Name: "own.yaml", Text: []byte(strings.Replace(doorRule, "product", "produkt", 1))})
	if problems, ok := errors.AsType[rules.Problems](err); !ok || problems[0].Position.Line != 3 {
		t.Errorf("a misspelt class: %v", err)
	}
}

// embedded returns a pull request, the event of its failed run, and options for a bot of the caller's own.
func embedded(t *testing.T) (*world, githubtest.Event, plugin.Options) {
	w := &world{T: t, gh: githubtest.New(t, githubtest.Options{})}
	w.pull = w.gh.Repo("acme/shop").OpenPull(githubtest.PullSpec{})
	options := plugin.Options{
		GitHub:    plugin.GitHub{Endpoints: []string{w.gh.URL}, Token: func() string { return githubtest.Token }},
		RulesFile: filepath.Join(t.TempDir(), "rules.yaml"),
	}
	w.check(os.WriteFile(options.RulesFile, []byte(doorRule), 0o600))
	return w, w.pull.Run("CI", githubtest.Failed("unit", "error: door stuck\n")).Event(), options
}

func TestServerAPI(t *testing.T) {
	w, event, options := embedded(t)
	server, err := plugin.NewServer(t.Context(), plugin.ServerOptions{Options: options, Database: filepath.Join(t.TempDir(), "db")})
	w.check(err)
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() { ended <- server.Run(ctx) }()
	defer func() {
		stop()
		w.check(errors.Join(<-ended, server.Close()))
	}()

	reply := httptest.NewRecorder()
	handlers.Webhook{Secret: func() []byte { return []byte(hmacToken) }, Sink: server}.ServeHTTP(reply, event.Request("/", hmacToken))
	if reply.Code >= http.StatusMultipleChoices {
		t.Fatalf("the webhook answered %d: %s", reply.Code, reply.Body)
	}
	w.awaitComment("The door stuck")
}

func TestActionAPI(t *testing.T) {
	w, payload, options := embedded(t)
	event, err := handlers.Parse(payload.Name, payload.Body)
	w.check(err)
	action, err := plugin.NewAction(options)
	w.check(err)
	outcome, err := action.Reconcile(t.Context(), event, w.pull.Number)
	if err != nil || outcome.Class != rules.Product || !strings.Contains(outcome.Summary, "The door stuck") {
		t.Errorf("got %+v, %v", outcome, err)
	}
}
