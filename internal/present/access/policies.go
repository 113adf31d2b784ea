package access

import (
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/value"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// documents are the attributes in which the AWS provider keeps a policy.
var documents = []string{"policy", "assume_role_policy", "access_policies", "access_policy", "policy_document", "resource_policy"}

// policyRules reads the statements of an object's policies. own names the object itself.
func policyRules(typ, own string, v *value.Value) []rule {
	var all []rule
	if strings.HasPrefix(typ, "aws_") {
		for _, name := range documents {
			if document := v.Get(name); document != nil {
				all = append(all, statements(own+" "+name, document)...)
			}
		}
		for _, inline := range v.Get("inline_policy").Items() {
			all = append(all, statements(own+" inline_policy", inline.Get("policy"))...)
		}
	}
	switch typ {
	case "aws_lambda_permission":
		all = append(all, rule{
			family:    policy,
			subject:   text(v, "function_name"),
			parts:     statementParts(v.Get("action"), nil, v.Get("principal")),
			condition: limit("source", textsAt(v, "source_arn", "source_account", "principal_org_id")),
		})
	case "azurerm_role_definition":
		for _, p := range v.Get("permissions").Items() {
			excepted := limit("except", textsAt(p, "not_actions", "not_data_actions"))
			parts := statementParts(value.NewList(p.Get("actions"), p.Get("data_actions")), nil, nil)
			all = append(all, rule{family: policy, subject: own, parts: parts, condition: excepted, isOpaque: excepted != ""})
		}
	case "google_project_iam_custom_role", "google_organization_iam_custom_role":
		all = append(all, rule{family: policy, subject: own, parts: statementParts(v.Get("permissions"), nil, nil)})
	}
	return all
}

func statementParts(actions, resources, principals *value.Value) []part {
	return []part{newPart("", pattern, actions), newPart("on", pattern, resources), newPart("for", pattern, principals)}
}

func statements(subject string, document *value.Value) []rule {
	all := value.ParseEmbedded(document.Text()).Get("Statement")
	if all.Kind() == value.Object {
		all = value.NewList(all)
	}
	return group.Map(all.Items(), func(s *value.Value) rule {
		r := rule{family: policy, subject: subject, name: s.Get("Sid").Text(), denies: s.Get("Effect").Text() == "Deny"}
		r.parts = statementParts(s.Get("Action"), s.Get("Resource"), s.Get("Principal"))
		var conditions []string
		for _, negated := range []string{"NotAction", "NotResource", "NotPrincipal"} {
			if s.Has(negated) {
				r.isOpaque, conditions = true, append(conditions, negated+" "+strings.Join(textsIn(s.Get(negated)), ", "))
			}
		}
		if condition := s.Get("Condition"); !condition.IsEmpty() {
			conditions = append(conditions, diff.OneLine(condition))
		}
		r.condition = limits(conditions...)
		return r
	})
}

// grantRules reads the roles that an object gives.
func grantRules(typ string, v *value.Value) []rule {
	give := func(subject string, role *value.Value, to *value.Value, condition string) []rule {
		parts := []part{newPart("", roles, role), newPart("for", exact, to)}
		return []rule{{family: grant, subject: subject, parts: parts, condition: condition}}
	}
	among := func(names ...string) *value.Value { return value.NewList(group.Map(names, v.Get)...) }
	switch {
	case strings.HasPrefix(typ, "aws_iam_") && strings.HasSuffix(typ, "policy_attachment"):
		attached := give("", v.Get("policy_arn"), among("role", "user", "group", "roles", "users", "groups"), "")
		attached[0].isOpaque = !onlyAllows(text(v, "policy_arn"))
		return attached
	case typ == "aws_iam_group_membership" || typ == "aws_iam_user_group_membership":
		member := give("", among("group", "groups"), among("user", "users"), "")
		member[0].isOpaque = true // A group's policies may deny.
		return member
	case typ == "azurerm_role_assignment":
		role := v.Get("role_definition_name")
		if role.Text() == "" {
			role = v.Get("role_definition_id")
		}
		return give(text(v, "scope"), role, v.Get("principal_id"), text(v, "condition"))
	case typ == "azurerm_key_vault_access_policy":
		var permissions []*value.Value
		for _, kind := range []string{"certificate", "key", "secret", "storage"} {
			for _, p := range textsAt(v, kind+"_permissions") {
				permissions = append(permissions, value.NewString(kind+" "+p))
			}
		}
		parts := statementParts(value.NewList(permissions...), nil, v.Get("object_id"))
		return []rule{{family: policy, subject: text(v, "key_vault_id"), parts: parts}}
	case !strings.HasPrefix(typ, "google_"):
		return nil
	case strings.HasSuffix(typ, "_iam_member") || strings.HasSuffix(typ, "_iam_binding"):
		return give(googleSubject(v), v.Get("role"), among("member", "members"), text(v, "condition.expression"))
	case strings.HasSuffix(typ, "_iam_policy"):
		return slices.Concat(group.Map(value.ParseEmbedded(text(v, "policy_data")).Get("bindings").Items(), func(b *value.Value) []rule {
			return give(googleSubject(v), b.Get("role"), b.Get("members"), text(b, "condition.expression"))
		})...)
	default:
		return nil
	}
}

// onlyAllows reports whether a managed policy is known to deny nothing: it is one of AWS's own, and none of those that are made to.
func onlyAllows(arn string) bool {
	return strings.Contains(arn, ":iam::aws:policy/") && !strings.Contains(arn, "Deny") && !strings.Contains(arn, "Quarantine")
}

// googleSubject returns what a role is given on. Each type has its own attribute for that, beside the project.
func googleSubject(v *value.Value) string {
	common := []string{"id", "etag", "role", "member", "members", "condition", "policy_data", "project", "location", "region", "zone"}
	return text(v, append(group.Where(v.Keys(), func(name string) bool { return !slices.Contains(common, name) }), "project")...)
}
