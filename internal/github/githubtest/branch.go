package githubtest

// Required names the checks that every branch requires, in each of GitHub's two ways.
type Required struct{ Ruleset, Classic []string }

// Require sets the required checks.
func (r *Repo) Require(required Required) {
	defer r.lock()()
	r.required = required
}

func (x *exchange) listBranchRules() reply {
	return ok(page(x, x.repo.required.Ruleset, func(name string) object {
		return object{
			"type": "required_status_checks", "ruleset_id": 1, "ruleset_source_type": "Repository", "ruleset_source": x.repo.Name,
			"parameters": object{"strict_required_status_checks_policy": false, "required_status_checks": []object{{"context": name}}},
		}
	}))
}

func (x *exchange) getBranch() reply {
	name, classic, self := x.req.PathValue("branch"), x.repo.required.Classic, x.repo.api()+"/branches"
	commit := object{"sha": hash(name), "node_id": "C", "parents": []object{}, "commit": object{
		"url": self, "message": "", "comment_count": 0, "tree": object{"sha": hash(name), "url": self},
	}.fill(nil, "author committer")}.fill(self, "url html_url comments_url").fill(nil, "author committer")
	return ok(object{
		"name": name, "commit": commit, "_links": object{}.fill(self, "html self"), "protection_url": self, "protected": len(classic) > 0,
		"protection": object{"enabled": len(classic) > 0, "required_status_checks": object{
			"contexts": append([]string{}, classic...),
			"checks":   renderAll(classic, func(name string) object { return object{"context": name, "app_id": nil} }),
		}},
	})
}
