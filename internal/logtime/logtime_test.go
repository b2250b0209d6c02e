package logtime

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for line, want := range map[string]string{
		"2031-03-04T09:47:30.1234567Z ##[error]no":                                     "2031-03-04T09:47:30Z",
		"\x1b[36mINFO\x1b[0m[2031-03-04T09:47:30Z] Running step":                       "2031-03-04T09:47:30Z",
		`time="2031-03-04T10:47:30+01:00" level=error`:                                 "2031-03-04T09:47:30Z",
		"2031-03-04 01:47:30.844 -0800 PST ready":                                      "2031-03-04T09:47:30Z",
		"2031/03/04 09:47:30 listening":                                                "2031-03-04T09:47:30Z",
		"2031-03-04 09:47:30,844 - 12 rows":                                            "2031-03-04T09:47:30Z",
		"Mar  4 09:47:30.844: INFO: waiting":                                           "0000-03-04T09:47:30Z",
		"Mar 04 09:47:30.123456 node-1 kubelet[7]: E0304 09:47:29.1 lost":              "0000-03-04T09:47:30Z",
		"Feb 29 09:47:30 node-1 up":                                                    "0000-02-29T09:47:30Z",
		"E0304 09:47:30.844123       1 sync.go:12] failed":                             "0000-03-04T09:47:30Z",
		`{"msg":"due 2040-01-01T00:00:00Z","ts":"2031-03-04T09:47:30.8Z"}`:             "2031-03-04T09:47:30Z",
		`{"level":"warn","ts":1930384050.84,"msg":"slow"}`:                             "2031-03-04T09:47:30Z",
		`{"msg":"due 2040-01-01T00:00:00Z"}`:                                           "0001-01-01T00:00:00Z",
		"x509: the certificate has expired, as it is valid until 2040-01-01T00:00:00Z": "0001-01-01T00:00:00Z",
		"09:47:30 no date":         "0001-01-01T00:00:00Z",
		"2031-13-04T09:47:30Z bad": "0001-01-01T00:00:00Z",
	} {
		if got := Parse([]byte(line)).Format(time.RFC3339); got != want {
			t.Errorf("%q is at %s, want %s", line, got, want)
		}
	}
}

func TestSubAcrossTheNewYear(t *testing.T) {
	for _, earlier := range []string{"Dec 31 23:59:00", "2030-12-31T23:59:00Z"} {
		for _, later := range []string{"Jan  1 00:01:00", "2031-01-01T00:01:00Z"} {
			a, b := Parse([]byte(later)), Parse([]byte(earlier))
			if Sub(a, b) != 2*time.Minute || Sub(b, a) != -2*time.Minute {
				t.Errorf("%s is %v after %s, and the reverse %v", later, Sub(a, b), earlier, Sub(b, a))
			}
		}
	}
}
