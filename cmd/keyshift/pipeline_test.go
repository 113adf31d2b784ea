package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/server"
	"github.com/keyshift/keyshift/store"
)

const (
	onGitHub = "GITHUB_ACTIONS=true GITHUB_REPOSITORY=acme/infra GITHUB_SHA=abc123 GITHUB_SERVER_URL=https://github.example " +
		"GITHUB_REF=refs/pull/7/merge GITHUB_REF_NAME=7/merge GITHUB_HEAD_REF=grow"
	onGitLab = "GITLAB_CI=true CI_PROJECT_PATH=acme/infra CI_PROJECT_ID=42 CI_COMMIT_SHA=abc123 CI_PROJECT_URL=https://gitlab.example/acme/infra " +
		"CI_MERGE_REQUEST_IID=7 CI_MERGE_REQUEST_PROJECT_ID=42 CI_MERGE_REQUEST_PROJECT_URL= CI_MERGE_REQUEST_TITLE=Grow CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=grow"
	onAtlantis = "ATLANTIS_TERRAFORM_VERSION=1.15.5 BASE_REPO_OWNER=acme BASE_REPO_NAME=infra PROJECT_NAME= REPO_REL_DIR=storage WORKSPACE=default " +
		"HEAD_BRANCH_NAME=grow HEAD_COMMIT=abc123 PULL_NUM=7 PULL_URL=https://github.example/acme/infra/pull/7"
)

func setVariables(t *testing.T, variables string) {
	for variable := range strings.FieldsSeq(variables) {
		name, text, _ := strings.Cut(variable, "=")
		t.Setenv(name, text)
	}
}

func TestAtlantisFindsTheAPIFromTheRequestsAddress(t *testing.T) {
	for page, want := range map[string]string{
		"https://github.com/acme/infra/pull/7":                  "https://api.github.com",
		"https://acme.ghe.com/acme/infra/pull/7":                "https://api.acme.ghe.com",
		"https://git.example:8443/acme/infra/pull/7":            "https://git.example:8443/api/v3",
		"https://gitlab.com/acme/infra/-/merge_requests/7":      "https://gitlab.com/api/v4",
		"https://git.example/lab/acme/infra/-/merge_requests/7": "https://git.example/lab/api/v4",
		"https://bitbucket.org/acme/infra/pull-requests/7":      "",
	} {
		variables := map[string]string{"PULL_URL": page, "BASE_REPO_OWNER": "acme", "BASE_REPO_NAME": "infra"}
		assert.Equal(t, want, atlantis(func(name string) string { return variables[name] }).review.API, page)
	}
}

func TestPipelinesSayWhereAnUploadComesFrom(t *testing.T) {
	const pull = "https://github.example/acme/infra/pull/7"
	for name, c := range map[string]struct{ variables, title, project, branch, review string }{
		"GitHub": {onGitHub, "Pull request 7", "acme/infra", "grow", pull},
		"GitHub, a push": {
			onGitHub + " GITHUB_REF=refs/heads/main GITHUB_REF_NAME=main GITHUB_HEAD_REF=",
			"list-removal/append.plan.json", "acme/infra", "main", "",
		},
		"GitLab":             {onGitLab, "Grow", "acme/infra", "grow", "https://gitlab.example/acme/infra/-/merge_requests/7"},
		"Atlantis":           {onAtlantis, "Pull request 7", "acme/infra/storage", "grow", pull},
		"Atlantis workspace": {onAtlantis + " REPO_REL_DIR=. WORKSPACE=eu", "Pull request 7", "acme/infra/eu", "grow", pull},
		"our own win":        {onGitHub + " KEYSHIFT_PROJECT=mine KEYSHIFT_TITLE=Mine", "Mine", "mine", "grow", pull},
	} {
		t.Run(name, func(t *testing.T) {
			r := newReceiver(t, server.Options{})
			setVariables(t, c.variables)
			got := r.upload(harmlessPlan)
			require.Equal(t, 0, got.code, got.err)
			assert.Equal(t, c.title, r.stored()[0].Title)
			assert.Equal(t, store.Origin{Project: c.project, Branch: c.branch, Commit: "abc123", ReviewURL: c.review}, r.stored()[0].Origin)
		})
	}
}
