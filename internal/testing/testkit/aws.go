package testkit

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const offlineAWS = `terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

provider "aws" {
  region                      = "us-west-2"
  access_key                  = "test"
  secret_key                  = "test"
  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  max_retries                 = 1
}
`

// AWSWorkspace returns an empty Terraform workspace that is set up for the AWS provider.
// No cloud stands behind it, so plan with Plan("-refresh=false").
//
// KEYSHIFT_TEST_PLUGINS must name a folder with the provider. Without it the test is skipped, or fails in CI.
func AWSWorkspace(t testing.TB) *Workspace {
	t.Helper()
	w := NewWorkspace(t, "terraform")
	// An override spares Terraform from hashing the provider, which is over a gigabyte, before every command.
	w.Write(cliConfig, fmt.Sprintf("provider_installation {\n dev_overrides {\n \"hashicorp/aws\" = %q\n }\n}\n", providerFolder(t)))
	// The developer's own profile and endpoints must not reach the provider. Nothing listens on port 1.
	w.Env = slices.DeleteFunc(w.Env, func(entry string) bool { return strings.HasPrefix(entry, "AWS_") })
	w.Env = append(w.Env, "AWS_ENDPOINT_URL=http://127.0.0.1:1", "AWS_EC2_METADATA_DISABLED=true",
		"AWS_CONFIG_FILE="+os.DevNull, "AWS_SHARED_CREDENTIALS_FILE="+os.DevNull)
	w.Write("provider.tf", offlineAWS)
	return w
}

// CaseWorkspace returns a Terraform workspace that holds a
// recorded case: its state, its before/ folder, and over that each step folder.
// For a case that uses AWS it is an AWSWorkspace.
func CaseWorkspace(t testing.TB, name string, steps ...string) *Workspace {
	t.Helper()
	state := string(File(t, name+"/before.tfstate"))
	w := NewWorkspace(t, "terraform")
	if strings.Contains(state, "hashicorp/aws") {
		w = AWSWorkspace(t)
	}
	for _, step := range append([]string{"before"}, steps...) {
		w.Lay(Path(name + "/" + step))
	}
	w.Write("terraform.tfstate", state)
	w.Run("get")
	return w
}

// Lay copies a folder over the workspace. A file of the same name is replaced.
func (w *Workspace) Lay(folder string) {
	w.t.Helper()
	for name, content := range ReadFolder(w.t, folder) {
		w.Write(name, content)
	}
}

func providerFolder(t testing.TB) string {
	t.Helper()
	folder := os.Getenv("KEYSHIFT_TEST_PLUGINS")
	if folder == "" && os.Getenv("CI") != "" {
		t.Fatal("KEYSHIFT_TEST_PLUGINS is not set, and CI must have the AWS provider")
	} else if folder == "" {
		t.Skip("KEYSHIFT_TEST_PLUGINS does not name a folder with the AWS provider")
	}
	found := glob(t, filepath.Join(folder, "registry.terraform.io", "hashicorp", "aws", "*", "*"))
	require.NotEmpty(t, found, "there is no AWS provider in %s", folder)
	return found[0]
}
