package server

import (
	"slices"
	"strings"
)

// judge returns why an account gets in neither by its domain nor by a group, or nil if it gets in.
func (o *OIDC) judge(who account) *refusal {
	byDomain := o.domainObstacle(who)
	byGroup := o.groupObstacle(who)
	if byDomain == "" || byGroup == "" {
		return nil
	}
	problem := errNotAllowed
	if byDomain == privateGoogleAccount {
		problem = errPrivateAccount
	}
	refused := refusing(problem, "no rule admits the account").with("sub", who.subject).with("email", who.email)
	if len(o.Domains) > 0 {
		refused = refused.with("domain_rule", string(byDomain)).with("hd", who.hostedDomain)
	}
	if len(o.Groups) > 0 {
		refused = refused.with("group_rule", string(byGroup))
		refused = refused.with("groups_claim", o.groupsClaim()).with("groups", strings.Join(who.groups, ","))
	}
	return refused
}

// obstacle is why a rule does not admit an account, in words for whoever runs the server. It is empty if the rule does.
type obstacle string

const (
	noAddress            obstacle = "the provider sent no email; add email to --oidc-scopes"
	otherDomain          obstacle = "the address is in none of --oidc-domains"
	noVerification       obstacle = "the provider sent no email_verified for this address; use --oidc-groups if it never does"
	unverifiedAddress    obstacle = "the address is not verified"
	privateGoogleAccount obstacle = "the ID token has no hd, so this is a private Google account"
	otherHostedDomain    obstacle = "hd is none of --oidc-domains; add it if that organization is yours"

	groupOverage obstacle = "group overage: Entra sends no groups for a user with over 200; " +
		"have it send only the groups assigned to the application"
	noGroups    obstacle = "the provider sent no such claim; check --oidc-groups-claim and --oidc-scopes"
	otherGroups obstacle = "the user is in none of --oidc-groups"
)

func (o *OIDC) domainObstacle(who account) obstacle {
	switch {
	case who.email == "":
		return noAddress
	case !o.listsDomain(who.domain()):
		return otherDomain
	case who.verification == unstated:
		return noVerification
	case who.verification == unverified:
		return unverifiedAddress
	case who.atGoogle:
		return o.googleObstacle(who)
	default:
		return ""
	}
}

// googleObstacle asks who manages the account. Anyone can open a private Google
// account with a company's address, and it stays verified after they have left.
func (o *OIDC) googleObstacle(who account) obstacle {
	switch domain := strings.ToLower(who.domain()); {
	case domain == "gmail.com" || domain == "googlemail.com": // These mailboxes are Google's own, and have no hd.
		return ""
	case who.hostedDomain == "":
		return privateGoogleAccount
	case !o.listsDomain(who.hostedDomain):
		return otherHostedDomain
	default:
		return ""
	}
}

func (o *OIDC) listsDomain(domain string) bool {
	return domain != "" && slices.ContainsFunc(o.Domains, func(listed string) bool {
		return strings.EqualFold(strings.Trim(listed, " @"), domain)
	})
}

func (o *OIDC) groupObstacle(who account) obstacle {
	switch {
	case slices.ContainsFunc(who.groups, func(name string) bool { return slices.Contains(o.Groups, name) }):
		return ""
	case who.groups != nil:
		return otherGroups
	case who.tooManyGroups && o.groupsClaim() == "groups":
		return groupOverage
	default:
		return noGroups
	}
}
