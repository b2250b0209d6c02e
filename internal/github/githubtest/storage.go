package githubtest

import (
	"archive/zip"
	"crypto/rand"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

const signedLife = time.Minute

// An Artifact is an upload of a job: Files in a zip file, or else Raw as it is.
type Artifact struct {
	Name    string
	Files   map[string]string
	Raw     string
	Expired bool
	// Unlogged leaves out of the job's log the line that gives the artifact's id.
	Unlogged bool
}

// Zip is an artifact that holds one file.
func Zip(name, path, text string) Artifact {
	return Artifact{Name: name, Files: map[string]string{path: text}}
}

// An upload is an Artifact that has been stored, with its content in Raw.
type upload struct {
	Artifact
	id      int64
	created time.Time
}

func (j *job) upload(artifact Artifact) {
	run := j.attempt.run
	if artifact.Files != nil {
		artifact.Raw = zipped(artifact.Files)
	}
	stored := &upload{artifact, run.repo.s.newID(), j.started.Add(j.finished.Sub(j.started) / 2).Truncate(time.Second)}
	run.uploads, run.repo.uploads[stored.id] = append(run.uploads, stored), stored
	if j.Log != "" && !artifact.Unlogged {
		j.Log += fmt.Sprintf("Artifact %s has been successfully uploaded! Final size is %d bytes. Artifact ID is %d\n", artifact.Name, len(artifact.Raw), stored.id)
	}
}

func zipped(files map[string]string) string {
	var data strings.Builder // to which writing cannot fail
	archive := zip.NewWriter(&data)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := archive.Create(name)
		_, _ = io.WriteString(entry, files[name])
	}
	_ = archive.Close()
	return data.String()
}

// listArtifacts lists those of all attempts, as GitHub does.
func (x *exchange) listArtifacts() reply {
	return x.withAttempt(func(a *attempt) reply {
		return ok(object{"total_count": len(a.run.uploads), "artifacts": page(x, reversed(a.run.uploads), func(u *upload) object {
			api := fmt.Sprint(x.repo.api(), "/actions/artifacts/", u.id)
			return object{
				"id": u.id, "node_id": "F", "name": u.Name, "size_in_bytes": len(u.Raw), "expired": u.Expired,
				"url": api, "archive_download_url": api + "/zip", "expires_at": u.created.AddDate(0, 0, 90),
			}.times("created_at updated_at", u.created)
		})})
	})
}

func (x *exchange) getArtifact() reply {
	stored := x.repo.uploads[x.number("artifact_id")]
	switch {
	case stored == nil || x.req.PathValue("archive_format") != "zip":
		return notFound
	case stored.Expired:
		return refuse(http.StatusGone, "Artifact has expired")
	}
	return x.redirect(stored.Raw)
}

// A download is what a signed address gives, once.
type download struct {
	content string
	expires time.Time
}

// SignedMark is part of every signed address, so a test can see that none was logged.
const SignedMark = "signed-secret-"

func (x *exchange) redirect(content string) reply {
	signature := SignedMark + rand.Text()
	x.downloads[signature] = download{content, time.Now().Add(signedLife)}
	x.header.Set("Location", x.storage.URL+"/blob?sig="+signature)
	return reply{status: http.StatusFound}
}

func (s *Server) serveDownload(w http.ResponseWriter, req *http.Request) {
	if req.Header.Get("Authorization") != "" {
		s.t.Errorf("fake GitHub: credentials were sent along a redirect")
		reply{http.StatusBadRequest, "InvalidAuthenticationInfo"}.write(w)
		return
	}
	s.misbehave(w, req, Call{Method: req.Method, Route: storageRoute, Path: req.URL.Path}, func(w http.ResponseWriter) {
		signature := req.URL.Query().Get("sig")
		s.mu.Lock()
		stored := s.downloads[signature]
		delete(s.downloads, signature)
		s.mu.Unlock()
		if time.Now().After(stored.expires) {
			reply{http.StatusForbidden, "AuthenticationFailed"}.write(w)
			return
		}
		ok(stored.content).write(w)
	})
}
