package signature

import (
	"regexp"
	"strings"
	"testing"
	"unicode"
)

// All lines here are composed.
var alike = [][2]string{
	{"2024-03-01T10:11:12.345Z error: the mirror is down", "2025-11-30T23:59:01Z error: the mirror is down"},
	{"error: the mirror is down", "[10:11:12] error: the mirror is down"},
	{"E0301 10:11:12.345678    41 sync.go:88] sync failed", "E1130 23:59:01.000001 12345 sync.go:91] sync failed"},
	{"Mar  1 10:11:12.345: INFO: lease lost", "Nov 30 23:59:01.001: INFO: lease lost"},
	{"certificate expired on Fri, 01 Mar 2024 10:11:12 GMT", "certificate expired on Sun, 30 Nov 2025 23:59:01 GMT"},
	{`level=error time="2024/03/01 10:11:12" msg=stalled`, `level=error time="2025/11/30 23:59:01" msg=stalled`},
	{"dial tcp 10.0.3.17:6443: i/o timeout", "dial tcp [fd00::1:2]:443: i/o timeout"},
	{"lookup db-7.ci.example.com: no such host", "lookup cache.internal: no such host"},
	{"cannot reach builder-a.eu.example.net (gave up)", "cannot reach worker.example.org (gave up)"},
	{"GET https://a.example/v2/app?sig=xyz failed", "GET https://mirror.b.example/v2/app?sig=q&n=2 failed"},
	{"node ip-10-0-1-2.ec2.internal is not ready", "node ip-10-9-88-200 is not ready"},
	{"request 0b9e3c1a-4f5d-4e2b-9a77-1c2d3e4f5a6b was denied", "request ABCDEFAB-0000-1111-2222-333344445555 was denied"},
	{"blob sha256:9f86d081884c7d659a2feaa0c55ad015 is unknown", "blob sha256:0123456789abcdef0123456789abcdef is unknown"},
	{"bad object 3f9c2ab", "bad object 1234567"},
	{"bad object deadbee", "bad object a1b2c3d4e5f6"},
	{"pod api-7d9f8b6c5d-x2x4z was evicted", "pod api-5c6b7f9d8-qwvzt was evicted"},
	{"namespace ci-op-x7k2m9pq is terminating", "namespace ci-op-0bcd1fgh is terminating"},
	{"profile ci-op-x7k2m9pq-5ace1-7qjt2-bootstrap exists", "profile ci-op-0bcd1fgh-e0a4f-wvzkq-bootstrap exists"},
	{"open /tmp/go-build123/a.out: text file busy", "open /tmp/tmp.XkQpZr/a.out: text file busy"},
	{"timed out after 1m30.5s", "timed out after 250ms"},
	{"--- FAIL: TestOpen (0.02s)", "--- FAIL: TestOpen (12s)"},
	{"store/open.go:41:9: undefined: openFile", "store/open.go:7:12: undefined: openFile"},
	{"fault at 0xc000123abc on runner12", "fault at 0x0 on runner7"},
	{"cannot apply 4.2.9 to job_17", "cannot apply 4.10.0 to job_2"},
	{"token [masked] was refused", "token *** was refused"},
	{"wrote   12 of 4096 bytes", "wrote  512 of 1024 bytes"},
}

var unlike = [][2]string{
	{"unexpected status 404", "unexpected status 503"},
	{"exit code 1", "exit code 137"},
	{"error TS2345: wrong type", "error TS2322: wrong type"},
	{"--- FAIL: TestOpen", "--- FAIL: TestClose"},
	{"--- FAIL: TestIPv4", "--- FAIL: TestIPv6"},
	{"open.go:4: undefined: x", "close.go:4: undefined: x"},
	{"threw java.io.IOException", "threw java.net.SocketException"},
	{"no image for linux-amd64", "no image for linux-arm64"},
	{"invalid base64 data", "invalid base32 data"},
	{"step build-image failed", "step build-https failed"},
	{"dial tcp 10.0.0.1:80: connection refused", "dial tcp 10.0.0.1:80: i/o timeout"},
	{"ошибка: нет места", "ошибка: нет сети"},
}

func TestVariablePartsDoNotCount(t *testing.T) {
	for _, pair := range alike {
		if a, b := Fingerprint(pair[0]), Fingerprint(pair[1]); a != b || a == "" {
			t.Errorf("%q and %q differ", Words(pair[0]), Words(pair[1]))
		}
		for i, line := range pair {
			if re := Generalise(line); !regexp.MustCompile(re).MatchString(pair[1-i]) {
				t.Errorf("%s, from %q, misses %q", re, line, pair[1-i])
			}
		}
	}
}

func TestOtherFailuresStayApart(t *testing.T) {
	for _, pair := range unlike {
		if re := Generalise(pair[0]); Fingerprint(pair[0]) == Fingerprint(pair[1]) || regexp.MustCompile(re).MatchString(pair[1]) {
			t.Errorf("%q and %q are taken for one, by %s", pair[0], pair[1], re)
		}
	}
}

func TestLinesWithNothingConstant(t *testing.T) {
	for _, line := range []string{"", "  ", "=====", "2024-03-01 10:11:12 42"} {
		if Fingerprint(line) != "" || Generalise(line) != "" {
			t.Errorf("%q has the signature %s", line, Generalise(line))
		}
	}
}

// Databases hold fingerprints: this one is the start of the SHA-256 of "dial tcp i o timeout".
func TestFingerprintIsStable(t *testing.T) {
	if got := Fingerprint("dial tcp 10.0.3.17:6443: i/o timeout"); got != "89407d64a618" {
		t.Errorf("got %s", got)
	}
}

func FuzzGeneralise(f *testing.F) {
	for _, pair := range alike {
		f.Add(pair[0])
	}
	f.Add(strings.Repeat("é", 400) + "\xff\x00")
	f.Fuzz(func(t *testing.T, line string) {
		pattern := Generalise(line)
		re, err := regexp.Compile(pattern)
		if err != nil || !re.MatchString(line) || strings.ContainsFunc(pattern, unicode.IsControl) {
			t.Errorf("%q gave %q: %v", line, pattern, err)
		}
	})
}
