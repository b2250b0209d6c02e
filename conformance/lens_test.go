package conformance

import (
	"bytes"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"sigs.k8s.io/prow/pkg/config"
	spyglass "sigs.k8s.io/prow/pkg/spyglass/api"
)

// The lens is configured, and asked, with the types that Deck uses, about a run that Prow's own code uploaded.
func TestLensAnswersDeck(t *testing.T) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	w := newWorld(t, "acme/shop", "--lens-addr", address)
	job := w.presubmit("pull-unit")
	w.run(job, failure("store/open.go:41:9: undefined: <openFile>\n"))

	loaded, err := config.LoadStrict("../deploy/prow/lens.yaml", nil, nil, "")
	w.check(err)
	lens := loaded.Deck.Spyglass.Lenses[0]
	if !regexp.MustCompile(lens.RequiredFiles[0]).MatchString("finished.json") {
		t.Fatalf("the lens never shows: %v", lens.RequiredFiles)
	}
	endpoint, err := url.Parse(lens.RemoteConfig.Endpoint)
	w.check(err)
	endpoint.Host = address
	_, source, _ := strings.Cut(job.Status.URL, "/view/")

	for action, method := range map[spyglass.RequestAction]string{spyglass.RequestActionInitial: http.MethodGet, spyglass.RequestActionRerender: http.MethodPost} {
		body, err := json.Marshal(spyglass.LensRequest{
			Action: action, Config: lens.Lens.Config, ResourceRoot: "/spyglass/static/ci-triage/", Artifacts: []string{"finished.json"}, ArtifactSource: source,
		})
		w.check(err)
		request, err := http.NewRequest(method, endpoint.String(), bytes.NewReader(body))
		w.check(err)
		response, err := http.DefaultClient.Do(request)
		w.check(err)
		page, err := io.ReadAll(response.Body)
		w.check(err)
		w.check(response.Body.Close())
		if !bytes.Contains(page, []byte("undefined: &lt;openFile&gt;")) || bytes.Contains(page, []byte("spyglass_lens_bundle")) != (action == spyglass.RequestActionInitial) {
			t.Errorf("%s gives status %d:\n%s", action, response.StatusCode, page)
		}
	}
}
