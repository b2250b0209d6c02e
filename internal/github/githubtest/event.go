package githubtest

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
)

// An Event is a webhook's payload as things stood when it was made. The fake
// delivers none itself, so a test can repeat, reorder or drop them.
type Event struct {
	Name     string // such as workflow_run
	Delivery string
	Body     []byte
}

// foreignInstallation is in every payload. Behind Prow's hook the installation
// is that of Prow's App, so a client that trusts it gets no token.
const foreignInstallation = 999_999

func (r *Repo) event(name, sender string, payload object) Event {
	payload["repository"], payload["sender"] = r.rendered, userJSON(sender)
	payload["organization"] = object{"login": r.owner, "id": nameID(r.owner)}
	payload["installation"] = object{"id": foreignInstallation, "node_id": "N"}
	return Event{name, fmt.Sprintf("00000000-0000-4000-8000-%012d", r.s.newID()), r.s.marshal(payload)}
}

// Schedule returns what a scheduled workflow finds in its event file.
func (r *Repo) Schedule() Event {
	return Event{Name: "schedule", Body: r.s.marshal(object{"schedule": "*/15 * * * *", "repository": r.rendered})}
}

func (s *Server) marshal(o object) []byte {
	data, err := json.Marshal(o)
	if err != nil {
		s.t.Errorf("fake GitHub: %v", err)
	}
	return data
}

// Request returns the event as GitHub would post it to url, signed with secret.
// It panics if url is malformed.
func (e Event) Request(url, secret string) *http.Request {
	req, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(e.Body))
	if err != nil {
		panic(err)
	}
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(e.Body)
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("X-GitHub-Event", e.Name)
	req.Header.Set("X-GitHub-Delivery", e.Delivery)
	req.Header.Set("X-Hub-Signature-256", "sha256="+hex.EncodeToString(mac.Sum(nil)))
	return req
}

// File writes the payload to a file for GITHUB_EVENT_PATH, and returns its path.
func (e Event) File(t testing.TB) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "event.json")
	if err := os.WriteFile(path, e.Body, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
