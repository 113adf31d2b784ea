package main

import (
	"cmp"
	"encoding/json"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/keyshift/keyshift/internal/forge"
)

// pipeline is what a CI system's variables say of the job.
type pipeline struct {
	system                                    string // empty outside a pipeline
	title, project, branch, commit, reviewURL string
	logURL                                    string

	// review has no Number if the job belongs to none, and no Kind if its forge is not one that we know.
	review      forge.Review
	tokenAdvice string // how to give the job a token for its forge
	commentName string // empty if the system has no name for each plan
}

// environment is os.Getenv.
type environment func(name string) string

// pipelineOf reads the variables. FORGE_TOKEN and FORGE_USER win over the system's own.
func pipelineOf(env environment) pipeline {
	var p pipeline
	switch {
	case env("GITHUB_ACTIONS") != "":
		p = gitHubActions(env)
	case env("GITLAB_CI") != "":
		p = gitLabCI(env)
	case env("ATLANTIS_TERRAFORM_VERSION") != "":
		p = atlantis(env)
	}
	p.review.Token = strings.TrimSpace(cmp.Or(env("FORGE_TOKEN"), p.review.Token))
	p.review.User = cmp.Or(env("FORGE_USER"), p.review.User)
	return p
}

// fields returns where an upload comes from, as the server takes it.
func (p pipeline) fields() url.Values {
	return url.Values{"title": {p.title}, "project": {p.project}, "branch": {p.branch}, "commit": {p.commit}, "review_url": {p.reviewURL}}
}

// numberIn returns 0 for what is no number.
func numberIn(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func gitHubActions(env environment) pipeline {
	var event struct {
		PullRequest struct {
			Number int
			Head   struct{ SHA string }
		} `json:"pull_request"`
	}
	if content, err := os.ReadFile(env("GITHUB_EVENT_PATH")); err == nil {
		_ = json.Unmarshal(content, &event) // The variables say nearly as much.
	}
	number := event.PullRequest.Number
	if rest, ok := strings.CutPrefix(env("GITHUB_REF"), "refs/pull/"); ok {
		number = numberIn(path.Dir(rest))
	}
	project := env("GITHUB_REPOSITORY")
	home := cmp.Or(env("GITHUB_SERVER_URL"), "https://github.com") + "/" + project
	p := pipeline{
		system:  "GitHub Actions",
		project: project,
		branch:  cmp.Or(env("GITHUB_HEAD_REF"), env("GITHUB_REF_NAME")),
		// On a pull request, GITHUB_SHA is a trial merge that nobody pushed.
		commit: cmp.Or(event.PullRequest.Head.SHA, env("GITHUB_SHA")),
		review: forge.Review{
			Kind:    forge.GitHub,
			API:     cmp.Or(env("GITHUB_API_URL"), gitHubAPI(home)),
			Project: project,
			Number:  number,
			Token:   cmp.Or(env("GITHUB_TOKEN"), env("GH_TOKEN")),
			User:    "github-actions[bot]",
		},
		tokenAdvice: "give the step `GITHUB_TOKEN: ${{ github.token }}`",
	}
	if number != 0 {
		p.title, p.reviewURL = "Pull request "+strconv.Itoa(number), home+"/pull/"+strconv.Itoa(number)
	}
	if run := env("GITHUB_RUN_ID"); run != "" {
		p.logURL = home + "/actions/runs/" + run
	}
	return p
}

// gitHubAPI returns the root of the REST API that belongs to a page.
func gitHubAPI(page string) string {
	u, err := url.Parse(page)
	if err != nil {
		return ""
	}
	if u.Host == "github.com" || strings.HasSuffix(u.Host, ".ghe.com") {
		return "https://api." + u.Host
	}
	return u.Scheme + "://" + u.Host + "/api/v3"
}

func gitLabCI(env environment) pipeline {
	p := pipeline{
		system:  "GitLab CI",
		title:   cmp.Or(env("CI_MERGE_REQUEST_TITLE"), env("CI_COMMIT_TITLE")),
		project: env("CI_PROJECT_PATH"),
		branch:  cmp.Or(env("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), env("CI_COMMIT_REF_NAME")),
		// In a merged results pipeline, CI_COMMIT_SHA is a trial merge that nobody pushed.
		commit: cmp.Or(env("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"), env("CI_COMMIT_SHA")),
		logURL: env("CI_JOB_URL"),
		review: forge.Review{
			Kind:    forge.GitLab,
			API:     env("CI_API_V4_URL"),
			Project: cmp.Or(env("CI_MERGE_REQUEST_PROJECT_ID"), env("CI_PROJECT_ID")),
			Number:  numberIn(env("CI_MERGE_REQUEST_IID")),
			Token:   env("GITLAB_TOKEN"),
		},
		tokenAdvice: "a job's own token cannot comment, " +
			"so set GITLAB_TOKEN to one with the `api` scope, as a variable that is not protected",
	}
	if home := cmp.Or(env("CI_MERGE_REQUEST_PROJECT_URL"), env("CI_PROJECT_URL")); p.review.Number != 0 && home != "" {
		p.reviewURL = home + "/-/merge_requests/" + strconv.Itoa(p.review.Number)
	}
	return p
}
