package conformance

import (
	"encoding/xml"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/prow/pkg/pluginhelp"
	helphook "sigs.k8s.io/prow/pkg/pluginhelp/hook"

	"github.com/citriage/ci-triage/internal/github/githubtest"
)

// help returns our plugin's help, as Prow's client fetches it for Deck.
func (w *world) help() pluginhelp.PluginHelp {
	all := helphook.NewHelpAgent(w.hook.Plugins, w.hook.ClientAgent.GitHubClient).GeneratePluginHelp()
	help := all.ExternalPluginHelp[shippedStanza(w.T).Name]
	if help.Description == "" || len(help.Commands) == 0 {
		w.Fatalf("Prow's help client read %+v", all.ExternalPluginHelp)
	}
	return help
}

func TestHelp(t *testing.T) {
	for _, command := range newWorld(t, "acme/shop").help().Commands {
		if command.Usage == "" || command.Description == "" || command.WhoCanUse == "" || len(command.Examples) == 0 {
			t.Errorf("Deck would show a gap in %+v", command)
		}
	}
}

func TestTriggerStartsExactlyTheFailedJob(t *testing.T) {
	for _, name := range []string{"pull-ci-acme-main-e2e", "pull-ci-acme-main-e2e-serial", "build_shop_release-1.30", "pull-unit"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "acme/shop")
			// A bare /retest would start this job too, and those that have not run.
			w.run(w.presubmit("pull-extra"), failure("error: the widget is askew\n"))
			w.awaitComment("askew")
			w.run(w.presubmit(name), failure(quotaLog))
			w.awaitComment("/test ")
			w.await("the retest", func() bool { return len(w.pull.Comments(githubtest.Login)) == 2 })
			for _, comment := range w.pull.Comments(githubtest.Login) {
				w.deliver(comment.Event())
			}
			jobs := w.triggered()
			if len(jobs) != 1 || jobs[0].Spec.Job != name || jobs[0].Spec.Refs.Pulls[0].SHA != w.pull.Head() {
				t.Fatalf("trigger started %d jobs: %+v", len(jobs), jobs)
			}
			w.run(&jobs[0], success)
			w.awaitComment("Passed")
		})
	}
}

var advertised = regexp.MustCompile("`(/(?:ci-)?triage[^`]*)`")

func TestLabelPluginIsSilentOnOurCommands(t *testing.T) {
	w := newWorld(t, "acme/shop")
	w.enable("label")
	var forms []string
	for _, command := range w.help().Commands {
		forms = append(append(forms, command.Usage), command.Examples...)
	}
	w.run(w.presubmit("pull-unit"), failure("error: the widget is askew\n"))
	w.awaitComment("askew")
	w.deliver(w.pull.Say(githubtest.Author, "/ci-triage help"))
	w.awaitComment("/ci-triage mark")
	for _, comment := range w.pull.Comments(githubtest.Login) {
		for _, match := range advertised.FindAllStringSubmatch(comment.Body, -1) {
			forms = append(forms, match[1])
		}
	}

	w.api.takeCalls()
	for _, form := range forms {
		// The plugin's pattern reaches across a line break.
		w.deliver(w.pull.Say(githubtest.Author, form+"\nmany thanks"))
		if calls := w.api.takeCalls(); len(calls) > 0 {
			t.Errorf("%q set off %q", form, calls)
		}
	}
	w.deliver(w.pull.Say(githubtest.Author, "/triage retest"))
	if len(w.api.takeCalls()) == 0 {
		t.Error("the label plugin ignored /triage retest too, so its silence shows nothing")
	}
}

// commands gives a line that sets off each of Prow's command plugins, other
// than those that need another service, such as Jira or a picture site.
var commands = map[string]string{
	"approve": "/approve", "assign": "/assign", "cla": "/check-cla", "dco": "/check-dco", "hold": "/hold",
	"label": "/kind bug", "lgtm": "/lgtm", "lifecycle": "/close", "milestone": "/milestone v1",
	"milestonestatus": "/status in-review", "override": "/override pull-unit", "release-note": "/release-note-none",
	"retitle": "/retitle mine", "shrug": "/shrug", "sigmention": "@kubernetes/sig-node-bugs", "skip": "/skip",
	"stage": "/stage beta", "trigger": "/test all",
}

// hostileText has a command after each thing that might end a quotation.
func hostileText(command string) string {
	var text strings.Builder
	for _, escape := range []string{"\n", "\n```\n", "\n~~~\n", "\r", "\u2028", "\n</details>\n\n", "\n<!-- -->", "\n-->\n", " x"} {
		text.WriteString("error: askew" + escape + command + "\n")
	}
	return text.String()
}

func TestAHostileLogSetsOffNoPlugin(t *testing.T) {
	for plugin, command := range commands {
		t.Run(plugin, func(t *testing.T) {
			w := newWorld(t, "acme/shop")
			w.enable(slices.Collect(maps.Keys(commands))...)
			var name, output strings.Builder
			w.check(xml.EscapeText(&name, []byte("TestAskew\n"+command+"\n")))
			w.check(xml.EscapeText(&output, []byte(hostileText(command))))
			inTest := failure("FAIL\n")
			inTest.artifacts = map[string]string{
				"junit.xml": fmt.Sprintf(`<testsuite><testcase name="%s"><failure>%s</failure></testcase></testsuite>`, &name, &output),
			}
			w.run(w.presubmit("pull-unit"), failure(hostileText(command)))
			w.run(w.presubmit("pull-extra"), inTest)
			w.awaitComment("pull-unit")
			w.awaitComment("TestAskew")
			w.deliver(w.pull.Say(githubtest.Author, "/ci-triage explain\n/ci-triage draft"))
			w.awaitComment("examples:")

			reaction := func(event githubtest.Event) []string {
				w.api.takeCalls()
				w.deliver(event)
				return w.api.takeCalls()
			}
			ours := w.pull.Comments(githubtest.Login)
			toAnyComment := reaction(w.pull.Say(githubtest.Login, "a harmless remark"))
			for _, comment := range ours {
				if calls := reaction(comment.Event()); !slices.Equal(calls, toAnyComment) {
					t.Errorf("our comment set off %q:\n%s", calls, comment.Body)
				}
				if strings.Contains(comment.Body, "<!-- -->") {
					t.Errorf("a log's HTML comment survives, and could pass for crier's marker:\n%s", comment.Body)
				}
			}
			if !strings.Contains(ours[0].Body, command[1:]) {
				t.Errorf("the comment does not quote the command, so this shows nothing:\n%s", ours[0].Body)
			}
			if calls := reaction(w.pull.Say(githubtest.Login, hostileText(command))); slices.Equal(calls, toAnyComment) {
				t.Errorf("the log itself sets off nothing either, so this shows nothing")
			}
		})
	}
}
