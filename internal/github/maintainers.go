package github

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	gogithub "github.com/google/go-github/v50/github"
	"go.yaml.in/yaml/v4"

	"github.com/citriage/ci-triage/internal/run"
)

const maxOwnersBytes = 1 << 20

// ErrPermissionHidden says that GitHub will not tell us a user's permission. It
// tells a user's token only if that may push.
var ErrPermissionHidden = errors.New("the token may not read permissions")

// IsMaintainer reports whether user has write or triage permission, or is an
// approver or reviewer in the root OWNERS file at baseRef. An OWNERS or
// OWNERS_ALIASES file that cannot be read is logged, and makes nobody a maintainer.
// If OWNERS does not settle it, it can fail with [ErrPermissionHidden].
func (r *Repo) IsMaintainer(ctx context.Context, user, baseRef string) (bool, error) {
	ok, unchecked := r.mayTriage(ctx, user)
	if ok || unchecked != nil && !errors.Is(unchecked, ErrPermissionHidden) {
		return ok, unchecked
	}
	owners, err := r.owners(ctx, baseRef)
	if errors.Is(err, run.ErrUnavailable) {
		return false, err
	}
	if err != nil {
		r.client.opts.Log.WithError(err).WithField("repo", r.name).Warn("Ignoring OWNERS")
	}
	if slices.Contains(owners, normalLogin(user)) {
		return true, nil
	}
	return false, unchecked
}

func (r *Repo) mayTriage(ctx context.Context, user string) (bool, error) {
	var level struct {
		gogithub.RepositoryPermissionLevel
		Role string `json:"role_name"`
	}
	_, err := r.do(ctx, get("/collaborators/{login}/permission", user), &level)
	switch {
	case errors.Is(err, ErrNotFound): // no such user
		return false, nil
	case errors.Is(err, ErrRefused):
		return false, fmt.Errorf("%w: %w", ErrPermissionHidden, err)
	}
	// Maintain shows as write, and triage as read. A custom role shows only in the user's permissions.
	permission := level.GetPermission()
	return permission == "admin" || permission == "write" || level.Role == "triage" ||
		level.GetUser().GetPermissions()["triage"], err
}

// owners returns the logins of the root OWNERS file, with aliases expanded.
func (r *Repo) owners(ctx context.Context, ref string) ([]string, error) {
	var file struct {
		Roles   ownerRoles            `yaml:",inline"`
		Filters map[string]ownerRoles `yaml:"filters"`
	}
	if err := r.readYAML(ctx, "OWNERS", ref, &file); err != nil {
		return nil, err
	}
	names := file.Roles.all()
	for _, roles := range file.Filters {
		names = append(names, roles.all()...)
	}
	if len(names) == 0 {
		return nil, nil
	}
	// The aliases are needed even if the user is listed: anyone can register
	// the name of an alias as a login.
	var aliasFile struct {
		Aliases map[string]logins `yaml:"aliases"`
	}
	if err := r.readYAML(ctx, "OWNERS_ALIASES", ref, &aliasFile); err != nil {
		return nil, err
	}
	aliases := map[string]logins{}
	for name, members := range aliasFile.Aliases {
		aliases[normalLogin(name)] = members
	}
	var owners []string
	for _, name := range names {
		members, isAlias := aliases[name]
		if !isAlias {
			members = logins{name}
		}
		owners = append(owners, members...)
	}
	return owners, nil
}

// readYAML decodes a file, if there is one.
func (r *Repo) readYAML(ctx context.Context, path, ref string, out any) error {
	text, err := r.File(ctx, path, ref, maxOwnersBytes)
	if errors.Is(err, ErrNotFound) {
		return nil
	}
	if err != nil {
		return err
	}
	if err := yaml.Unmarshal(text, out); err != nil {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	return nil
}

type ownerRoles struct {
	Approvers         logins `yaml:"approvers"`
	Reviewers         logins `yaml:"reviewers"`
	RequiredReviewers logins `yaml:"required_reviewers"`
}

func (o ownerRoles) all() logins { return slices.Concat(o.Approvers, o.Reviewers, o.RequiredReviewers) }

// logins are in normal form. As in Prow, they may be written as a list or as a set.
type logins []string

func (l *logins) UnmarshalYAML(node *yaml.Node) error {
	var names []string
	if node.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(node.Content, 2) {
			names = append(names, pair[0].Value)
		}
	} else if err := node.Decode(&names); err != nil {
		return err
	}
	for _, name := range names {
		*l = append(*l, normalLogin(name))
	}
	return nil
}

func normalLogin(name string) string { return strings.ToLower(strings.TrimPrefix(name, "@")) }
