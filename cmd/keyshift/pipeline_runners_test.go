package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/keyshift/keyshift/internal/testing/testkit"
)

const ownAction = "your-org/keyshift@main"

// job runs a recipe's steps as its CI system would, and returns the exit code of the last that failed.
type job struct {
	*testkit.Workspace
	t         *testing.T
	forge     *mockForge
	release   release
	settings  map[string]string // what the doc tells the team to set
	commit    string
	actionRef string
	isRemote  bool // Atlantis plans in a remote backend
	log       strings.Builder
}

// shell runs a step, and returns its exit code.
func (j *job) shell(shell, script string, env ...string) int {
	cmd := exec.CommandContext(j.t.Context(), shell, "-ec", script)
	cmd.Dir, cmd.Env, cmd.Stderr = j.Dir, slices.Concat(j.Env, env), io.MultiWriter(j.t.Output(), &j.log)
	_ = cmd.Run()
	return cmd.ProcessState.ExitCode()
}

func (j *job) variables() (env []string) {
	for name, value := range j.settings {
		env = append(env, name+"="+value)
	}
	return env
}

// checkOut leaves no plan of an earlier job.
func (j *job) checkOut() { require.NoError(j.t, os.RemoveAll(filepath.Join(j.Dir, "tfplan"))) }

type gitHubStep struct {
	Run, Uses, If string
	Env, With     map[string]string
}

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

func evaluate(text string, values map[string]string) string {
	return expression.ReplaceAllStringFunc(text, func(found string) string { return values[expression.FindStringSubmatch(found)[1]] })
}

func (j *job) onGitHub() (code int) {
	j.checkOut()
	var workflow struct {
		Jobs map[string]struct{ Steps []gitHubStep }
	}
	require.NoError(j.t, yaml.Unmarshal([]byte(recipe(j.t, workflowFile)), &workflow))
	for _, step := range workflow.Jobs["plan"].Steps {
		stepCode := 0
		switch {
		case code != 0 && step.If != "${{ !cancelled() }}":
		case step.Uses == ownAction:
			stepCode = j.action(step.With)
		case step.Run != "":
			stepCode = j.shell("bash", step.Run)
		}
		if stepCode != 0 {
			code = stepCode
		}
	}
	return code
}

// action runs the steps of action.yml.
func (j *job) action(with map[string]string) int {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []gitHubStep }
	}
	content, err := os.ReadFile(filepath.Join(testkit.Root(), "action.yml"))
	require.NoError(j.t, err)
	require.NoError(j.t, yaml.Unmarshal(content, &action))
	values := map[string]string{"github.token": forgeToken, "github.action_ref": j.actionRef}
	for name, value := range j.settings {
		values["vars."+name], values["secrets."+name] = value, value
	}
	for name, input := range action.Inputs {
		if given, ok := with[name]; ok {
			input.Default = given
		}
		values["inputs."+name] = evaluate(input.Default, values)
	}
	temp := j.t.TempDir()
	pathFile, eventFile := filepath.Join(temp, "path"), filepath.Join(temp, "event.json")
	require.NoError(j.t, os.WriteFile(eventFile, []byte(`{"pull_request": {"number": 7, "head": {"sha": "`+j.commit+`"}}}`), 0o600))
	for _, step := range action.Runs.Steps {
		added, _ := os.ReadFile(pathFile)
		env := append(strings.Fields(j.forge.onGitHub()), "GITHUB_TOKEN=", "GITHUB_ACTION_PATH="+testkit.Root(), "GITHUB_EVENT_PATH="+eventFile,
			"RUNNER_OS=Linux", "RUNNER_ARCH=X64", "RUNNER_TEMP="+temp, "GITHUB_PATH="+pathFile,
			"PATH="+strings.ReplaceAll(string(added), "\n", ":")+os.Getenv("PATH"))
		for name, value := range step.Env {
			env = append(env, name+"="+evaluate(value, values))
		}
		if code := j.shell("bash", step.Run, append(env, "RELEASES="+j.release.url)...); code != 0 {
			return code
		}
	}
	return 0
}

func (j *job) onGitLab() int {
	j.checkOut()
	var jobs map[string]struct{ Script []string }
	require.NoError(j.t, yaml.Unmarshal([]byte(recipe(j.t, ".gitlab-ci.yml")), &jobs))
	env := slices.Concat(strings.Fields(j.forge.onGitLab()), j.variables(), []string{
		"CI_COMMIT_SHA=" + j.commit, "TMPDIR=" + j.t.TempDir(),
		"KEYSHIFT_ARCHIVE=" + j.release.url + "/v1.2.3/" + archiveName, "KEYSHIFT_SHA256=" + j.release.sha256,
	})
	return j.shell("sh", strings.Join(jobs["plan"].Script, "\n"), env...)
}

// onAtlantis leaves the files of earlier plans, as Atlantis may.
func (j *job) onAtlantis() int {
	var config struct {
		Workflows map[string]struct{ Plan struct{ Steps []any } }
	}
	require.NoError(j.t, yaml.Unmarshal([]byte(recipe(j.t, "repos.yaml")), &config))
	builtIn := map[any]string{
		"init": "terraform init", "plan": `terraform plan -out="$PLANFILE"`, "show": `terraform show -json "$PLANFILE" >"$SHOWFILE"`,
	}
	if j.isRemote {
		builtIn["show"] = "true"
	}
	env := slices.Concat(strings.Fields(j.forge.onAtlantis()), j.variables(), []string{
		"HEAD_COMMIT=" + j.commit, "PLANFILE=" + filepath.Join(j.Dir, "default.tfplan"), "SHOWFILE=" + filepath.Join(j.Dir, "default.json"),
		"ATLANTIS_GH_TOKEN=" + forgeToken, "PATH=" + j.release.folder + ":" + os.Getenv("PATH"),
	})
	for _, step := range config.Workflows["keyshift"].Plan.Steps {
		var script string
		if custom, ok := step.(map[string]any); ok {
			script = custom["run"].(string)
		} else {
			script = builtIn[step]
		}
		if code := j.shell("sh", script, env...); code != 0 {
			return code
		}
	}
	return 0
}
