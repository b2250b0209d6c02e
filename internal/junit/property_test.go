package junit

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type writtenSuite struct {
	XMLName xml.Name       `xml:"testsuite"`
	Name    string         `xml:"name,attr"`
	Cases   []writtenCase  `xml:"testcase"`
	Suites  []writtenSuite `xml:"testsuite"`
}

type writtenCase struct {
	Name    string          `xml:"name,attr"`
	Printed string          `xml:"system-out,omitempty"`
	Failure *writtenFailure `xml:"failure"`
}

type writtenFailure struct {
	Escaped string `xml:",chardata"`
	Raw     string `xml:",cdata"`
}

func randomText(r *rand.Rand) string {
	parts := []string{"a", " ", "\n", "<", "&", "&lt;", `"`, "'", "]]>", "é", "</failure>", "<!--", `<testcase name="x"/>`}
	text := "("
	for range r.IntN(12) {
		text += parts[r.IntN(len(parts))]
	}
	return text + ")"
}

// A model is what a random report should be found to hold.
type model struct {
	failures       []string // path, name and output
	tests          []string // for each of failures
	passed, failed map[string]bool
}

func (m *model) suite(r *rand.Rand, parent string, depth int) writtenSuite {
	s := writtenSuite{Name: fmt.Sprint("suite ", r.IntN(2))}
	for range r.IntN(6) {
		c := writtenCase{Name: fmt.Sprintf(`"test" <%d>`, r.IntN(4)), Printed: randomText(r)}
		test := parent + s.Name + c.Name
		if r.IntN(2) == 0 {
			m.passed[test] = true
		} else {
			c.Failure = &writtenFailure{randomText(r), randomText(r)}
			m.failed[test], m.tests = true, append(m.tests, test)
			m.failures = append(m.failures, s.Name+c.Name+c.Failure.Escaped+c.Failure.Raw+"\n"+c.Printed+"\n")
		}
		s.Cases = append(s.Cases, c)
	}
	for range r.IntN(depth + 1) {
		s.Suites = append(s.Suites, m.suite(r, parent+s.Name, depth-1))
	}
	return s
}

func TestReadsWhatEncodingXMLWrites(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		m := model{passed: map[string]bool{}, failed: map[string]bool{}}
		file, err := xml.Marshal(m.suite(r, "", 3))
		if err != nil {
			t.Fatal(err)
		}
		cases, s := read(t, string(file))
		var got []string
		for _, c := range cases {
			got = append(got, c.Suite+c.Name+c.Output)
		}
		if !slices.Equal(got, m.failures) || s.Cut != nil || s.Failed+s.Flaky != len(m.failed) {
			t.Fatalf("seed %d: got %q and %+v, want %q", seed, got, s, m.failures)
		}

		// Cut anywhere, a file says so, and makes no flake of a lasting failure.
		part, partial := read(t, string(file[:r.IntN(len(file))]))
		if partial.Cut == nil {
			t.Errorf("seed %d: the cut went unnoticed", seed)
		}
		for i, c := range cases {
			flaked := m.passed[m.tests[i]]
			if s.Flaked(c.ID) != flaked || i < len(part) && partial.Flaked(part[i].ID) && !flaked {
				t.Errorf("seed %d: whether %s flaked is not %t", seed, m.tests[i], flaked)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, path := range fixtures(f) {
		f.Add(contents(f, path))
	}
	f.Fuzz(func(t *testing.T, file string) {
		Sniff([]byte(file))
		cases, s := read(t, file)
		if min(s.Failed, s.Flaky, s.Informing, s.Skipped, s.Total-s.Failed-s.Flaky-s.Informing-s.Skipped) < 0 {
			t.Errorf("impossible counts: %+v", s)
		}
		if s.Unlisted < 0 || s.NoReport && (s.Cut != nil || len(cases)+s.Total+s.Unlisted > 0) {
			t.Errorf("an impossible summary: %+v", s)
		}
		lasting := slices.ContainsFunc(cases, func(c *Case) bool { return !c.Informing && !s.Flaked(c.ID) })
		if lasting != (s.Failed > 0) {
			t.Errorf("%d failed, but a lasting failure was visited: %t", s.Failed, lasting)
		}
		for _, c := range cases {
			if n := strings.Count(c.Output, "\n"); n != len(c.lines) || c.FailureLines > n || c.Line < 1 {
				t.Errorf("%d lines of output, placed at %v", n, c.lines)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	var file strings.Builder
	file.WriteString("<testsuite>\n")
	output := strings.Repeat("STEP: waiting for the pod to be &quot;ready&quot; in namespace example\n", 20)
	for i := range 10_000 {
		fmt.Fprintf(&file, "<testcase name=\"test %d\" time=\"0.1\"><system-out>%s</system-out></testcase>\n", i, output)
	}
	b.SetBytes(int64(file.Len()))
	for b.Loop() {
		read(b, file.String())
	}
}
