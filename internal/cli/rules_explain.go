package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/clip"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/strictyaml"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

// maxShownLine is the most bytes of a log line that a trace shows.
const maxShownLine = 200

type explainOptions struct {
	rule, rules, job string
	format           textOrJSON
}

func (p Process) rulesExplainCommand() *cobra.Command {
	var o explainOptions
	cmd := &cobra.Command{
		Use:   "explain TARGET",
		Short: "Show why a rule did or did not match a run",
		Long: `Show each rule that held or nearly held in a run, as a tree of its conditions: what
held and where, what did not, and the nearest line to a pattern that missed.
TARGET is anything that analyze takes.`,
		Example: "  ci-triage rules explain build-log.txt --rule registry-timeout",
		Args:    oneTarget,
		RunE:    func(cmd *cobra.Command, args []string) error { return p.explain(cmd.Context(), args[0], o) },
	}
	cmd.Flags().StringVar(&o.rule, "rule", "", "show only the rule with this `ID`, however far it was from matching")
	cmd.Flags().StringVar(&o.rules, "rules", "", rulesFlagUsage)
	cmd.Flags().StringVar(&o.job, "job", "", jobFlagUsage)
	o.format.register(cmd)
	return cmd
}

const jobFlagUsage = "the job's `NAME`; of an Actions run, the job to read"

func oneTarget(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("%s takes one TARGET (a directory, a file, - or a URL), not %d", cmd.Name(), len(args))
	}
	return nil
}

func (p Process) explain(ctx context.Context, address string, o explainOptions) error {
	set, err := p.loadRules(p.namedOrOwn(o.rules))
	if err != nil {
		return err
	}
	if err := checkRuleID(set, o.rule); err != nil {
		return err
	}
	judge, err := triage.Compile(set, p.masker())
	if err != nil {
		return err
	}
	t, err := p.openTarget(ctx, address, o.job)
	if err != nil {
		return err
	}
	defer t.Close()
	e, err := judge.Explain(ctx, t.Run, o.rule)
	if err != nil {
		return err
	}
	if o.format.json {
		return cmp.Or(report.WriteJSON(p.Stdout, e), e.Verdict.Unavailable)
	}
	var out page
	out.addExplanation(e, set)
	return cmp.Or(out.print(p.Stdout), e.Verdict.Unavailable)
}

func checkRuleID(set *rules.Set, id string) error {
	var ids []string
	for _, r := range set.Rules {
		ids = append(ids, r.ID)
	}
	if id == "" || slices.Contains(ids, id) {
		return nil
	}
	if near := strictyaml.Nearest(id, ids); near != "" {
		return badInput("no rule has the id %q; did you mean %q?", id, near)
	}
	return badInput("no rule in force has the id %q; name its file with --rules, or see \"ci-triage rules list\"", id)
}

func (p *page) addExplanation(e *verdict.Explanation, set *rules.Set) {
	v := e.Verdict
	p.line("Verdict: %s (%s)", outcomeOf(v), v.Reason)
	if v.Job != "" {
		p.line("Job:     %s", v.Job)
	}
	p.line("Read:    %s", cmp.Or(strings.Join(e.Files, ", "), "nothing"))
	for _, f := range v.Failures {
		why := "explained by " + f.Rule
		if f.Consequence {
			why = "a consequence"
		} else if f.Rule == "" {
			why = "unexplained"
		}
		name := f.Name
		if f.Kind != verdict.FailedJob {
			name = fmt.Sprintf("%s %q", f.Kind, f.Name)
		}
		p.line("Failed:  %s, %s", name, why)
	}
	for _, notice := range v.Notices {
		p.line("Notice:  %s", notice)
	}
	if len(e.Rules) == 0 {
		p.line("")
		p.line(`No rule held or nearly held. --rule ID shows one anyway, and "ci-triage rules draft" writes a new one.`)
	}
	for _, trace := range e.Rules {
		var at rules.Position
		if i := slices.IndexFunc(set.Rules, func(r *rules.Rule) bool { return r.ID == trace.Rule }); i >= 0 {
			at = set.Rules[i].Position
		}
		p.line("")
		p.line("%s (%s:%d): %s", trace.Rule, at.File, at.Line, cmp.Or(trace.Role, "no match"))
		p.line("  %s", trace.Why)
		p.addTrace(trace.Match, "  ")
	}
}

// addTrace adds a condition and those inside it.
func (p *page) addTrace(t verdict.Trace, indent string) {
	if t.Condition == "" {
		return
	}
	mark, note := "✗", ""
	if t.Held {
		mark = "✓"
	}
	if t.Note != "" {
		note = "  (" + t.Note + ")"
	}
	p.line("%s%s %s%s", indent, mark, t.Condition, note)
	if t.At != nil {
		p.line("%s    at %s", indent, located(*t.At))
	}
	if t.Nearest != nil {
		p.line("%s    nearest %s", indent, located(*t.Nearest))
	}
	for _, child := range t.Children {
		p.addTrace(child, indent+"  ")
	}
}

// located returns a line with its place.
func located(l run.Line) string {
	place := l.File
	if l.Number > 0 {
		place = fmt.Sprintf("%s:%d", l.File, l.Number)
	}
	return strings.TrimPrefix(place+": "+clip.Ellipsis(strings.TrimSpace(l.Text), maxShownLine), ": ")
}
