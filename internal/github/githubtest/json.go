package githubtest

import (
	"crypto/sha1"
	"fmt"
	"hash/crc32"
	"net/url"
	"strings"
	"time"
)

// An object is a JSON object. Replies have every field that GitHub's
// description requires, so they weigh about what real ones do.
type object map[string]any

// fill gives one value to each of the space-separated keys.
func (o object) fill(value any, keys string) object {
	for key := range strings.FieldsSeq(keys) {
		o[key] = value
	}
	return o
}

// links sets NAME_url to base/NAME for each of the space-separated names.
func (o object) links(base, names string) object {
	for name := range strings.FieldsSeq(names) {
		o[name+"_url"] = base + "/" + name
	}
	return o
}

// times is fill for a time, of which the zero value is null.
func (o object) times(keys string, t time.Time) object {
	if t.IsZero() {
		return o.fill(nil, keys)
	}
	return o.fill(t, keys)
}

// orNull returns nil for the empty string.
func orNull(s string) any {
	if s == "" {
		return nil
	}
	return s
}

// hash returns a commit id made from its arguments.
func hash(parts ...any) string { return fmt.Sprintf("%x", sha1.Sum(fmt.Appendln(nil, parts...))) }

func nameID(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

func userJSON(login string) object {
	kind, api := "User", apiHost+"/users/"+url.PathEscape(login)
	if strings.HasSuffix(login, "[bot]") {
		kind = "Bot"
	}
	return object{"login": login, "id": nameID(login), "node_id": "U", "type": kind, "site_admin": false, "gravatar_id": "", "url": api}.
		links(api, "avatar events followers following gists html organizations received_events repos starred subscriptions")
}

func repoJSON(id int64, fullName string, fork bool) object {
	owner, name, _ := strings.Cut(fullName, "/")
	api := apiHost + "/repos/" + fullName
	return object{
		"id": id, "node_id": "R", "name": name, "full_name": fullName, "owner": userJSON(owner), "fork": fork,
		"default_branch": DefaultBranch, "url": api, "html_url": webHost + "/" + fullName,
	}.
		links(api, `archive assignees blobs branches clone collaborators comments commits compare contents contributors
			deployments downloads events forks git git_commits git_refs git_tags hooks issue_comment issue_events issues keys
			labels languages merges milestones notifications pulls releases ssh stargazers statuses subscribers subscription
			svn tags teams trees`).
		fill(false, "private archived disabled has_downloads has_issues has_projects has_wiki has_pages").
		fill(0, "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count").
		fill(nil, "description homepage language mirror_url license pushed_at created_at updated_at")
}
