package junit

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/citriage/ci-triage/internal/scan"
)

func read(t testing.TB, xml string) (cases []*Case, s *Summary) {
	t.Helper()
	s, err := Read(t.Context(), strings.NewReader(xml), func(c *Case) error {
		cases = append(cases, c)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return cases, s
}

// describe prints all that Read says of a file. A bar marks the failure's own lines.
func describe(t testing.TB, xml string) string {
	cases, s := read(t, xml)
	var b strings.Builder
	fmt.Fprintf(&b, "%d tests: %d failed, %d flaky, %d informing, %d skipped\n", s.Total, s.Failed, s.Flaky, s.Informing, s.Skipped)
	if s.Unlisted > 0 {
		fmt.Fprintln(&b, "unlisted:", s.Unlisted)
	}
	if s.Cut != nil {
		fmt.Fprintln(&b, "cut:", s.Cut)
	}
	mark := func(set bool, text string) string {
		if set {
			return text
		}
		return ""
	}
	for _, c := range cases {
		fmt.Fprintf(&b, "%q %q %q at %d%s%s%s%s\n", c.Suite, c.Class, c.Name, c.Line, mark(c.File != "", fmt.Sprintf(" in %s:%d", c.File, c.SourceLine)),
			mark(s.Flaked(c.ID), " flaked"), mark(c.Informing, " informing"), mark(c.Cut, " cut"))
		n := 0
		for line := range strings.Lines(c.Output) {
			n++
			fmt.Fprintf(&b, "%4d%1s %q\n", c.FileLine(n), mark(n <= c.FailureLines, "|"), scan.Clean(line))
		}
	}
	return b.String()
}

func contents(t testing.TB, path string) string {
	t.Helper()
	b, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(b)
}

func fixtures(t testing.TB) []string {
	paths, err := filepath.Glob("testdata/*")
	paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) == ".want" || filepath.Ext(path) == "" })
	if err != nil || len(paths) == 0 {
		t.Fatal("no fixtures", err)
	}
	return paths
}

// Each composed report in testdata has a .want file beside it, and must give
// that in every form in which it might be saved.
func TestFixtures(t *testing.T) {
	for _, path := range fixtures(t) {
		xml := strings.ReplaceAll(contents(t, path), "\r\n", "\n")
		want := strings.ReplaceAll(contents(t, strings.TrimSuffix(path, filepath.Ext(path))+".want"), "\r\n", "\n")
		encoded := func(e encoding.Encoding, name string) string {
			declaration := `<?xml version="1.0" encoding='` + name + `'?>`
			if filepath.Ext(path) == ".json" {
				declaration = ""
			}
			text, err := encoding.HTMLEscapeUnsupported(e.NewEncoder()).String(declaration + xml)
			if err != nil {
				t.Fatal(err)
			}
			return text
		}
		var packed bytes.Buffer
		z := gzip.NewWriter(&packed)
		if _, err := z.Write([]byte(xml)); err != nil || z.Close() != nil {
			t.Fatal(err)
		}
		for name, form := range map[string]string{
			"as it is":          xml,
			"byte-order mark":   "\uFEFF" + xml,
			"CRLF":              strings.ReplaceAll(xml, "\n", "\r\n"),
			"CR":                strings.ReplaceAll(xml, "\n", "\r"),
			"gzip":              packed.String(),
			"UTF-16":            encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16"),
			"UTF-16, misnamed":  encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "ISO-8859-1"),
			"UTF-8, misnamed":   encoded(unicode.UTF8, "UTF-16"),
			"Windows code page": encoded(charmap.Windows1252, "windows-1252"),
		} {
			if got := describe(t, form); got != want {
				t.Errorf("%s, %s: got\n%swant\n%s", path, name, got, want)
				break
			}
			if !Sniff(scan.Open(strings.NewReader(form), nil).Head()) {
				t.Errorf("%s, %s: not recognised", path, name)
			}
		}
	}
}

func TestSniffRejectsOtherFiles(t *testing.T) {
	for _, head := range []string{"", "+ cat junit.xml\n<testsuite>", "<html><body><testsuite>", "<nil> was printed", "<!-- <testsuite> -->",
		`{"Action": "run", "Test": "TestAdd"}`, `{"msg": "done", "results": [1]}`, "[INFO] <TestRun>", "<assembly><id>bin</id>"} {
		if Sniff([]byte(head)) {
			t.Errorf("%q is taken for a report", head)
		}
	}
}

func TestLimits(t *testing.T) {
	const failed = `<testcase name="a"><failure>x</failure></testcase>`
	nested := func(depth int) string {
		return strings.Repeat("<testsuite>", depth) + failed + strings.Repeat("</testsuite>", depth)
	}
	for _, c := range []struct {
		name, xml string
		failed    int
		cut       error
	}{
		{"deepest", nested(maxDepth - 2), 1, nil},
		{"too deep", failed + nested(maxDepth+1), 1, errDepth},
		{"raw bytes", "<testcase name='a\x00'><failure>\x1b[1m\xff\x00</failure></testcase>", 1, nil},
	} {
		if _, s := read(t, c.xml); s.Failed != c.failed || !errors.Is(s.Cut, c.cut) {
			t.Errorf("%s: %d failed, cut by %v", c.name, s.Failed, s.Cut)
		}
	}
}

func TestLongOutputKeepsBothEnds(t *testing.T) {
	for filler, times := range map[string]int{"\n": 10 * keptLines, strings.Repeat("x", 99) + "\n": keptBytes / 20, "x": 7 * keptBytes} {
		middle := strings.Repeat(filler, times)
		cases, _ := read(t, "<testcase><failure>first\n"+middle+"\nlast</failure></testcase>")
		c := cases[0]
		if !c.Cut || len(c.Output) > 5*keptBytes || c.FailureLines > 3*keptLines ||
			!strings.HasPrefix(c.Output, "first\n") || !strings.HasSuffix(c.Output, "\nlast\n") ||
			c.FileLine(c.FailureLines) != strings.Count(middle, "\n")+3 {
			t.Errorf("filler %.3q: cut %t, %d bytes, the last of %d lines at %d", filler, c.Cut, len(c.Output), c.FailureLines, c.FileLine(c.FailureLines))
		}
	}
}

func TestReadStops(t *testing.T) {
	for _, path := range fixtures(t) {
		file := contents(t, path)
		enough, visits := errors.New("enough"), 0
		if _, err := Read(t.Context(), strings.NewReader(file), func(*Case) error { visits++; return enough }); !errors.Is(err, enough) || visits != 1 {
			t.Errorf("%s: %d visits, error %v", path, visits, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := Read(ctx, strings.NewReader(file), nil); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, after cancelling: %v", path, err)
		}
	}
}

// Real reports are not part of the project. Some come with another reader's results.
func TestRealReports(t *testing.T) {
	const root = "../../../shared/data/junit"
	if _, err := os.Stat(root); err != nil {
		t.Skip("no real reports here")
	}
	err := filepath.WalkDir(root+"/", func(path string, _ fs.DirEntry, err error) error {
		stem, ok := strings.CutSuffix(path, ".xml")
		if !ok || strings.HasSuffix(stem, "non-junit") {
			return err
		}
		xml := contents(t, path)
		_, s := read(t, xml)
		broken := regexp.MustCompile(`(?i)corrupt|/malformed\.`).MatchString(path)
		if !Sniff([]byte(xml[:min(len(xml), 4096)])) || (s.Cut != nil) != broken {
			t.Errorf("%s: not recognised, or wrongly cut by %v", path, s.Cut)
		}
		// These count a failure that they do not list, such as a build error.
		miscounts := regexp.MustCompile(`gotestsum/junitxml-report(-hide|-skip|\.)|report2-bad|flaky_with_classname`).MatchString(path)
		if s.NoReport || (s.Unlisted > 0) != miscounts {
			t.Errorf("%s: %+v", path, s)
		}
		results, _ := os.ReadFile(stem + ".results")
		count := func(result string) int { return bytes.Count(results, []byte("result='"+result)) }
		got, want := [...]int{s.Total, s.Failed, s.Skipped}, [...]int{count(""), count("failure") + count("error"), count("skipped") + count("disabled")}
		if want[0] > 0 && got != want {
			t.Errorf("%s: total, failed and skipped are %v, want %v", path, got, want)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestUnlisted(t *testing.T) {
	const failed, passed = `<testcase name="a"><failure>x</failure></testcase>`, `<testcase name="b"/>`
	for xml, want := range map[string]int{
		`<testsuite failures="1">` + failed + `</testsuite>`:                                                   0,
		`<testsuite failures="0">` + failed + `</testsuite>`:                                                   0,
		`<testsuite failures="2" errors="1">` + failed + `</testsuite>`:                                        2,
		`<testsuite errors="1">` + passed + `</testsuite>`:                                                     1,
		`<testsuite errors="1"><error>set-up</error>` + passed + `</testsuite>`:                                0,
		`<testsuite failures="2">` + failed + failed + `<testcase name="a"/></testsuite>`:                      0,
		`<testsuite failures="1" errors="1"><testcase><failure/><error/></testcase></testsuite>`:               0,
		`<testsuite failures="1"><testcase><flakyFailure/></testcase></testsuite>`:                             0,
		`<testsuite failures="1"><testcase status="failed"/></testsuite>`:                                      0,
		`<testsuite tests="1" failures="1" errors="1">` + failed + `</testsuite>`:                              0,
		`<testsuite tests="2" failures="1" errors="1">` + failed + `</testsuite>`:                              1,
		`<testsuite tests="2" failures="2" errors="1">` + failed + `<testcase><error/></testcase></testsuite>`: 0,
		`<testsuite tests="2" failures="2" errors="1">` + failed + failed + `</testsuite>`:                     1,
		`<testsuites failures="2"/>`:                                                                           2,
		`<testsuites failures="2"><testsuite failures="2"/></testsuites>`:                                      0,
		`<testsuites failures="2"><testsuite failures="2">` + failed + `</testsuite></testsuites>`:             1,
		`<testsuites failures="3"><testsuite failures="2">` + failed + `</testsuite></testsuites>`:             2,
		`<testsuite><testsuite failures="1">` + passed + `</testsuite>` + failed + `</testsuite>`:              1,
		strings.Repeat(`<testsuite failures="1">`+passed+`</testsuite>`, 2):                                    2,
	} {
		if _, s := read(t, xml); s.Unlisted != want {
			t.Errorf("%s: %d unlisted, want %d", xml, s.Unlisted, want)
		}
	}
}

func TestPlaceInSource(t *testing.T) {
	for xml, want := range map[string]string{
		`<testsuite><testcase file="a.rb" line="7"><failure/></testcase></testsuite>`:               "a.rb:7",
		`<testsuite name="pytest"><testcase file="a.py" line="0"><failure/></testcase></testsuite>`: "a.py:1",
		`<testsuite file="a.js"><testcase><failure/></testcase></testsuite>`:                        "a.js:0",
		`<testsuite><testcase><failure file="a.c" line="3"/></testcase></testsuite>`:                "a.c:3",
		`<testsuite><testcase><failure/></testcase></testsuite>`:                                    ":0",
	} {
		if cases, _ := read(t, xml); fmt.Sprintf("%s:%d", cases[0].File, cases[0].SourceLine) != want {
			t.Errorf("%s: got %+v, want %s", xml, cases[0], want)
		}
	}
}

// Cut anywhere after its start, a report of any format says so, and is never ignored.
func TestEveryCutIsNoticed(t *testing.T) {
	for _, path := range fixtures(t) {
		file := strings.TrimSpace(contents(t, path))
		for n := range len(file) {
			if _, s := read(t, file[:n]); s.Cut == nil || s.NoReport {
				t.Fatalf("%s, cut after %q: %+v", path, file[max(0, n-40):n], s)
			}
		}
	}
}

func TestRunsThatFailedAsAWhole(t *testing.T) {
	const failedResult = `<Results><UnitTestResult testName="A.b" outcome="Failed"/></Results>`
	for file, want := range map[string][2]int{ // failed and unlisted
		`<TestRun><ResultSummary outcome="Failed"/></TestRun>`:                                                                      {1, 0},
		`<TestRun>` + failedResult + `<ResultSummary outcome="Failed"/></TestRun>`:                                                  {1, 0},
		`<TestRun>` + failedResult + `<ResultSummary outcome="Aborted"/></TestRun>`:                                                 {2, 0},
		`<TestRun>` + failedResult + `<ResultSummary outcome="Failed"><Counters failed="2" timeout="1"/></ResultSummary></TestRun>`: {1, 2},
		`<TestRun><ResultSummary outcome="Completed"><RunInfos><RunInfo outcome="Error"/></RunInfos></ResultSummary></TestRun>`:     {0, 0},
		`<test-run result="Failed" total="0"/>`:                                                                                     {1, 0},
		`<test-run result="Failed" failed="2"><test-suite result="Failed" failed="2"/></test-run>`:                                  {0, 2},
		`<test-results errors="1" failures="1"><test-case success="False" executed="True"/></test-results>`:                         {1, 1},
		`<assemblies><assembly total="2" failed="1" errors="1"/></assemblies>`:                                                      {0, 2},
		`<assembly total="1"><class name="A"><failure><message>x</message></failure></class></assembly>`:                            {1, 0},
		`<testng-results failed="1"><suite/></testng-results>`:                                                                      {0, 1},
		`{"results": {"tests": [], "summary": {"failed": "2.0"}}}`:                                                                  {0, 2},
		`{"results": {"tests": [], "summary": {"failed": 1}}}`:                                                                      {0, 1},
		`{"results": {"tests": [{"status": "passed", "flaky": true}], "summary": {"tests": 2, "failed": 1}}}`:                       {0, 1},
	} {
		if _, s := read(t, file); [2]int{s.Failed, s.Unlisted} != want || s.Cut != nil {
			t.Errorf("%s: got %+v, want %v", file, s, want)
		}
	}
}

func TestTRXWithMoreFailuresThanAreHeld(t *testing.T) {
	const n = 40
	result := `<UnitTestResult testId="1" testName="Shop.Cart.Adds" outcome="Failed"><Output><StdOut>` + strings.Repeat("x", 2*maxHeldBytes/n) + `</StdOut></Output></UnitTestResult>`
	cases, s := read(t, `<TestRun><Results>`+strings.Repeat(result, n)+`</Results></TestRun>`)
	if len(cases) != n || s.Failed != n || cases[0].Class != "Shop.Cart" || cases[0].Name != "Adds" {
		t.Errorf("%d cases, %+v", len(cases), s)
	}
}
