package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/base/words"
	"github.com/keyshift/keyshift/internal/model/snapshot"
	"github.com/keyshift/keyshift/internal/present/access"
	"github.com/keyshift/keyshift/internal/present/changes"
	"github.com/keyshift/keyshift/internal/present/diff"
)

// accessTones colours the tags. Any other direction has the tone of an update.
var accessTones = map[access.Direction]string{
	access.Wider: "warning", access.Public: "warning", access.Untold: "unknown", access.Added: "create", access.Narrower: "none",
}

// ruleAttributes are those that hold what package access reads. A change to any other is told beside the rules.
var ruleAttributes = strings.Fields(`
	ingress egress security_rule allow deny policy assume_role_policy access_policies access_policy policy_document
	resource_policy inline_policy policy_data permissions members cidr_blocks ipv6_cidr_blocks cidr_ipv4 cidr_ipv6 from_port to_port
	source_ranges source_tags target_tags source_address_prefix source_address_prefixes destination_port_range destination_port_ranges
	access role role_definition_id role_definition_name principal_id scope member roles users groups policy_arn
	start_ip_address end_ip_address`)

func holdsRules(attribute string) bool { return slices.Contains(ruleAttributes, attribute) }

// saidAccess is a change of access with the sentences that tell it.
type saidAccess struct {
	access.Change
	texts []words.Text
}

// accessChanges has one line for the instances whose rules change in the same words.
func (t *teller) accessChanges() Section {
	all := group.Map(t.access, sayAccess)
	slices.SortStableFunc(all, func(a, b saidAccess) int { return cmp.Compare(a.Direction, b.Direction) })
	folds := group.By(all, func(c saidAccess) string { return fmt.Sprint(c.Direction, c.texts) })
	return Section{Key: "access", Title: "Who can get in", Lines: group.Map(folds, t.accessLine)}
}

func sayAccess(c access.Change) saidAccess {
	texts := slices.Clip(group.First(c.Lines, mostListed))
	if more := len(c.Lines) - len(texts); more > 0 {
		texts = append(texts, words.Say("And {}.", words.Count(more, "more rule")))
	}
	if c.Instance.Action == snapshot.Update {
		isOther := func(e diff.Edit) bool { return !holdsRules(e.Top()) && !slices.Contains(c.Attributes, e.Path) }
		if others := group.Where(editsOf(c.Instance), isOther); len(others) > 0 {
			texts = append(texts, words.Say("Also: {}", sayEdits(others)))
		}
	}
	return saidAccess{c, texts}
}

func (t *teller) accessLine(same []saidAccess) *Line {
	first, instances := same[0], group.Map(same, func(c saidAccess) *snapshot.Instance { return c.Instance })
	changed := group.Distinct(changes.Shared(first.Instance).Edits(), diff.Edit.Top)
	attributes := append(group.Where(changed, holdsRules), first.Attributes...)
	return &Line{
		Tag:       first.Direction.String(),
		Tone:      cmp.Or(accessTones[first.Direction], "update"),
		Subject:   names(instances, mostNamed),
		Address:   addressOf(instances),
		Texts:     first.texts,
		At:        t.locationOf(first.Instance, attributes...),
		Instances: instances,
	}
}
