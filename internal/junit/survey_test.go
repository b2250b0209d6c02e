package junit

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

// The files in these tests are composed.

func TestOtherFilesAreNoReports(t *testing.T) {
	for name, file := range map[string]string{
		"Cobertura":     `<?xml version="1.0"?><!DOCTYPE coverage SYSTEM "coverage-04.dtd"><coverage line-rate="1"><packages/></coverage>`,
		"cut coverage":  `<coverage generated="1"><project><testproject`,
		"JaCoCo":        `<report name="shop"><sessioninfo id="a"/></report>`,
		"Checkstyle":    `<checkstyle><file name="A.java"><error line="1" message="x"/></file></checkstyle>`,
		"PMD":           `<pmd><file name="A.java"><violation>x</violation></file></pmd>`,
		"SpotBugs":      `<BugCollection><Errors errors="0"/></BugCollection>`,
		"pom":           "<!--" + strings.Repeat("licence\n", 1000) + `--><project><modelVersion>4.0.0</modelVersion><testSourceDirectory/></project>`,
		"testng.xml":    `<suite name="all"><test name="a"><classes><class name="A"/></classes></test></suite>`,
		"phpunit.xml":   `<phpunit><testsuites><testsuite name="unit"><directory>tests</directory></testsuite></testsuites></phpunit>`,
		"Failsafe":      `<failsafe-summary result="255" timeout="false"><failures>1</failures><failureMessage/></failsafe-summary>`,
		"some data":     `<catalog><book id="1">A test of failure</book></catalog>`,
		"package.json":  `{"name": "shop", "scripts": {"test": "jest"}}`,
		"some JSON":     "\uFEFF" + `[{"title": "A test of failure", "pages": [1, 2]}]`,
		"lines of JSON": "{\"a\": 1}\n{\"a\": 2}\n",
	} {
		if cases, s := read(t, file); !s.NoReport || s.Cut != nil || s.Total+len(cases) > 0 {
			t.Errorf("%s: %+v", name, s)
		}
	}
}

func TestDoubtfulFilesAreNotIgnored(t *testing.T) {
	for file, want := range map[string]string{
		"":                        "is empty",
		"\uFEFF \n":               "is empty",
		"not ok 1 - adds":         "no XML element",
		`<?xml version="1.0"?>`:   "no XML element",
		"<!-- a comment that was": "no XML element",
		"<testsu":                 "ends early",
		"<run><group>":            "ends early",
		`{"a": [1,`:               "ends early",
		`{"a": "b`:                "ends early",
		"{\"a\": 1,\n\"b\" 2}":    "malformed at line 2",
		`{"a": 1} }`:              "malformed",
		`<robot><suite><test name="a"><status status="FAIL"/></test></suite></robot>`: "not known: XML that begins with <robot>",
		`<suite><test name="a" result="fail"/></suite>`:                               "not known",
		`<report><item name="a"/></report>`:                                           "not known",
		`<run><item name="a" ok="false"/></run>`:                                      "not known",
		`<TestRun><FailedTests><FailedTest/></FailedTests></TestRun>`:                 "not known: XML that begins with <TestRun>",
		`<test-results total="1"><test status="bad"/></test-results>`:                 "not known",
		`<testsuite/><test-run result="Failed"/>`:                                     "JUnit followed by <test-run>",
		`<test-run><test-case result="Exploded"/></test-run>`:                         "the test at line 1 has no outcome",
		`<test-run><test-suite></test-run>`:                                           "malformed at line 1",
		`{"results": {"tests": [{"state": "broken"}]}}`:                               "no outcome",
		`{"reportFormat": "CTRF", "results": {}}`:                                     "not known",
		`<Error><Code>NoSuchKey</Code></Error>`:                                       "not known",
		`<html><body>502 Bad Gateway</body></html>`:                                   "not known",
		`{"numFailedTests": 1}`:                                                       "not known: JSON",
		"{\"a\": 1}\n{\"Test\": \"TestAdd\"}":                                         "not known",
		strings.Repeat("[", maxDepth+1):                                               "nested",
		`["` + strings.Repeat("x", 2*maxValueBytes):                                   "a value of over",
	} {
		if _, s := read(t, file); s.NoReport || s.Cut == nil || !strings.Contains(s.Cut.Error(), want) {
			t.Errorf("%.80q: no report: %t, cut by %v; want %q", file, s.NoReport, s.Cut, want)
		}
	}
}

func TestReadErrorIsKept(t *testing.T) {
	broken := errors.New("connection reset")
	for _, start := range []string{"", "<a/>", "<testsuite>", `{"a": 1}`, `{"a": `} {
		s, err := Read(t.Context(), io.MultiReader(strings.NewReader(start), iotest.ErrReader(broken)), nil)
		if err != nil || s.NoReport || !errors.Is(s.Cut, broken) {
			t.Errorf("after %q: %+v, %v", start, s, err)
		}
	}
}

func TestFailuresAreFoundAnywhere(t *testing.T) {
	const suite = `<testsuite><testcase name="a"><failure>x</failure></testcase></testsuite>`
	for name, file := range map[string]string{
		"after a long comment":               "<!--" + strings.Repeat("x", 1<<20) + "-->" + suite,
		"deep in wrappers":                   "<report><project><run>" + suite + "</run></project></report>",
		"in a wrapper named as NUnit's root": "<test-results>" + suite + "</test-results>",
		"after another report":               `<test-run total="0"/>` + suite,
		"beside a row that passed":           `<!-- Generated by org.testng.reporters.JUnitXMLReporter -->` + strings.Replace(suite, "<testcase", `<testcase name="a"/><testcase`, 1),
		"after a log":                        "[INFO] running\n" + suite,
		"after a JSON log":                   "{\"level\": \"info\"}\n" + suite,
		"a JVM that died":                    `<failsafe-summary timeout="false"><failureMessage>The forked VM terminated</failureMessage></failsafe-summary>`,
		"a JVM out of time":                  `<failsafe-summary timeout="true"><failureMessage/></failsafe-summary>`,
	} {
		if cases, s := read(t, file); s.NoReport || s.Cut != nil || s.Failed != 1 || len(cases) != 1 {
			t.Errorf("%s: %+v", name, s)
		}
	}
}
