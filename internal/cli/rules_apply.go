package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"github.com/citriage/ci-triage/internal/github"
	"github.com/citriage/ci-triage/internal/prow"
	"github.com/citriage/ci-triage/internal/rejudge"
	"github.com/citriage/ci-triage/internal/report"
	"github.com/citriage/ci-triage/internal/run"
	"github.com/citriage/ci-triage/internal/store"
	"github.com/citriage/ci-triage/internal/triage"
	"github.com/citriage/ci-triage/internal/verdict"
	"github.com/citriage/ci-triage/rules"
)

type applyOptions struct {
	historyOptions
	repo           string
	buckets        []string
	dryRun, stored bool
}

// applied is what rules apply did. Its JSON form is a public contract.
type applied struct {
	Schema        int          `json:"schema"`
	FromArtifacts int          `json:"from_artifacts"`
	FromStored    int          `json:"from_stored"`
	Kept          int          `json:"kept"` // as a rule that the file lacks explains them
	Changed       []changedRun `json:"changed"`
}

type changedRun struct {
	ID     string         `json:"id"`
	Job    string         `json:"job"`
	From   rejudge.Source `json:"from"`
	Before explainedAs    `json:"before"`
	After  explainedAs    `json:"after"`
}

type explainedAs struct {
	Class rules.Class `json:"class"`
	Rule  string      `json:"rule"`
}

func explanationOf(v *verdict.Verdict) explainedAs {
	lead, _ := v.Lead()
	return explainedAs{v.Class, lead.Rule}
}

func (e explainedAs) String() string {
	if e.Rule == "" {
		return string(e.Class)
	}
	return fmt.Sprintf("%s (%s)", e.Class, e.Rule)
}

func (p Process) rulesApplyCommand() *cobra.Command {
	var o applyOptions
	cmd := &cobra.Command{
		Use:   "apply FILE",
		Short: "Judge the runs in history again with a rule file",
		Long: `Judge the failed runs in history again, with FILE over the built-in packs, and record
the result. A run is read from its artifacts while those last: from where analyze found
them on this machine, from a --bucket, or from GitHub. Else its stored lines are used.

A run that a rule of some other file explains is left alone, unless --repo says that
FILE is that repository's whole file. Nothing is posted.`,
		Example: `  ci-triage rules apply .github/ci-triage.yaml --database ci-triage.db --dry-run`,
		Args:    cobra.ExactArgs(1),
		RunE:    func(cmd *cobra.Command, args []string) error { return p.applyRules(cmd.Context(), args[0], o) },
	}
	o.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.repo, "repo", "", "judge only the runs of this `OWNER/NAME`")
	flags.StringArrayVar(&o.buckets, "bucket", nil, "a `BUCKET` that Prow runs may be read from, as gs://NAME or s3://NAME; repeatable")
	flags.BoolVar(&o.stored, "stored", false, "read no artifacts")
	flags.BoolVar(&o.dryRun, "dry-run", false, "say what would change, and record nothing")
	return cmd
}

func (p Process) applyRules(ctx context.Context, file string, o applyOptions) error {
	since, err := o.since(p.Now())
	if err != nil {
		return err
	}
	set, err := p.loadRules(file)
	if err != nil {
		return err
	}
	a := applier{Process: p, applyOptions: o, set: set}
	if a.judge, err = triage.Compile(set, p.masker()); err != nil {
		return err
	}
	if a.allowed, err = prow.NewBuckets(o.buckets, p.Getenv); err != nil {
		return inputError{err}
	}
	// Read-only first, so that a mistyped name makes no database.
	if a.history, err = p.openStore(ctx, o.database, store.Options{ReadOnly: true}); err == nil && !o.dryRun {
		_ = a.history.Close()
		a.history, err = p.openStore(ctx, o.database, store.Options{})
	}
	if err != nil {
		return err
	}
	filter := store.Filter{Since: since, Failed: true}
	if o.repo != "" {
		filter.Scope = new(store.In(o.repo))
	}
	done, err := a.apply(ctx, filter)
	if err = errors.Join(err, a.history.Close()); err != nil {
		return err
	} else if o.format.json {
		return report.WriteJSON(p.Stdout, done)
	}
	return done.page(o.dryRun).print(p.Stdout)
}

type applier struct {
	Process
	applyOptions
	set     *rules.Set
	judge   *triage.Judge
	allowed *prow.Buckets
	history *store.Store
}

func (a applier) apply(ctx context.Context, filter store.Filter) (applied, error) {
	done, record := applied{Schema: 1, Changed: []changedRun{}}, a.history.Record
	if a.dryRun {
		record = func(context.Context, store.Run) error { return nil }
	}
	isForeign := func(f verdict.Finding) bool {
		return f.Origin != verdict.BuiltIn && (a.repo == "" || f.Origin == verdict.Operator) &&
			!slices.ContainsFunc(a.set.Rules, func(r *rules.Rule) bool { return r.ID == f.Rule })
	}
	err := a.history.EachRun(ctx, filter, func(r store.Run) error {
		if r.Verdict == nil {
			return nil
		} else if slices.ContainsFunc(r.Verdict.Causes(), isForeign) {
			done.Kept++
			return nil
		}
		o, err := rejudge.Run(ctx, a.judge, r, a.reopen, record)
		if o.From == rejudge.Stored {
			done.FromStored++
		} else {
			done.FromArtifacts++
		}
		if o.Changed {
			done.Changed = append(done.Changed, changedRun{r.ID, r.Job, o.From, explanationOf(r.Verdict), explanationOf(o.Verdict)})
		}
		return err
	})
	return done, err
}

// reopen takes a run that was judged on this machine only from there, and only if it is still the same run.
func (a applier) reopen(ctx context.Context, r store.Run) (*run.Run, func()) {
	path, err := a.history.Path(ctx, r.ID)
	if err != nil || a.stored {
		return nil, nil
	}
	_, onGitHub := github.ParseTarget(r.URL)
	if l, err := prow.ParseURL(r.URL); path == "" && !onGitHub && (err != nil || !a.allowed.Allows(l)) {
		return nil, nil
	}
	t, err := a.openTarget(ctx, cmp.Or(path, r.URL), r.Verdict.Job)
	if err != nil {
		return nil, nil
	}
	// A list of runs gives them ids of its own, which their files cannot confirm.
	if (strings.HasPrefix(r.ID, localPrefix) || urlScheme.MatchString(r.ID) && t.id != "") && path != "" && (judgedTarget{t, r.Verdict}).record(path).ID != r.ID {
		t.Close()
		return nil, nil
	}
	return t.Run, t.Close
}

func (a applied) page(dryRun bool) *page {
	out, verb := new(page), "changed"
	if dryRun {
		verb = "would change"
	}
	for _, c := range a.Changed {
		out.line("%s  %s: %s → %s, from %s", c.ID, c.Job, c.Before, c.After, map[rejudge.Source]string{rejudge.Artifacts: "its artifacts", rejudge.Stored: "what is stored"}[c.From])
	}
	out.line("Judged %s again, %d from artifacts and %d from what is stored: %d %s.",
		english.Plural(a.FromArtifacts+a.FromStored, "run", ""), a.FromArtifacts, a.FromStored, len(a.Changed), verb)
	if a.Kept > 0 {
		out.line("Left %s alone, which a rule that this file lacks explains. If that rule was removed, give --repo.", english.Plural(a.Kept, "run", ""))
	}
	return out
}
