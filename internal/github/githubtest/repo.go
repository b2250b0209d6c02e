package githubtest

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"path"
	"slices"
	"strings"
)

// DefaultBranch is that of every repository.
const DefaultBranch = "main"

const maxInlineContent = 1 << 20 // a larger file has to be asked for raw

// A Repo is a repository.
type Repo struct {
	Name string // "owner/name"

	s        *Server
	id       int64
	owner    string
	rendered json.RawMessage
	files    map[[2]string]string // by ref and path
	roles    map[string]string
	private  bool
	required Required
	statuses map[string][]Status // by commit, the oldest first

	checks []*Check

	lastNumber int
	pulls      map[int]*Pull
	pullsBySHA map[string][]*Pull
	issues     []*Issue
	comments   map[int64]*Comment

	runs      []*Run
	runsByID  map[int64]*Run
	runsBySHA map[string][]*Run
	jobs      map[int64]*job
	uploads   map[int64]*upload
}

// Repo returns the repository "owner/name", which is made on first use.
func (s *Server) Repo(name string) *Repo {
	s.mu.Lock()
	defer s.mu.Unlock()
	if repo := s.repos[strings.ToLower(name)]; repo != nil {
		return repo
	}
	repo := &Repo{
		Name: name, s: s, id: s.newID(), owner: path.Dir(name),
		files: map[[2]string]string{}, roles: map[string]string{}, statuses: map[string][]Status{},
		pulls: map[int]*Pull{}, pullsBySHA: map[string][]*Pull{}, comments: map[int64]*Comment{},
		runsByID: map[int64]*Run{}, runsBySHA: map[string][]*Run{}, jobs: map[int64]*job{}, uploads: map[int64]*upload{},
	}
	repo.rendered = s.marshal(repo.json())
	s.repos[strings.ToLower(name)], s.reposByID[repo.id] = repo, repo
	if !slices.Contains(s.owners, repo.owner) {
		s.owners = append(s.owners, repo.owner)
	}
	return repo
}

func (r *Repo) json() object { return repoJSON(r.id, r.Name, false) }
func (r *Repo) api() string  { return apiHost + "/repos/" + r.Name }
func (r *Repo) web() string  { return webHost + "/" + r.Name }

// lock takes the server's lock, for use as in "defer r.lock()()".
func (r *Repo) lock() (unlock func()) {
	r.s.mu.Lock()
	return r.s.mu.Unlock
}

// SetFile writes a file at a branch or commit; an empty ref is the default branch.
func (r *Repo) SetFile(ref, path, text string) {
	defer r.lock()()
	r.files[[2]string{cmp.Or(ref, DefaultBranch), path}] = text
}

// RemoveFile undoes SetFile.
func (r *Repo) RemoveFile(ref, path string) {
	defer r.lock()()
	delete(r.files, [2]string{cmp.Or(ref, DefaultBranch), path})
}

// SetRole makes user a collaborator: admin, maintain, write, triage or read.
func (r *Repo) SetRole(user, role string) {
	defer r.lock()()
	r.roles[strings.ToLower(user)] = role
}

// getPermission takes a user's token to be able to push, unless the user has been given a lesser role.
func (x *exchange) getPermission() reply {
	if own := x.repo.roles[strings.ToLower(x.caller.login)]; x.caller.user && (own == "read" || own == "triage") {
		return refuse(http.StatusForbidden, "Must have push access to view collaborator permission.")
	}
	user := x.req.PathValue("username")
	role := cmp.Or(x.repo.roles[strings.ToLower(user)], "read")
	permission := cmp.Or(map[string]string{"maintain": "write", "triage": "read"}[role], role)
	return ok(object{"permission": permission, "role_name": role, "user": userJSON(user).fill(role, "role_name")})
}

func (x *exchange) getContents() reply {
	name := x.req.PathValue("path")
	text, found := x.repo.files[[2]string{cmp.Or(x.query("ref"), DefaultBranch), name}]
	if !found {
		return notFound
	}
	blob := hash(text)
	x.header.Set("ETag", `"`+blob+`"`)
	if x.req.Header.Get("If-None-Match") == x.header.Get("ETag") {
		return reply{status: http.StatusNotModified}
	}
	if strings.Contains(x.req.Header.Get("Accept"), ".raw") {
		x.header.Set("Content-Type", "application/vnd.github.raw+json")
		return ok(text)
	}
	encoding, content := "none", []byte{}
	if len(text) <= maxInlineContent {
		encoding = "base64"
		for line := range slices.Chunk([]byte(text), 45) {
			content = append(base64.StdEncoding.AppendEncode(content, line), '\n')
		}
	}
	self := x.repo.api() + "/contents/" + name
	return ok(object{
		"type": "file", "name": path.Base(name), "path": name, "sha": blob, "size": len(text),
		"encoding": encoding, "content": string(content), "_links": object{}.fill(self, "git html self"),
	}.fill(self, "url git_url html_url download_url"))
}
