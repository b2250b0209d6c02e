package cli

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/draft"
	"github.com/citriage/ci-triage/internal/filing"
	"github.com/citriage/ci-triage/internal/owner"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/retest"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/tracker"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

const (
	defaultReportGroups = 5
	maxReportGroups     = 1000
)

// A rulesReport is what history says of the rules. Its JSON form is a public contract.
type rulesReport struct {
	Schema      int                `json:"schema"`
	Runs        int                `json:"runs"`
	Failed      int                `json:"failed"`
	NeverFired  []idleRule         `json:"never_fired"`
	NotPaying   []unpaidRule       `json:"not_paying"`
	Corrected   []correction       `json:"corrected"`
	Unexplained []unexplainedGroup `json:"unexplained"`
	ClosedBugs  []closedBug        `json:"closed_bugs"`
}

type closedBug struct {
	Rule string      `json:"rule"`
	Bug  verdict.Bug `json:"bug"`
}

type bugReport struct {
	Title string `json:"title"`
	Body  string `json:"body"`
	Form  string `json:"form,omitempty"` // the address at which it can be filed
}

type idleRule struct {
	Rule    string `json:"rule"`
	BuiltIn bool   `json:"built_in"`
}

type unpaidRule struct {
	Rule    string `json:"rule"`
	Retests int    `json:"retests"`
	Passed  int    `json:"passed"`
}

// A correction counts the marks that changed a rule's verdicts in one way.
type correction struct {
	Rule    string      `json:"rule"` // empty for failures that no rule explained
	From    rules.Class `json:"from"`
	To      rules.Class `json:"to"`
	Marks   int         `json:"marks"`
	LastBy  string      `json:"last_by"`
	LastRun string      `json:"last_run"`
}

type unexplainedGroup struct {
	Fingerprint string    `json:"fingerprint"` // empty for failures with no cause line
	Runs        int       `json:"runs"`
	Jobs        int       `json:"jobs"`
	FirstSeen   time.Time `json:"first_seen"`
	LastSeen    time.Time `json:"last_seen"`
	// These are of the latest run.
	Job   string `json:"job"`
	URL   string `json:"url"`
	Cause string `json:"cause"`
	Draft string `json:"draft"` // a rule file; empty if none is fit to offer

	Trial     *draft.Trial                `json:"trial,omitempty"`
	Owners    []owner.Suggestion          `json:"owners,omitempty"`
	Rollback  *verdict.RollbackComparison `json:"rollback,omitempty"`
	BugReport *bugReport                  `json:"bug_report,omitempty"`
}

type rulesReportOptions struct {
	historyOptions
	rules    string
	groups   int
	trackers []string
}

func (p Process) rulesReportCommand() *cobra.Command {
	var o rulesReportOptions
	cmd := &cobra.Command{
		Use:   "report [FILE]",
		Short: "Say from history which rules need work, and which are missing",
		Long: `Say from history which rules never fire, whose retests do not pay, and which ones
maintainers have corrected or name a bug that is closed; and draft a rule and a bug
report for each of the largest groups of unexplained failures. FILE is a rule file to layer over the built-in packs.`,
		Example: `  ci-triage rules report rules.yaml --database ci-triage.db --days 30`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && o.rules != "" {
				return badInput("give the rule file as FILE or with --rules, not both")
			} else if len(args) == 1 {
				o.rules = args[0]
			}
			return p.reportOnRules(cmd.Context(), o)
		},
	}
	o.register(cmd)
	cmd.Flags().StringVar(&o.rules, "rules", "", rulesFlagUsage)
	registerTrackers(cmd.Flags(), &o.trackers)
	cmd.Flags().IntVar(&o.groups, "groups", defaultReportGroups, "show the `N` largest groups of unexplained failures")
	return cmd
}

func (p Process) reportOnRules(ctx context.Context, o rulesReportOptions) error {
	since, err := o.since(p.Now())
	if err != nil {
		return err
	}
	if o.groups < 1 || o.groups > maxReportGroups {
		return badInput("--groups %d is not from 1 to %d", o.groups, maxReportGroups)
	}
	o.rules = p.namedOrOwn(o.rules)
	set, err := p.loadRules(o.rules)
	if err != nil {
		return err
	}
	trackers, err := p.openTrackers(o.trackers)
	if err != nil {
		return err
	}
	history, err := p.openStore(ctx, o.database, store.Options{ReadOnly: true})
	if err != nil {
		return err
	}
	defer func() { _ = history.Close() }() // nothing was written

	r := rulesReport{Schema: 1, NeverFired: []idleRule{}, NotPaying: []unpaidRule{}, Corrected: []correction{}, Unexplained: []unexplainedGroup{}, ClosedBugs: []closedBug{}}
	err = errors.Join(
		r.addRuns(ctx, history, since),
		r.addRules(ctx, history, since, set, o.rules),
		r.addCorrections(ctx, history, since),
		r.addClosedBugs(ctx, history, trackers, set),
		r.addUnexplained(ctx, history, trackers, since, o.groups))
	if err != nil {
		return err
	}
	if o.format.json {
		return report.WriteJSON(p.Stdout, r)
	}
	return r.page().print(p.Stdout)
}

func (r *rulesReport) addRuns(ctx context.Context, history *store.Store, since time.Time) error {
	days, err := history.ClassDays(ctx, since)
	for _, day := range days {
		if r.Runs += day.Runs; day.Class != rules.None {
			r.Failed += day.Runs
		}
	}
	return err
}

func (r *rulesReport) addRules(ctx context.Context, history *store.Store, since time.Time, set *rules.Set, file string) error {
	trends, err := history.RuleTrends(ctx, since)
	if err != nil {
		return err
	}
	known := map[string]bool{} // history also has the rules of repositories' own files
	for _, trend := range trends {
		known[trend.Rule.ID()] = true
	}
	for _, rule := range set.Rules {
		if !known[rule.ID] {
			r.NeverFired = append(r.NeverFired, idleRule{rule.ID, rule.Position.File != file})
		}
		known[rule.ID] = true
	}
	for _, rule := range slices.Sorted(maps.Keys(known)) {
		payoff, err := history.Payoff(ctx, store.Everywhere, rule)
		if err != nil {
			return err
		}
		if !retest.Pays(payoff.Passed, payoff.Settled) {
			r.NotPaying = append(r.NotPaying, unpaidRule{rule, payoff.Settled, payoff.Passed})
		}
	}
	return nil
}

func (r *rulesReport) addCorrections(ctx context.Context, history *store.Store, since time.Time) error {
	marks, err := history.Marks(ctx, store.Everywhere, since)
	for _, m := range marks {
		i := slices.IndexFunc(r.Corrected, func(c correction) bool { return c.Rule == m.Rule && c.From == m.Was && c.To == m.Class })
		if i < 0 {
			i = len(r.Corrected)
			r.Corrected = append(r.Corrected, correction{Rule: m.Rule, From: m.Was, To: m.Class, LastBy: m.By, LastRun: m.RunID})
		}
		r.Corrected[i].Marks++
	}
	slices.SortStableFunc(r.Corrected, func(a, b correction) int { return b.Marks - a.Marks })
	return err
}

// addClosedBugs goes by the listed trackers, and else by what a server last heard.
func (r *rulesReport) addClosedBugs(ctx context.Context, history *store.Store, trackers *tracker.Trackers, set *rules.Set) error {
	for _, rule := range set.Rules {
		if rule.Issue == "" || rule.Pack != "" {
			continue
		}
		bug := trackers.Look(ctx, nil, []string{rule.Issue})[rule.Issue]
		if bug.URL == "" {
			stored, err := history.Bugs(ctx, []string{rule.Issue})
			if bug = stored[rule.Issue]; err != nil {
				return err
			}
		}
		if bug.IsClosed() || bug.State == verdict.BugDuplicate {
			r.ClosedBugs = append(r.ClosedBugs, closedBug{rule.ID, bug})
		}
	}
	return nil
}

func (r *rulesReport) addUnexplained(ctx context.Context, history *store.Store, trackers *tracker.Trackers, since time.Time, limit int) error {
	groups, err := history.Unexplained(ctx, since, 0, limit)
	desk := filing.Desk{History: history, Scope: store.Everywhere, Files: readCheckout}
	for _, g := range groups {
		group := unexplainedGroup{
			Fingerprint: g.Fingerprint, Runs: g.Runs, Jobs: g.Jobs, FirstSeen: g.First, LastSeen: g.Last, Job: g.Latest.Job, URL: g.Latest.URL,
		}
		if g.Fingerprint != "" && g.Latest.Verdict != nil {
			whole, err := desk.Group(ctx, g.Fingerprint, since)
			if err != nil {
				return err
			}
			filed := whole.BugReport()
			group.Cause, group.Draft, group.Trial = g.Latest.Verdict.Cause.Text, whole.Draft.YAML, whole.Draft.Trial
			group.Owners, group.Rollback = whole.Owners, whole.Specific()
			group.BugReport = &bugReport{filed.Title(), filed.Body(), trackers.Form(whole.RepositoryPage(), filed.Title(), filed.Body())}
		}
		r.Unexplained = append(r.Unexplained, group)
	}
	return err
}
