package githubtest

import (
	"crypto/rand"
	"crypto/rsa"
	"fmt"
	"net/http"
	"strconv"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v4"

	"github.com/citriage/ci-triage/internal/github"
)

// complaints stands in for a test that the fake is meant to fail.
type complaints struct {
	testing.TB
	got chan string
}

func (c complaints) Errorf(format string, args ...any) { c.got <- fmt.Sprintf(format, args...) }

func statusFor(t *testing.T, url, token string) int {
	req := must(http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil))
	req.Header.Set("Authorization", "Bearer "+token)
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestMisuseFailsTheTest(t *testing.T) {
	test := complaints{t, make(chan string, 1)}
	gh := New(test, Options{})
	for _, url := range []string{gh.URL + "/repos/acme/widgets/merges", gh.storage.URL + "/blob"} {
		if status := statusFor(t, url, Token); status < http.StatusBadRequest || len(test.got) == 0 {
			t.Fatalf("%s: status %d, and %d complaints", url, status, len(test.got))
		}
		<-test.got
	}
}

func TestCredentialsAreChecked(t *testing.T) {
	gh := New(t, Options{})
	gh.Repo("acme/widgets").OpenPull(PullSpec{})
	gh.Repo("other/tools").OpenPull(PullSpec{})
	gh.tokens["acme's"] = &identity{login: AppLogin, owner: "acme"}
	signed := func(key *rsa.PrivateKey, app int, life time.Duration) string {
		claims := jwt.RegisteredClaims{Issuer: strconv.Itoa(app), IssuedAt: jwt.NewNumericDate(time.Now()), ExpiresAt: jwt.NewNumericDate(time.Now().Add(life))}
		return must(jwt.NewWithClaims(jwt.SigningMethodRS256, claims).SignedString(key))
	}
	for name, c := range map[string]struct {
		path, token string
		want        int
	}{
		"the App":              {"/app", signed(appKey(), AppID, time.Minute), 200},
		"another App":          {"/app", signed(appKey(), 1, time.Minute), 401},
		"another key":          {"/app", signed(must(rsa.GenerateKey(rand.Reader, 1024)), AppID, time.Minute), 401},
		"expired":              {"/app", signed(appKey(), AppID, -time.Minute), 401},
		"too long a life":      {"/app", signed(appKey(), AppID, time.Hour), 401},
		"a JWT as a token":     {"/repos/acme/widgets/pulls/1", signed(appKey(), AppID, time.Minute), 401},
		"the installation":     {"/repos/acme/widgets/pulls/1", "acme's", 200},
		"another installation": {"/repos/other/tools/pulls/1", "acme's", 404},
	} {
		if got := statusFor(t, gh.URL+c.path, c.token); got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

// BenchmarkPull measures the client and the fake together, for load tests to allow for.
func BenchmarkPull(b *testing.B) {
	gh := New(b, Options{})
	for range 5000 {
		gh.Repo("acme/widgets").OpenPull(PullSpec{})
	}
	repo := must(github.New(github.Options{Endpoints: []string{gh.URL}, Token: func() string { return Token }})).Repo("acme/widgets")
	for b.Loop() {
		must(repo.Pull(b.Context(), 2500))
	}
}
