package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/keyshift/keyshift/internal/model/code"
	"github.com/keyshift/keyshift/internal/model/value"
)

// This file is the strict mode. It hides text by what the text is for, and does
// not wait to recognize a secret in it.

var (
	// Programs are given what stands under these names, so any word of it may be a secret.
	programInputEndings = []string{
		"user data", "userdata", "custom data", "script", "command", "commands", "cmd", "args", "arguments", "entrypoint", "content",
		"body", "env", "envs", "env vars", "environment", "variable", "variables", "app settings", "data", "set", "parameters",
	}
	// One line under one of these names is read by people, and tells objects apart.
	captionEndings = []string{"name", "id", "label", "title", "path", "location", "region", "schedule", "schedule expression"}
	captionMaps    = []string{"tags", "tags_all", "labels", "effective_labels", "terraform_labels", "freeform_tags"}

	timestamp = regexp.MustCompile(`^\d{4}-\d\d-\d\d [\d:.]+( [+-]\d+)?( [A-Z]+)?$`)
)

// purpose is what a value is for, going by the names above it.
type purpose uint8

const (
	anyPurpose purpose = iota
	caption
	programInput
)

// withoutFreeText hides each string that is a script, a document, a sentence or the input of a program.
func (r *redactor) withoutFreeText(v *value.Value, use purpose) *value.Value {
	if v.Kind() == value.String && r.isFreeText(v.Text(), use) {
		return value.NewString(r.placeholder(v.Text()))
	}
	return v.Map(func(i int, item *value.Value) *value.Value {
		if v.Kind() == value.List || item.IsEmpty() {
			return r.withoutFreeText(item, use)
		}
		return r.withoutFreeText(item, r.purposeOfMember(v, i, use))
	})
}

func (r *redactor) purposeOfMember(v *value.Value, i int, outer purpose) purpose {
	key, item := v.Keys()[i], v.Items()[i]
	switch {
	case outer == programInput && slices.Contains([]string{"name", "Name", "key", "type"}, key) && hasPairValue(v):
		return caption
	case outer != anyPurpose:
		return outer
	case slices.Contains(captionMaps, key):
		return caption
	case nameBeside(v, key) != "" && len(v.Keys()) <= 3 && !v.Has("id"): // a header or a setting
		return programInput
	}
	return r.purposeOf(key, item.IsScalar())
}

func hasPairValue(v *value.Value) bool {
	return slices.ContainsFunc(v.Keys(), func(key string) bool { return nameBeside(v, key) != "" })
}

func (r *redactor) purposeOf(name string, isScalar bool) purpose {
	use, ok := r.purposes[name]
	if !ok {
		switch phrase := phraseOf(name); {
		case phrase.endsIn(programInputEndings):
			use = programInput
		case phrase.endsIn(captionEndings):
			use = caption
		}
		r.purposes[name] = use
	}
	// A single word under "environment" or "record_set" names one.
	namesOne := isScalar && r.class(name) == labelName || strings.EqualFold(name, "env") && isScalar || strings.HasSuffix(name, "_set")
	if use == programInput && namesOne || use == caption && !isScalar {
		return anyPurpose
	}
	return use
}

func (r *redactor) isFreeText(text string, use purpose) bool {
	const longestCaption = 256
	switch {
	case strings.TrimSpace(text) == "" || value.NewString(text).IsHidden() || isCommon(text):
		return false
	case use == programInput:
		return !isAddress(text) && !region.MatchString(text)
	case use == caption && len(text) <= longestCaption && !strings.ContainsAny(text, "\n{"):
		return false
	case strings.ContainsAny(text, " \t\n={<\"'"):
		return !timestamp.MatchString(text) && !isPolicy(text)
	default:
		return isRandomWord(text) || r.isEncodedText(text)
	}
}

// learnKey learns an instance key or a map key that looks like a password.
func (r *redactor) learnKey(key string) {
	if r.strict && isRandomWord(key) && !strings.ContainsAny(key, `["`) && !value.HasPlaceholder(key) {
		r.known.add(key)
	}
}

// hideCheckMessages hides what failed checks say, which may quote any value.
func (r *redactor) hideCheckMessages() {
	for _, check := range r.snap.Checks {
		for i, problem := range check.Problems {
			check.Problems[i] = r.withoutFreeText(value.NewString(problem), anyPurpose).Text()
		}
	}
}

// isPolicy reports whether text is an access policy, which the summary of a plan needs to tell who gains what.
func isPolicy(text string) bool {
	if !strings.Contains(text, `"Statement"`) && !strings.Contains(text, `"bindings"`) {
		return false
	}
	policy := value.ParseEmbedded(text)
	return policy.Has("Statement") || policy.Has("bindings")
}

func (r *redactor) isEncodedText(text string) bool {
	const shortest = 24 // Shorter words spell text by chance.
	defer r.effort.leave()
	r.effort.enter(text)
	for run := range r.encodedRuns(text) {
		if run.end-run.start >= shortest {
			return true
		}
	}
	return false
}

// findFreeText follows the free text of an argument. It is hidden unless the plan shows it.
func (c *secretCode) findFreeText(d code.Definition) {
	if d.Block.Type == "terraform" || d.Block.Type == "module" && d.Name == "version" {
		return
	}
	follow := func(e hclsyntax.Expression) { c.follow(d, e, flow{certainty: ingredient}, nil) }
	feedsProgram := func(name string, e hclsyntax.Expression) bool {
		return c.purposeOf(name, constantScalar(e) != nil) == programInput
	}
	names := strings.Split(d.Name, ".")
	isNested := slices.ContainsFunc(names[:len(names)-1], func(block string) bool { return c.purposeOf(block, false) == programInput })
	if isNested || feedsProgram(names[len(names)-1], d.Expr) && d.Block.Type != "locals" {
		follow(d.Expr)
	}
	isFree := func(part hclsyntax.Expression) bool { return c.isFreeText(constantScalar(part).Text(), anyPurpose) }
	_ = hclsyntax.VisitAll(d.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		switch e := node.(type) {
		case *hclsyntax.TemplateExpr:
			if slices.ContainsFunc(e.Parts, isFree) {
				follow(e)
			}
		case *hclsyntax.FunctionCallExpr:
			if slices.Contains(makesText, e.Name) {
				follow(e)
			}
		case *hclsyntax.ObjectConsExpr:
			for _, item := range e.Items {
				if key := code.Text(item.KeyExpr); feedsProgram(key, item.ValueExpr) || strings.EqualFold(key, "value") {
					follow(item.ValueExpr)
				}
			}
		}
		return nil
	})
}

// makesText names the functions whose result is free text.
var makesText = []string{"jsonencode", "yamlencode", "templatefile", "templatestring", "base64encode", "base64gzip"}
