package main

import (
	"cmp"
	"net/url"
	"path"
	"strings"
)

// pipeline reads where an upload comes from out of a CI system's variables.
func pipeline(env func(string) string) url.Values {
	var title, project, branch, commit, review string
	switch {
	case env("GITHUB_ACTIONS") != "":
		project, branch, commit = env("GITHUB_REPOSITORY"), cmp.Or(env("GITHUB_HEAD_REF"), env("GITHUB_REF_NAME")), env("GITHUB_SHA")
		if rest, ok := strings.CutPrefix(env("GITHUB_REF"), "refs/pull/"); ok {
			number, _, _ := strings.Cut(rest, "/")
			title, review = "Pull request "+number, cmp.Or(env("GITHUB_SERVER_URL"), "https://github.com")+"/"+project+"/pull/"+number
		}
	case env("GITLAB_CI") != "":
		title, project = cmp.Or(env("CI_MERGE_REQUEST_TITLE"), env("CI_COMMIT_TITLE")), env("CI_PROJECT_PATH")
		branch, commit = cmp.Or(env("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), env("CI_COMMIT_REF_NAME")), env("CI_COMMIT_SHA")
		if number, home := env("CI_MERGE_REQUEST_IID"), cmp.Or(env("CI_MERGE_REQUEST_PROJECT_URL"), env("CI_PROJECT_URL")); number != "" && home != "" {
			review = home + "/-/merge_requests/" + number
		}
	case env("ATLANTIS_TERRAFORM_VERSION") != "":
		// Atlantis plans each folder and workspace apart, and "the previous one" must be of the same.
		part := cmp.Or(env("PROJECT_NAME"), env("REPO_REL_DIR"))
		if env("PROJECT_NAME") == "" && env("WORKSPACE") != "default" {
			part = path.Join(part, env("WORKSPACE"))
		}
		title, project = "Pull request "+env("PULL_NUM"), path.Join(env("BASE_REPO_OWNER"), env("BASE_REPO_NAME"), part)
		branch, commit, review = env("HEAD_BRANCH_NAME"), env("HEAD_COMMIT"), env("PULL_URL")
	}
	return url.Values{"title": {title}, "project": {project}, "branch": {branch}, "commit": {commit}, "review_url": {review}}
}
