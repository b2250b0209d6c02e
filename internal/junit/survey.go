package junit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// otherXML has the elements, as paths from the root, that only a file of
// another kind has. A root that a test runner might use too needs a child.
var otherXML = slices.Concat(
	// Coverage: Cobertura, Clover, JaCoCo, OpenCover, dotCover, Visual Studio, Scoverage.
	strings.Fields(`coverage report/sessioninfo report/package/class report/package/sourcefile report/group/package
		report/counter CoverageSession CoverageReport CoverageDSPriv results/modules/module/functions scoverage Root/Assembly/Namespace`),
	// Linters and other analysers.
	strings.Fields(`checkstyle pmd pmd-cpd BugCollection phpcs results/cppcheck issues/issue/location
		Report/IssueTypes JDepend mutations/mutation analysis/scanInfo bom`),
	// The configuration of builds, loggers and test runners.
	strings.Fields(`project/modelVersion project/parent project/groupId project/artifactId project/target project/component
		Project/PropertyGroup Project/ItemGroup settings configuration Configuration beans ivy-module ivy-report
		metadata/groupId assembly/formats manifest resources ruleset suppressions module/module FindBugsFilter phpunit RunSettings
		persistence web-app databaseChangeLog doc/assembly svg`),
	// TestNG's lists of what to run: testng.xml and testng-failed.xml.
	strings.Fields(`suite/test/classes suite/test/packages suite/test/groups suite/suite-files suite/listeners`),
)

// otherJSON has top-level keys of package.json, its lock file, tsconfig.json and JSON Schema.
var otherJSON = strings.Fields(`dependencies devDependencies scripts lockfileVersion compilerOptions $defs definitions`)

// resultWords are parts of the names by which a format could speak of tests or
// of how they ended. Property lists have no names of their own to go by.
var resultWords = bytes.Fields([]byte(`test suite case spec scenario example assert check result outcome verdict status state
	report fail error exception pass success plist html`))

// A survey tells what a file is that is in none of our formats. Unless it is of
// a known kind, it is no report only if none of its names could be a report's.
type survey struct{ suspect bool }

// noteName takes the name of an element, attribute or key.
func (s *survey) noteName(name []byte) {
	if !s.suspect {
		name = bytes.ToLower(name)
		s.suspect = string(name) == "ok" || slices.ContainsFunc(resultWords, func(word []byte) bool { return bytes.Contains(name, word) })
	}
}

// noteElement takes an element, and reports whether it shows the file to be of another kind.
func (s *survey) noteElement(parents []*element, name string) bool {
	s.noteName([]byte(name))
	const longestPath = 4
	if len(parents) >= longestPath {
		return false
	}
	for _, parent := range slices.Backward(parents) {
		name = parent.name + "/" + name
	}
	return slices.Contains(otherXML, name)
}

// conclude says what is to be made of a file, once all of it has been noted.
func (s *survey) conclude(description string, whole bool) error {
	switch {
	case s.suspect:
		return unknownFormat(description)
	case !whole:
		return errTruncated
	}
	return errNoReport
}

func unknownFormat(description string) error {
	return fmt.Errorf("the file may hold test results, but its format is not known: %s", description)
}

func describeXML(root tag) string { return "XML that begins with <" + cleanName(root.name) + ">" }
