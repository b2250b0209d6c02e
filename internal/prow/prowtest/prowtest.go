// Package prowtest serves composed Prow runs from a fake Google Cloud Storage.
package prowtest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/fsouza/fake-gcs-server/fakestorage"
)

// A GCS is a fake storage service on the loopback interface.
type GCS struct {
	// URL is the value for STORAGE_EMULATOR_HOST.
	URL string

	fake      *fakestorage.Server
	mu        sync.Mutex
	requests  []string
	intercept func(http.ResponseWriter, *http.Request) bool
}

// NewGCS starts a service with the named empty buckets, and stops it when the test ends.
func NewGCS(t testing.TB, buckets ...string) *GCS {
	t.Helper()
	g := new(GCS)
	server := httptest.NewUnstartedServer(http.HandlerFunc(g.serve))
	var err error
	g.fake, err = fakestorage.NewServerWithOptions(fakestorage.Options{
		NoListener: true, PublicHost: server.Listener.Addr().String(), Writer: io.Discard,
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range buckets {
		g.fake.CreateBucketWithOpts(fakestorage.CreateBucketOpts{Name: name})
	}
	server.Start()
	t.Cleanup(server.Close)
	g.URL = server.URL
	return g
}

func (g *GCS) serve(w http.ResponseWriter, r *http.Request) {
	g.mu.Lock()
	request := "read " + strings.TrimPrefix(r.URL.Path, "/")
	if bucket, ok := strings.CutPrefix(r.URL.Path, "/storage/v1/b/"); ok {
		request = "list " + strings.TrimSuffix(bucket, "o") + r.FormValue("prefix")
		if r.FormValue("delimiter") == "" {
			request += "**"
		}
	}
	g.requests = append(g.requests, request)
	intercept := g.intercept
	g.mu.Unlock()
	if intercept == nil || !intercept(w, r) {
		g.fake.HTTPHandler().ServeHTTP(w, r)
	}
}

// Getenv is an environment in which GCS is this service.
func (g *GCS) Getenv(name string) string {
	if name == "STORAGE_EMULATOR_HOST" {
		return g.URL
	}
	return ""
}

// Requests returns what was asked so far: "read BUCKET/KEY", "list BUCKET/PREFIX"
// or, for a listing at every depth, "list BUCKET/PREFIX**".
func (g *GCS) Requests() []string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return slices.Clone(g.requests)
}

// Intercept shows each request to f first. If f returns true, it has answered.
func (g *GCS) Intercept(f func(http.ResponseWriter, *http.Request) bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.intercept = f
}

// Put stores files, by name, below an address such as gs://BUCKET/logs/JOB/1.
// Gzipped content is stored with that encoding, as Prow does.
func (g *GCS) Put(address string, files map[string]string) {
	bucket, dir, _ := strings.Cut(strings.TrimPrefix(address, "gs://"), "/")
	for name, content := range files {
		attrs := fakestorage.ObjectAttrs{BucketName: bucket, Name: dir + "/" + name, ContentType: "text/plain"}
		if strings.HasPrefix(content, "\x1f\x8b") {
			attrs.ContentEncoding = "gzip"
		}
		g.fake.CreateObject(fakestorage.Object{ObjectAttrs: attrs, Content: []byte(content)})
	}
}
