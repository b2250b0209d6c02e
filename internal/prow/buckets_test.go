package prow

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/citriage/ci-triage/internal/prow/prowtest"
	"github.com/citriage/ci-triage/internal/run"
)

func TestOnlyAllowedBucketsAreTouched(t *testing.T) {
	gcs := prowtest.NewGCS(t, "open", "shared", "private")
	buckets := must(NewBuckets([]string{"gs://open/", "gs://shared/team"}, gcs.Getenv))
	for _, address := range []string{"gs://private/logs/j/1", "gs://open-2/logs/j/1", "gs://shared/logs/j/1", "gs://shared/team-b/logs/j/1"} {
		_, openErr := buckets.Open(t.Context(), mustParse(t, address))
		_, listErr := buckets.Builds(t.Context(), mustParse(t, address), 1, "")
		if !errors.Is(openErr, ErrNotAllowed) || !errors.Is(listErr, ErrNotAllowed) {
			t.Errorf("%s: %v; %v", address, openErr, listErr)
		}
	}
	equal(t, "requests", gcs.Requests(), nil)
	for address, want := range map[string]bool{"gs://open/logs/j/1": true, "gs://shared/team/logs/j/1": true, "s3://open/logs/j/1": false} {
		equal(t, address, buckets.Allows(mustParse(t, address)), want)
	}
	for _, address := range []string{"open", "gs://", "https://storage.googleapis.com/open", "gs://open/../private"} {
		if _, err := NewBuckets([]string{address}, gcs.Getenv); err == nil {
			t.Errorf("NewBuckets accepts %q", address)
		}
	}
}

func TestIndexEntries(t *testing.T) {
	buckets, gcs := inGCS(t, "pr-logs/directory/unit", map[string]string{
		"204.txt": "gs://logs-1/" + pullPath + "\n",
		"205.txt": "gs://private/pr-logs/pull/acme_shop/17/unit/205",
		"206.txt": "gs://logs-1/" + pullPath,
	})
	gcs.Put("gs://logs-1/"+pullPath, map[string]string{buildLog: ""})
	open := func(build string) (*Run, error) {
		return buckets.Open(t.Context(), mustParse(t, "https://prow.example/view/gs/logs-1/pr-logs/directory/unit/"+build))
	}
	r := must(open("204"))
	equal(t, "run", []any{r.Location.ID(), r.URL, r.HasLog}, []any{"gs://logs-1/" + pullPath, "https://prow.example/view/gs/logs-1/" + pullPath, true})
	if _, err := open("205"); !errors.Is(err, ErrNotAllowed) {
		t.Errorf("an entry for another bucket: %v", err)
	}
	if _, err := open("206"); err == nil {
		t.Error("an entry for another build was followed")
	}
	if _, err := open("207"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing entry: %v", err)
	}
}

func TestBuilds(t *testing.T) {
	const older, newer = "1900000000000000001", "1900000000000000002"
	files := map[string]string{"logs/j/latest-build.txt": "", "logs/j/77": "", "logs/j/tmp/a": "", "logs/j2/5/a": ""}
	for _, id := range []string{"9", "10", "999", older, newer} {
		files["logs/j/"+id+"/started.json"], files["pr-logs/directory/j/"+id+".txt"] = "", ""
	}
	gcs, _ := inGCS(t, "team", files)
	for scheme, buckets := range map[string]*Buckets{"gs": gcs, "s3": inS3(t, "team", files)} {
		for _, dir := range []string{"logs", "pr-logs/directory"} {
			job := mustParse(t, scheme+"://logs-1/team/"+dir+"/j")
			for _, c := range []struct {
				n           int
				after, want string
			}{
				{9, "", newer + " " + older + " 999 10 9"},
				{3, "", newer + " " + older + " 999"},
				{9, "9", newer + " " + older + " 999 10"},
				{9, older, newer},
				{9, newer, ""},
			} {
				var ids []string
				for _, build := range must(buckets.Builds(t.Context(), job, c.n, c.after)) {
					equal(t, "location", build, mustParse(t, job.ID()+"/"+build.Build))
					ids = append(ids, build.Build)
				}
				equal(t, fmt.Sprintf("last %d of %s after %q", c.n, job.ID(), c.after), strings.Join(ids, " "), c.want)
			}
		}
	}
}

// served returns a folder of each service, with handler for both services' server.
func served(t *testing.T, variables map[string]string, handler http.HandlerFunc) map[string]*folder {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	variables["STORAGE_EMULATOR_HOST"], variables["AWS_ENDPOINT_URL_S3"] = server.Listener.Addr().String(), server.URL
	buckets := must(NewBuckets([]string{"gs://logs-1", "s3://logs-1"}, environment(variables)))
	folders := map[string]*folder{}
	for _, scheme := range []string{"gs", "s3"} {
		folders[scheme] = must(buckets.folder(t.Context(), mustParse(t, scheme+"://logs-1/logs/j/1")))
	}
	return folders
}

func readAll(t *testing.T, f *folder) error {
	file, err := f.Open(t.Context(), buildLog)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.ReadAll(file)
	return err
}

func TestFaults(t *testing.T) {
	status := func(code int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(code) }
	}
	begin := func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "1000")
		if r.Header.Get("Range") != "" {
			w.Header().Set("Content-Range", "bytes 1-999/1000")
			w.WriteHeader(http.StatusPartialContent)
		}
		fmt.Fprint(w, " ")
		w.(http.Flusher).Flush()
	}
	for name, c := range map[string]struct {
		handler http.HandlerFunc
		want    error
	}{
		"server error":       {status(http.StatusServiceUnavailable), run.ErrUnavailable},
		"rate limit":         {status(http.StatusTooManyRequests), run.ErrUnavailable},
		"denied":             {status(http.StatusForbidden), fs.ErrPermission},
		"no bucket":          {status(http.StatusNotFound), fs.ErrNotExist},
		"broken off":         {begin, run.ErrUnavailable},
		"stall before reply": {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, run.ErrUnavailable},
		"stall in reply":     {func(w http.ResponseWriter, r *http.Request) { begin(w, r); <-r.Context().Done() }, run.ErrUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int32
			for scheme, f := range served(t, map[string]string{}, func(w http.ResponseWriter, r *http.Request) { requests.Add(1); c.handler(w, r) }) {
				if strings.HasPrefix(name, "stall") {
					f.bucket.stall = 50 * time.Millisecond
				}
				requests.Store(0)
				_, listErr := f.Glob(t.Context(), "*")
				if readErr := readAll(t, f); !errors.Is(listErr, c.want) || !errors.Is(readErr, c.want) {
					t.Errorf("%s: got %v and %v, want %v", scheme, listErr, readErr, c.want)
				}
				if n := requests.Load(); n > maxAttempts+maxRequestsPerCall {
					t.Errorf("%s: %d requests", scheme, n)
				}
			}
		})
	}
}

func TestAPassingFaultIsNotKept(t *testing.T) {
	buckets, gcs := inGCS(t, pullPath, multiStage)
	place := mustParse(t, "gs://logs-1/"+pullPath)
	gcs.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		down := strings.Contains(r.URL.Path, "/test/finished.json") || strings.HasSuffix(r.FormValue("prefix"), "/pods/")
		if down {
			w.WriteHeader(http.StatusBadGateway)
		}
		return down
	})
	if _, err := buckets.Open(t.Context(), place); !errors.Is(err, run.ErrUnavailable) {
		t.Errorf("a run whose failed step is unreadable: %v", err)
	}
	const pattern = "artifacts/e2e/gather/artifacts/pods/*"
	f := must(buckets.folder(t.Context(), place))
	if _, err := f.Glob(t.Context(), pattern); !errors.Is(err, run.ErrUnavailable) {
		t.Errorf("Glob: %v", err)
	}
	gcs.Intercept(nil)
	equal(t, "once the fault has passed", len(must(f.Glob(t.Context(), pattern))), 1)
}

func TestABucketThatMayNotBeListed(t *testing.T) {
	buckets, gcs := inGCS(t, pullPath, multiStage)
	gcs.Intercept(func(w http.ResponseWriter, r *http.Request) bool {
		listing := r.FormValue("prefix") != ""
		if listing {
			w.WriteHeader(http.StatusUnauthorized)
		}
		return listing
	})
	r := must(buckets.Open(t.Context(), mustParse(t, "gs://logs-1/"+pullPath)))
	if r.Result != run.Failed || !r.HasLog || len(r.Notices) != 1 || !r.Notices[0].Matters {
		t.Errorf("got %+v", r.Run)
	}
}

func TestRequestsAreSignedOnlyWithCredentials(t *testing.T) {
	for _, variables := range []map[string]string{{}, {"AWS_ACCESS_KEY_ID": "key-id", "AWS_SECRET_ACCESS_KEY": "composed"}} {
		signed := len(variables) > 0
		f := served(t, variables, func(_ http.ResponseWriter, r *http.Request) {
			equal(t, "signed", strings.Contains(r.Header.Get("Authorization"), "key-id/"), signed)
		})["s3"]
		must(0, readAll(t, f))
	}
}

func TestGoogleCredentialsComeFromTheNamedFile(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"access_token": "for-%s"}`, r.FormValue("refresh_token"))
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "credentials.json")
	if _, err := googleTokens(t.Context(), file, false); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file: %v", err)
	}
	must(0, os.WriteFile(file, fmt.Appendf(nil, `{"type": "authorized_user", "refresh_token": "composed", "token_uri": %q}`, server.URL), 0o600))
	equal(t, "token", must(must(googleTokens(t.Context(), file, false)).Token()).AccessToken, "for-composed")
	equal(t, "with no file", must(googleTokens(t.Context(), "", false)), nil)
}

func TestTheMetadataServiceIsAskedOnlyOnRequest(t *testing.T) {
	var asked atomic.Bool
	metadata := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Store(true)
		w.WriteHeader(http.StatusNotFound)
	}))
	defer metadata.Close()
	// The SDKs read the process's own environment, which must lead nowhere else.
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") || strings.HasPrefix(name, "GOOGLE_") || name == "STORAGE_EMULATOR_HOST" {
			t.Setenv(name, "")
		}
	}
	home := t.TempDir()
	for name, value := range map[string]string{
		"HOME": home, "APPDATA": home, "AWS_CONFIG_FILE": filepath.Join(home, "none"), "AWS_SHARED_CREDENTIALS_FILE": filepath.Join(home, "none"),
		"GCE_METADATA_HOST": metadata.Listener.Addr().String(), "AWS_EC2_METADATA_SERVICE_ENDPOINT": metadata.URL,
	} {
		t.Setenv(name, value)
	}
	for _, c := range []struct {
		variable, value string
		want            bool
	}{{}, {"AWS_SHARED_CREDENTIALS_FILE", "none", false}, {workloadIdentityVariable, "true", true}} {
		variables := map[string]string{c.variable: c.value}
		asked.Store(false)
		must(connect(t.Context(), "gs://logs-1", environment(variables)))
		equal(t, "Google's, with "+c.variable, asked.Swap(false), c.want)
		err := readAll(t, served(t, variables, func(http.ResponseWriter, *http.Request) {})["s3"])
		equal(t, fmt.Sprintf("Amazon's, with %s (%v)", c.variable, err), asked.Load(), c.want)
	}
}
