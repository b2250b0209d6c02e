package github

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	gogithub "github.com/google/go-github/v50/github"
)

// A Target is an Actions run or job, a pull request or a repository, as named by the address of its page.
type Target struct {
	Server  string // such as https://github.com
	Repo    string
	RunID   int64
	Attempt int   // 0 means the latest
	JobID   int64 // 0 for a whole run
	Pull    int
}

// In the older form /jobs/N, the number is not the job's id.
var targetPath = regexp.MustCompile(`^/([^/]+/[^/]+)/actions/runs/([1-9]\d{0,17})` +
	`(?:/attempts/([1-9]\d{0,3}))?(?:/job/([1-9]\d{0,17})|/jobs/\d+|/workflow|/usage)?/?$`)

var (
	pullPath       = regexp.MustCompile(`^/([^/]+/[^/]+)/pull/([1-9]\d{0,8})(?:/(?:files|changes|checks|commits)\b.*)?/?$`)
	repositoryPath = regexp.MustCompile(`^/([^/]+/[^/]+?)(?:\.git|/actions|/pulls)?/?$`)
)

// ParseTarget reads the address of an Actions run or job, on any host, and
// reports whether it is one.
func ParseTarget(address string) (Target, bool) {
	t, match := parsePage(address, targetPath)
	if match == nil {
		return t, false
	}
	// The pattern has checked the digits, and a part that is absent reads as 0.
	t.RunID, _ = strconv.ParseInt(match[2], 10, 64)
	t.Attempt, _ = strconv.Atoi(match[3])
	t.JobID, _ = strconv.ParseInt(match[4], 10, 64)
	return t, true
}

// ParsePull is ParseTarget for the address of a pull request, or of one of its tabs.
func ParsePull(address string) (Target, bool) {
	t, match := parsePage(address, pullPath)
	if match != nil {
		t.Pull, _ = strconv.Atoi(match[2]) // nine digits fit
	}
	return t, match != nil
}

// ParseRepository is ParseTarget for the address of a repository, or for its
// name. That is taken to be on GH_HOST, or else on github.com.
func ParseRepository(address string, getenv func(string) string) (Target, bool) {
	switch address = strings.Trim(address, " /"); {
	case strings.Contains(address, "://"):
	case strings.Count(address, "/") > 1:
		address = "https://" + address
	default:
		address = "https://" + cmp.Or(getenv("GH_HOST"), "github.com") + "/" + address
	}
	t, match := parsePage(address, repositoryPath)
	return t, match != nil
}

// parsePage returns the server and the repository of an address, and the groups of its path.
// They are nil unless the path matches, with the repository as its first group.
func parsePage(address string, path *regexp.Regexp) (Target, []string) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || !isWeb(u) || u.User != nil {
		return Target{}, nil
	}
	match := path.FindStringSubmatch(u.Path)
	if match == nil || !repoName.MatchString(match[1]) {
		return Target{}, nil
	}
	server := url.URL{Scheme: u.Scheme, Host: strings.ToLower(u.Host)}
	if server.Host == "github.com" || server.Host == "www.github.com" {
		server = url.URL{Scheme: "https", Host: "github.com"}
	}
	return Target{Server: server.String(), Repo: match[1]}, match
}

// Options returns the endpoint and token with which to read the target, from
// the variables that Actions and the gh command use. A token goes only to the
// host that it is meant for, not to any host that a pasted address names:
// GITHUB_TOKEN and GH_TOKEN to github.com, or to the host of GITHUB_API_URL or
// GH_HOST; GH_ENTERPRISE_TOKEN to GH_HOST.
func (t Target) Options(getenv func(string) string) Options {
	_, host, _ := strings.Cut(t.Server, "://")
	endpoint := t.Server + "/api/v3"
	if host == "github.com" || strings.HasSuffix(host, ".ghe.com") {
		endpoint = "https://api." + host
	}
	token := cmp.Or(getenv("GITHUB_TOKEN"), getenv("GH_TOKEN"))
	switch configured := getenv("GITHUB_API_URL"); {
	case strings.EqualFold(getenv("GH_HOST"), host) && host != "github.com" && strings.HasPrefix(endpoint, "https:"):
		token = cmp.Or(getenv("GH_ENTERPRISE_TOKEN"), token)
	case configured != "" && (host == "github.com" || strings.TrimRight(configured, "/") != defaultEndpoint):
		endpoint = configured
	case host != "github.com":
		token = ""
	}
	return Options{Endpoints: []string{endpoint}, Token: func() string { return token }}
}

// ErrWhichJob says that a target does not single out a job.
var ErrWhichJob = errors.New("name one with --job, or give the address of its page")

// OpenTarget returns the job that a target names. Of a whole run it takes the
// job called name or, if name is empty, the one that failed. If the run did not
// fail, any of its jobs stands for it. It fails with [ErrWhichJob] otherwise.
func (c *Client) OpenTarget(ctx context.Context, t Target, name string) (*JobRun, error) {
	opened, err := c.Repo(t.Repo).openTarget(ctx, t, name)
	return opened, c.AdviseToken(t, err)
}

// AdviseToken adds the remedy to a refusal that a token might have spared.
func (c *Client) AdviseToken(t Target, err error) error {
	if Denied(err) && c.token() == "" {
		return fmt.Errorf("%w; %s", err, t.TokenAdvice())
	}
	return err
}

// TokenAdvice says which variables give the target's host a token.
func (t Target) TokenAdvice() string {
	if _, host, _ := strings.Cut(t.Server, "://"); host != "github.com" {
		return "set GH_HOST=" + host + " and GH_TOKEN"
	}
	return "set GITHUB_TOKEN or GH_TOKEN"
}

func (r *Repo) openTarget(ctx context.Context, t Target, name string) (*JobRun, error) {
	if t.JobID != 0 {
		return r.openJobByID(ctx, t)
	}
	w, err := r.WorkflowRun(ctx, t.RunID, t.Attempt)
	if err != nil {
		return nil, err
	}
	jobs, err := r.Jobs(ctx, w)
	if err != nil {
		return nil, err
	}
	job, err := chooseJob(jobs, name)
	if err != nil {
		return nil, err
	}
	return r.JobOpener(w, jobs).Open(ctx, job)
}

func (r *Repo) openJobByID(ctx context.Context, t Target) (*JobRun, error) {
	var reply gogithub.WorkflowJob
	if _, err := r.do(ctx, get("/actions/jobs/{id}", t.JobID), &reply); err != nil {
		return nil, err
	}
	jobs := []Job{newJob(&reply)}
	if err := r.askWhyCancelled(ctx, jobs); err != nil {
		return nil, err
	}
	w := WorkflowRun{ID: t.RunID, Attempt: cmp.Or(int(reply.GetRunAttempt()), t.Attempt, 1), Updated: jobs[0].Finished}
	return r.JobOpener(w, nil).Open(ctx, jobs[0])
}

func chooseJob(jobs []Job, name string) (Job, error) {
	if name != "" {
		for _, job := range jobs {
			if strings.EqualFold(job.Name, name) {
				return job, nil
			}
		}
		return Job{}, fmt.Errorf("the run has no job %q, only %s: %w", name, jobNames(jobs), ErrWhichJob)
	}
	sorted := SortJobs(jobs)
	if len(sorted.Failed) > 1 {
		return Job{}, fmt.Errorf("%d jobs failed, %s: %w", len(sorted.Failed), jobNames(sorted.Failed), ErrWhichJob)
	}
	if best := slices.Concat(sorted.Failed, sorted.Running, sorted.Cancelled, sorted.Passed, sorted.Skipped); len(best) > 0 {
		return best[0], nil
	}
	return Job{}, fmt.Errorf("the run has no jobs, as when its workflow file is invalid: %w", ErrNotFound)
}

func jobNames(jobs []Job) string {
	var names []string
	for _, job := range jobs {
		names = append(names, strconv.Quote(job.Name))
	}
	return strings.Join(names, ", ")
}
