package githubtest

import (
	"net/http"
	"strings"
)

// A route is an operation of GitHub's API.
type route struct {
	method, path string // as in the OpenAPI description
	// needs is the permission that an installation must have, or asApp.
	needs  string
	handle func(*exchange) reply
}

const (
	asApp    = "JWT"
	repoPath = "/repos/{owner}/{repo}"
)

var routes = []route{
	{http.MethodGet, "/app", asApp, (*exchange).getApp},
	{http.MethodGet, "/app/installations", asApp, (*exchange).listInstallations},
	{http.MethodPost, "/app/installations/{installation_id}/access_tokens", asApp, (*exchange).createToken},
	{http.MethodGet, repoPath + "/installation", asApp, (*exchange).getInstallation},
	{http.MethodGet, "/installation/repositories", "metadata:read", (*exchange).listInstalledRepos},
	{http.MethodGet, "/orgs/{org}/repos", "metadata:read", (*exchange).listOrgRepos},
	{http.MethodGet, "/user", "metadata:read", (*exchange).getUser},

	{http.MethodGet, repoPath, "metadata:read", (*exchange).getRepo},
	{http.MethodGet, repoPath + "/compare/{basehead}", "contents:read", (*exchange).compare},
	{http.MethodGet, repoPath + "/collaborators/{username}/permission", "metadata:read", (*exchange).getPermission},
	{http.MethodGet, repoPath + "/contents/{path}", "contents:read", (*exchange).getContents},
	{http.MethodGet, repoPath + "/branches/{branch}", "contents:read", (*exchange).getBranch},
	{http.MethodGet, repoPath + "/rules/branches/{branch}", "metadata:read", (*exchange).listBranchRules},
	{http.MethodGet, repoPath + "/commits/{ref}/status", "statuses:read", (*exchange).getCombinedStatus},
	{http.MethodGet, repoPath + "/commits/{ref}/statuses", "statuses:read", (*exchange).listStatuses},

	{http.MethodGet, repoPath + "/commits/{commit_sha}/pulls", "pull_requests:read", (*exchange).listCommitPulls},
	{http.MethodGet, repoPath + "/pulls", "pull_requests:read", (*exchange).listPulls},
	{http.MethodGet, repoPath + "/pulls/{pull_number}", "pull_requests:read", (*exchange).getPull},
	{http.MethodGet, repoPath + "/pulls/{pull_number}/files", "pull_requests:read", (*exchange).listPullFiles},
	{http.MethodGet, repoPath + "/issues/{issue_number}/comments", "pull_requests:read", (*exchange).listComments},
	{http.MethodPost, repoPath + "/issues/{issue_number}/comments", "pull_requests:write", (*exchange).createComment},
	{http.MethodGet, repoPath + "/issues/comments", "pull_requests:read", (*exchange).listRepoComments},
	{http.MethodPatch, repoPath + "/issues/comments/{comment_id}", "pull_requests:write", (*exchange).editComment},
	{http.MethodDelete, repoPath + "/issues/comments/{comment_id}", "pull_requests:write", (*exchange).deleteComment},
	{http.MethodPost, repoPath + "/issues/comments/{comment_id}/reactions", "pull_requests:write", (*exchange).createReaction},
	{http.MethodPost, repoPath + "/issues/{issue_number}/labels", "pull_requests:write", (*exchange).addLabels},
	{http.MethodDelete, repoPath + "/issues/{issue_number}/labels/{name}", "pull_requests:write", (*exchange).removeLabel},

	{http.MethodGet, repoPath + "/issues", "issues:read", (*exchange).listIssues},
	{http.MethodGet, repoPath + "/issues/{issue_number}", "issues:read", (*exchange).getIssue},
	{http.MethodPost, repoPath + "/issues", "issues:write", (*exchange).createIssue},
	{http.MethodPatch, repoPath + "/issues/{issue_number}", "issues:write", (*exchange).editIssue},

	{http.MethodGet, repoPath + "/actions/runs", "actions:read", (*exchange).listRuns},
	{http.MethodGet, repoPath + "/actions/workflows/{workflow_id}/runs", "actions:read", (*exchange).listRuns},
	{http.MethodGet, repoPath + "/actions/runs/{run_id}", "actions:read", (*exchange).getRun},
	{http.MethodGet, repoPath + "/actions/runs/{run_id}/attempts/{attempt_number}", "actions:read", (*exchange).getRun},
	{http.MethodGet, repoPath + "/actions/runs/{run_id}/attempts/{attempt_number}/jobs", "actions:read", (*exchange).listJobs},
	{http.MethodGet, repoPath + "/actions/runs/{run_id}/artifacts", "actions:read", (*exchange).listArtifacts},
	{http.MethodGet, repoPath + "/actions/artifacts/{artifact_id}/{archive_format}", "actions:read", (*exchange).getArtifact},
	{http.MethodGet, repoPath + "/actions/jobs/{job_id}", "actions:read", (*exchange).getJob},
	{http.MethodGet, repoPath + "/actions/jobs/{job_id}/logs", "actions:read", (*exchange).getLog},
	{http.MethodGet, repoPath + "/check-runs/{check_run_id}/annotations", "checks:read", (*exchange).listAnnotations},
	{http.MethodGet, repoPath + "/commits/{ref}/check-runs", "checks:read", (*exchange).listChecks},
	{http.MethodPost, repoPath + "/check-runs", "checks:write", (*exchange).createCheck},
	{http.MethodPatch, repoPath + "/check-runs/{check_run_id}", "checks:write", (*exchange).updateCheck},
	{http.MethodPost, repoPath + "/actions/runs/{run_id}/rerun-failed-jobs", "actions:write", (*exchange).rerunFailed},
	{http.MethodPost, repoPath + "/actions/jobs/{job_id}/rerun", "actions:write", (*exchange).rerunJob},
}

// Permissions returns what an App needs in order to use every route, as in
// {"actions": "write"}, but for those of the check run, which few ask for.
func Permissions() map[string]string {
	all := map[string]string{}
	for _, route := range routes {
		if name, level, ok := strings.Cut(route.needs, ":"); ok && all[name] != "write" && route.needs != "checks:write" {
			all[name] = level
		}
	}
	return all
}
