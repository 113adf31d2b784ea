package folder

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
)

// Rules says which files of a folder are worth reading. A browser applies them too, so that the rest,
// such as keys and .env files, never leaves the user's machine. So each is a regular expression that
// JavaScript and Go read alike. Case does not matter.
type Rules struct {
	Never    string `json:"never"`     // paths that are not read, whatever the others say
	Paths    string `json:"paths"`     // paths that are read
	Heads    string `json:"heads"`     // how a file under any other path starts, if it is read
	HeadSize int    `json:"head_size"` // in bytes
}

const (
	skippedFolders = `(^|/)(\.git|\.terraform|node_modules)(/|$)`
	sourceNames    = `\.(tf|tofu|tfvars)(\.json)?$`
	backupNames    = `(\.(bak|backup|old|orig)|~)$|(^|/)\._[^/]*$` // macOS keeps the attributes of x in ._x

	documentNames = `\.(json|tfstate)(\.gz)?$`
	// These are what people give to `-out`, or to the plan's text: tfplan, prod.tfplan, plan.out, prod-plan.txt.
	outputNames = `(^|[/._-])(tfplan|(tf)?plan\.(out|bin|binary|cache|txt))$|\.plan$`

	// A saved plan is a ZIP whose first entry is named tfplan. As text, the 26 bytes before the name may be fewer characters.
	savedPlanHead = `^PK\x03\x04[\s\S]{0,26}tfplan`
	// Terraform writes this member first. The \W is for white space and a byte order mark.
	shownHead = `^\W*\{\s*"format_version"`
)

// Candidates is the rules by which IsCandidate goes.
var Candidates = Rules{
	Never:    skippedFolders + "|" + sourceNames + "|" + backupNames,
	Paths:    documentNames + "|" + outputNames,
	Heads:    savedPlanHead + "|" + shownHead,
	HeadSize: 64,
}

var (
	skipped        = caseless(skippedFolders)
	neverRead      = caseless(Candidates.Never)
	candidatePaths = caseless(Candidates.Paths)
	candidateHeads = caseless(Candidates.Heads)

	namedAsDocument = caseless(documentNames)
	namedAsJSON     = caseless(`\.json(\.gz)?$`)
	// A name such as backup-plan.json or plan.txt is not enough: it may be about anything.
	namedAsPlan  = caseless(`((^|[/.])plan\.(json|out)|tfplan(\.(json|out|bin|binary))?)(\.gz)?$`)
	namedAsState = caseless(`(^|[/._-])(tf)?state(\.json)?(\.gz)?$`)
	// These are an editor's folders, and files such as .eslintrc.json.
	namedAsSettings = caseless(`(^|/)\.((vscode|idea|devcontainer)/|[^/]+$)`)
	planAffix       = regexp.MustCompile(`^(tf)?plan[_-]|[_-](tf)?plan$`)
)

func caseless(pattern string) *regexp.Regexp { return regexp.MustCompile("(?i)" + pattern) }

// IsSkipped reports whether nothing in a folder is read, so that it need not be entered.
func IsSkipped(dir string) bool { return skipped.MatchString(dir) }

// IsCandidate reports whether a file is worth reading. Its first bytes are asked for only where its path does not tell.
func IsCandidate(name string, head func() []byte) bool {
	return !neverRead.MatchString(name) && (candidatePaths.MatchString(name) || candidateHeads.Match(head()))
}

// IsNamedAsDocument reports whether a file's name is that of JSON or of a state.
func IsNamedAsDocument(name string) bool { return namedAsDocument.MatchString(name) }

// mayShow reports whether a plan's JSON lies and is named as that of another file would be: prod.json for prod.tfplan.
// A name that tells nothing, such as tfplan.out, goes with any plan in its folder.
func mayShow(plan, other string) bool {
	own := tellingParts(plan)
	return path.Dir(plan) == path.Dir(other) && group.All(tellingParts(other), func(part string) bool { return slices.Contains(own, part) })
}

var commonParts = []string{
	"", "plan", "tfplan", "planfile", "tf", "terraform", "tofu", "terragrunt",
	"out", "output", "bin", "binary", "cache", "saved", "file", "zip", "txt", "json", "gz",
}

// tellingParts returns the parts of a file's name that tell its plan from others: "prod" for tfplan-prod.out.
func tellingParts(name string) []string {
	parts := strings.Split(strings.ToLower(path.Base(name)), ".")
	parts = group.Map(parts, func(part string) string { return planAffix.ReplaceAllString(part, "") })
	return group.Where(parts, func(part string) bool { return !slices.Contains(commonParts, part) })
}
