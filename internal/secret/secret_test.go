package secret

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"math/rand/v2"
	"strings"
	"testing"
)

// Secrets are assembled here so that no scanner mistakes this file for a leak.
var filler = strings.Repeat("aB3dE6gH9", 5)

func TestMaskHidesKnownShapes(t *testing.T) {
	for _, c := range []struct{ before, secret, after string }{
		{"using ", "ghp_" + filler[:36], " to clone"},
		{"", "ghs_" + filler[:36], ""},
		{"(", "github_pat_" + filler[:22] + "_" + filler, ")"},
		{"", "glpat-" + filler[:20], ""},
		{"id ", "AKIA" + strings.Repeat("Q7", 8), " denied"},
		{"", "AIza" + filler[:35], ""},
		{"", "ya29." + filler, ""},
		{"", "xoxb-" + "1234-" + filler, ""},
		{"", "npm_" + filler[:36], ""},
		{"", "sk_live_" + filler[:24], ""},
		{"oc whoami -t: ", "sha256~" + filler[:43], ""},
		{"got ", "eyJ" + filler + ".eyJ" + filler + "." + filler, " back"},
		{"dial postgres://app:", "p@ss:word", "@db.example:5432/app"},
		{"redis://:", "hunter2", "@cache.example"},
		{"https://", filler, "@git.example/a/b.git"},
		{"GET https://s.example/o?X-Amz-Date=1&X-Amz-Signature=", "0123456789abcdef", "&x=1"},
		{"https://s.example/o?sv=1&sig=", "abc%2Bdef%3D", ""},
		{"> Authorization: Basic ", "dXNlcjpwYXNz", ""},
		{`{"Authorization":["Bearer `, "opaque", `"]}`},
		{"curl -H 'authorization: token ", "0a1b2c", "' x"},
		{"< Set-Cookie: ", "session=abc; Path=/", ""},
		{`{"auths":{"r.example":{"auth":"`, "dXNlcjpwYXNz", `"}}}`},
		{"+ curl -sS -u admin:", "hunter2", " https://h.example"},
		{"+ oc login -u kubeadmin -p ", "hunter2", ""},
		{"+ tool --token ", "abcdefghij", " --verbose"},
		{"+ export AWS_SECRET_ACCESS_KEY=", "/abc+DEF/" + filler[:31], ""},
		{"aws_secret_access_key = ", "abc/" + filler[:36], ""},
		{"DB_PASSWORD=", "a&b(c", " ./run"},
		{"  password: ", "swordfish", ""},
		{"api_key: ", "abcdefgh", ""},
		{"login with token: ", "4f9a8b7c6d5e", " failed"},
		{`user: "kubeadmin", and password: "`, `two \" words`, `"`},
		{`msg="{\"client_secret\":\"`, "swordfish", `\"}"`},
		{`"private_key": "`, `-----BEGIN PRIVATE` + ` KEY-----\nabc\n-----END PRIVATE KEY-----\n`, `",`},
		{`key is -----BEGIN RSA PRIVATE` + ` KEY-----\n`, `abc\ndef\n`, `-----END RSA PRIVATE KEY-----`},
		{"<server><password>", "two words", "</password></server>"},
		{`<s:apiKey type="x"><![CDATA[`, "a<b", "]]></s:apiKey>"},
		{`<add key="ClearTextPassword" value="`, "hunter2", `" />`},
		{"machine git.example login ci password ", "hunter2", ""},
		{"machine git.example password ", "hunter2", " login ci"},
		{"TestNetrc/default_login_ci_password_", "hunter2", ""},
		{"open app:", "p@ss/w:rd", "@tcp(db:3306)/app: refused"},
		{`{"at":"12:00:01","dsn":"app:`, "hunter2", `@unix(/run/db.sock)/app"}`},
		{"Server=db;Uid=sa;Pwd=", "two words", ";Database=app"},
		{"Server=db;Password=", "hunter2", ";Database=app"},
		{"DSN=db;PWD=", "{a;b}", ";UID=sa"},
		{"with Pwd=", "hunter2", ";Uid=sa"},
		{`{"name":"API_TOKEN","value":"`, "hunter2", `"},{"name":"A","value":"b"}`},
		{`{\"name\":\"API_TOKEN\",\"value\":\"`, "hunter2", `\"}`},
		{"EnvVar{Name:DB_PASSWORD,Value:", "hunter2", ",ValueFrom:nil,}"},
		{"- name: API_TOKEN\n  value: ", "hunter2", "\n- name: A"},
		{"+ mysql -h db -uroot -p", "hunter2", " -e 'select 1'"},
		{"+ mysqldump -p'", "two words", "' app"},
		{"Command '['mysql', '-uroot', '-p", "hunter2", "']' returned non-zero exit status 1."},
		{"TestLoad/mysql_-p", "hunter2", ""},
		{"skopeo copy --src-creds ci:", "hunter2", " docker://a docker://b"},
		{"podman pull --creds=ci:", "hunter2", ""},
		{"  .dockerconfigjson: ", "eyAi" + filler, ""},
		{"map[.dockerconfigjson:", "[123 34 97]", "]"},
		{"+ echo ", "eyJhdXRocyI6" + filler, " | base64 -d"},
		{"clone https://ci:", "ab/cd+ef/", "@git.example/a/b.git failed"},
		{"postgres://app:", "12/a@b", "@db.example/app"},
		{"12:00:01 ", (filler + filler)[:64], ""},
	} {
		text, want := c.before+c.secret+c.after, c.before+Masked+c.after
		if got := NewMasker(nil).Mask(text); got != want {
			t.Errorf("Mask(%q)\n got %q\nwant %q", text, got, want)
		}
		if again := NewMasker(nil).Mask(want); again != want {
			t.Errorf("masking %q again gave %q", want, again)
		}
	}
}

var clean = []string{
	"HEAD is now at 3f9c2ab4d1e07788c0a95b6612fe34d5a7b8c901",
	"pulling r.example:5000/ci/app@sha256:" + strings.Repeat("0f3a", 16),
	"docker://r.example:5000/app@sha256:" + strings.Repeat("0f3a", 16),
	strings.Repeat("0f3a", 16),
	"example.com/m v1.2.3 h1:" + filler[:43] + "=",
	"failed to fetch oauth token: unexpected status: 503",
	"SyntaxError: Unexpected token: punc",
	`secret "serving-cert" not found`,
	"fatal: could not read Password: terminal prompts disabled",
	"token.go:12:3: undefined: token",
	"error[E0433]: use of token::Kind",
	"    token = lexer.next2(stream)",
	"if token == expected1234 {",
	"  id-token: write",
	"  GITHUB_TOKEN: ***",
	"API_TOKEN=${API_TOKEN}",
	"NPM_TOKEN= npm publish",
	"PULL_SECRET=/var/run/pull/config.json",
	"pulling r.example/ci/token:v1.22.333",
	"--github-token-path=/etc/github/token",
	"--- PASS: TestSomething (0.01s)",
	"ssh://git@git.example:22/a/b.git",
	"authorization: failed for user",
	"usage: login <user> <password> <host>",
	"<password>${env.PASSWORD}</password>",
	"the default password is too short",
	"PWD=/home/Runner/work",
	`PWD=D:\a\app`,
	"mysql -u root -p app",
	"docker run --name mysql -p3306:3306 mysql:8",
	"go test ./store/mysql -parallel 4",
	"mysql --port=3306 && mkdir -pv out",
	"dial app@tcp(db:3306)/app",
	"--from-file=.dockerconfigjson=/home/ci/config.json",
	"GET http://registry:4873/@scope/name 404",
	"at file://C:/app/node_modules/@scope/name/index.js",
	"GET http://[::1]:4873/name@1.2.3",
	"{Name:API_TOKEN Value: ValueFrom:&EnvVarSource{}}",
	`{"name":"APP_CREDENTIALS","value":"/etc/app/account.json"}`,
	"task-runner-with-a-long-name-of-many-parts started",
	"=== RUN TestAPIServerHTTPSProxyTLSConfigIsReloadedWhenTheCABundleChanges",
}

func TestMaskLeavesCleanTextAlone(t *testing.T) {
	var m *Masker
	for _, text := range clean {
		if got := m.Mask(text); got != text {
			t.Errorf("Mask(%q) = %q", text, got)
		}
	}
}

func TestMaskKeepsTheLinesOfAKey(t *testing.T) {
	_, key, _ := ed25519.GenerateKey(rand.NewChaCha8([32]byte{1}))
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		t.Fatal(err)
	}
	text := string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}))
	lines := strings.Split(text, "\n")
	m := NewMasker(nil)
	if got, want := m.Mask(text), strings.Replace(text, lines[1], Masked, 1); got != want {
		t.Errorf("whole key: got %q, want %q", got, want)
	}
	if got := m.Mask(lines[1]); got != Masked {
		t.Errorf("one line of the key: got %q", got)
	}
}

func TestMaskHidesOwnCredentials(t *testing.T) {
	const first, second = "plain words/only", "the next one"
	current := first + "\n"
	m := NewMasker(func() []string { return []string{current, "", "x"} })
	if got := m.Mask("x plain words/only x plain+words%2Fonly"); got != "x [masked] x [masked]" {
		t.Errorf("got %q", got)
	}
	for _, prefix := range []string{"", "a", "ab", "user:"} {
		encoded := base64.StdEncoding.EncodeToString([]byte(prefix + first + "\n"))
		left := strings.Replace(m.Mask(encoded), Masked, "", 1)
		if hidden := len(encoded) - len(left); hidden < len(first)*4/3-1 {
			t.Errorf("after %q only %d characters of base64 are hidden", prefix, hidden)
		}
	}
	current = second
	if got := m.Mask(first + ", " + second); got != "[masked], [masked]" {
		t.Errorf("after rotation: got %q", got)
	}
}

func BenchmarkMaskCleanLine(b *testing.B) {
	m := NewMasker(func() []string { return []string{filler} })
	for b.Loop() {
		m.Mask("I0102 15:04:05.000000 controller.go:118] synced deployment apps/frontend in 12ms")
	}
}
