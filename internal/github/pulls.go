package github

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	gogithub "github.com/google/go-github/v50/github"
)

// maxPullsSearched bounds the search of open pull requests for a commit.
const maxPullsSearched = 300

// A Pull is a pull request.
type Pull struct {
	Number      int
	URL         string // of its page
	Open, Draft bool
	Author      string
	// Trusted says that it is no stranger's: its branch is in the repository, or
	// its author is an owner, a member or a collaborator.
	Trusted           bool
	HeadRepo, HeadRef string
	HeadSHA           string
	BaseRef           string
	Labels            []string
	Comments          int // how many there are; -1 if not known, as in a listing
	Updated           time.Time
}

// RepositoryPage returns the address of the base repository's page.
func (p Pull) RepositoryPage() string { return p.URL[:max(0, strings.LastIndex(p.URL, "/pull/"))] }

func newPull(p *gogithub.PullRequest) Pull {
	pull := Pull{
		Number:   p.GetNumber(),
		URL:      p.GetHTMLURL(),
		Open:     p.GetState() == "open",
		Draft:    p.GetDraft(),
		Author:   p.GetUser().GetLogin(),
		HeadRepo: p.GetHead().GetRepo().GetFullName(),
		HeadRef:  p.GetHead().GetRef(),
		HeadSHA:  p.GetHead().GetSHA(),
		BaseRef:  p.GetBase().GetRef(),
		Labels:   appendConverted(nil, p.Labels, (*gogithub.Label).GetName),
		Comments: -1,
		Updated:  p.GetUpdatedAt().Time,
	}
	pull.Trusted = pull.HeadRepo != "" && pull.HeadRepo == p.GetBase().GetRepo().GetFullName() ||
		slices.Contains([]string{"OWNER", "MEMBER", "COLLABORATOR"}, p.GetAuthorAssociation())
	if p.Comments != nil {
		pull.Comments = *p.Comments
	}
	return pull
}

// Pull returns a pull request.
func (r *Repo) Pull(ctx context.Context, number int) (Pull, error) {
	var pull gogithub.PullRequest
	if _, err := r.do(ctx, get("/pulls/{number}", number), &pull); err != nil {
		return Pull{}, err
	}
	return newPull(&pull), nil
}

// RecentPulls returns at most limit of the open pull requests updated at or
// after since, the latest first. A job's end does not count as an update.
func (r *Repo) RecentPulls(ctx context.Context, since time.Time, limit int) ([]Pull, error) {
	var pulls []Pull
	err := r.eachOpenPull(ctx, func(pull Pull) bool {
		if !pull.Updated.IsZero() && pull.Updated.Before(since) || len(pulls) >= limit {
			return false
		}
		pulls = append(pulls, pull)
		return len(pulls) < limit
	})
	return pulls, err
}

func (r *Repo) eachOpenPull(ctx context.Context, visit func(Pull) bool) error {
	return list(ctx, r, get("/pulls?state=open&sort=updated&direction=desc"), func(page []*gogithub.PullRequest) bool {
		for _, pull := range appendConverted(nil, page, newPull) {
			if !visit(pull) {
				return false
			}
		}
		return true
	})
}

// PullsOfCommit returns the numbers of the open pull requests whose head is
// sha. It is for an event that gives no better clue: GitHub's own index can
// miss commits from forks, so the latest pull requests are searched next.
func (r *Repo) PullsOfCommit(ctx context.Context, sha string) ([]int, error) {
	pulls, err := listAll(ctx, r, get("/commits/{sha}/pulls", sha), newPull)
	if err != nil && !Denied(err) {
		return nil, err
	}
	if numbers := headedBy(sha, pulls); len(numbers) > 0 {
		return numbers, nil
	}
	pulls = nil
	err = r.eachOpenPull(ctx, func(pull Pull) bool {
		pulls = append(pulls, pull)
		return pull.HeadSHA != sha && len(pulls) < maxPullsSearched
	})
	return headedBy(sha, pulls), err
}

// PullsOfRun returns the numbers of the pull requests that a workflow run
// tests: usually one, and none for a superseded commit. It makes a call only if
// the run names none, as with a fork.
func (r *Repo) PullsOfRun(ctx context.Context, w WorkflowRun) ([]int, error) {
	if number := w.QueuedPull(); number != 0 {
		return []int{number}, nil
	}
	if !w.TestsHead() {
		return nil, nil
	}
	if len(w.Pulls) > 0 {
		return w.Pulls, nil
	}
	owner, _, _ := strings.Cut(w.HeadRepo, "/")
	if owner == "" || w.HeadBranch == "" { // the fork has been deleted
		return r.PullsOfCommit(ctx, w.HeadSHA)
	}
	pulls, err := listAll(ctx, r, get("/pulls?state=open&head={head}", owner+":"+w.HeadBranch), newPull)
	return headedBy(w.HeadSHA, pulls), err
}

func headedBy(sha string, pulls []Pull) []int {
	var numbers []int
	for _, pull := range pulls {
		if pull.Open && pull.HeadSHA == sha {
			numbers = append(numbers, pull.Number)
		}
	}
	return numbers
}

// ChangedFiles returns the paths that a pull request touches. GitHub lists 3,000 at most.
func (r *Repo) ChangedFiles(ctx context.Context, number int) ([]string, error) {
	return listAll(ctx, r, get("/pulls/{number}/files", number), (*gogithub.CommitFile).GetFilename)
}

// AddLabels puts labels on a pull request, in one call.
func (r *Repo) AddLabels(ctx context.Context, number int, labels ...string) error {
	if len(labels) == 0 {
		return nil
	}
	body := struct {
		Labels []string `json:"labels"`
	}{labels}
	return r.write(ctx, post("/issues/{number}/labels", number), body, nil)
}

// RemoveLabel takes a label off a pull request. It is no error if it was not there.
func (r *Repo) RemoveLabel(ctx context.Context, number int, label string) error {
	err := r.write(ctx, remove("/issues/{number}/labels/{name}", number, label), nil, nil)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	return err
}
