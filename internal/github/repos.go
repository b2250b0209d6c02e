package github

import (
	"context"
	"errors"
	"fmt"

	gogithub "github.com/google/go-github/v50/github"
)

// InstalledRepos returns the repositories, as "owner/name", of all of an App's
// installations, but for archived ones. With a token there are none. If some
// installations fail, it returns those of the others along with the error.
func (c *Client) InstalledRepos(ctx context.Context) ([]string, error) {
	if c.app == nil {
		return nil, nil
	}
	var installations []*gogithub.Installation
	errs := eachPage(ctx, c.self, get("/app/installations"), func(page []*gogithub.Installation) bool {
		installations = append(installations, page...)
		return true
	})
	var all []string
	for _, installation := range installations {
		id := installation.GetID()
		if !installation.GetSuspendedAt().IsZero() {
			continue
		}
		err := eachPage(ctx, c.app.installation(id), get("/installation/repositories"), func(page gogithub.ListRepositories) bool {
			for _, name := range liveNames(page.Repositories) {
				c.app.remember(name, id)
				all = append(all, name)
			}
			return true
		})
		if err != nil {
			errs = errors.Join(errs, fmt.Errorf("installation %d: %w", id, err))
		}
	}
	return all, errs
}

// OrgRepos returns the repositories of an organisation that a token can see,
// but for archived ones. An App has [Client.InstalledRepos] instead.
func (c *Client) OrgRepos(ctx context.Context, org string) ([]string, error) {
	var all []string
	err := eachPage(ctx, c.self, get("/orgs/{org}/repos", org), func(page []*gogithub.Repository) bool {
		all = append(all, liveNames(page)...)
		return true
	})
	return all, err
}

func liveNames(repos []*gogithub.Repository) []string {
	var names []string
	for _, repo := range repos {
		if !repo.GetArchived() && !repo.GetDisabled() {
			names = append(names, repo.GetFullName())
		}
	}
	return names
}
