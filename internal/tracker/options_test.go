package tracker

import (
	"strings"
	"testing"
	"time"

	"github.com/sirupsen/logrus"
)

func TestMistakesInATrackerAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"https://bugs.example":                         "write github=URL",
		"jira=bugs.example":                            "as in https://bugs.example",
		"jira=https://bot:hunter2@bugs.example":        "use token-file",
		"bugzilla=https://bugs.example,key=SHOP":       "bugzilla takes token-file, alias and form",
		"jira=https://bugs.example,token=hunter2":      "jira takes",
		"jira=https://bugs.example,token-file=missing": "token-file: ",
	} {
		_, err := New([]string{text}, logrus.New(), time.Now)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func TestForm(t *testing.T) {
	const own = "https://git.example/acme/widgets"
	for text, want := range map[string]string{
		"jira=https://bugs.example,form=pid=7&issuetype=1":  "https://bugs.example/secure/CreateIssueDetails!init.jspa?issuetype=1&pid=7&description=c%0Ad&summary=a%26b",
		"bugzilla=https://bugs.example/z,form=product=Shop": "https://bugs.example/z/enter_bug.cgi?product=Shop&comment=c%0Ad&short_desc=a%26b",
		"github=https://git.example/parts/gears":            "https://git.example/parts/gears/issues/new?body=c%0Ad&title=a%26b",
		"github=https://git.example/parts":                  own + "/issues/new?body=c%0Ad&title=a%26b",
		"jira=https://bugs.example":                         own + "/issues/new?body=c%0Ad&title=a%26b",
	} {
		trackers, err := New([]string{text}, logrus.New(), time.Now)
		if err != nil {
			t.Fatal(err)
		}
		if got := trackers.Form(own, "a&b", "c\nd"); got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
		if long := trackers.Form(own, "a", strings.Repeat("é", 9000)); len(long) > maxFormAddress || len(long) < maxFormAddress/2 {
			t.Errorf("%s: a long report gives %d bytes", text, len(long))
		}
	}
}
