package catalog

import (
	"slices"
	"strings"
	"sync"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/schema"
)

// CreationMark is an attribute that the cloud fills in when it creates an object, and never changes.
// An object that is rebuilt under its old name has another value in it.
type CreationMark struct {
	Pattern string
	IsTime  bool // it says when the object was created; any other is a serial number or the like
	Guessed bool // the type has no schema, so the author may have set it
}

// commonSerials are where any type may keep the number that the cloud gave the object.
var commonSerials = []string{
	"uid", "uuid", "guid", "unique_id", "unique_identifier", "numeric_id", "generated_id", "resource_guid", "dbi_resource_id",
	"self_link_unique", "metadata.uid",
}

// ownSerialEndings follow the last words of the type: disk_id in google_compute_disk.
var ownSerialEndings = []string{"_id", "_uid", "_uuid", "_resource_id"}

// otherSerials are those whose names, in most types, are of something else.
var otherSerials = map[string]string{
	"aws_autoscaling_group":                 "arn",
	"aws_db_instance":                       "resource_id",
	"aws_redshift_cluster":                  "cluster_namespace_arn",
	"azurerm_ai_foundry":                    "workspace_id",
	"azurerm_application_insights":          "app_id",
	"github_repository":                     "repo_id",
	"google_compute_instance_from_template": "instance_id",
	"google_project":                        "number",
}

var creationTimes = []string{
	"create_date", "create_time", "create_timestamp", "created", "created_at", "created_date", "created_on", "created_time",
	"created_timestamp", "creation_date", "creation_time", "creation_timestamp", "date_created", "time_created",
}

var creationMarks sync.Map // by type; only for those with a schema, so uploads cannot grow it

// CreationMarks returns the marks that objects of a type may have. With a schema, only read-only attributes count.
func CreationMarks(typ string) []CreationMark {
	if known, ok := creationMarks.Load(typ); ok {
		return known.([]CreationMark)
	}
	described := schema.Resource(typ)
	var marks []CreationMark
	for _, pattern := range slices.Concat(serialsOf(typ), creationTimes) {
		if described == nil || member(described, pattern).ReadOnly() {
			isTime := slices.Contains(creationTimes, pattern)
			marks = append(marks, CreationMark{Pattern: pattern, IsTime: isTime, Guessed: described == nil})
		}
	}
	if described != nil {
		creationMarks.Store(typ, marks)
	}
	return marks
}

// serialsOf returns the names under which a type may keep a serial number.
func serialsOf(typ string) []string {
	const mostWords = 4
	patterns := slices.Clone(commonSerials)
	parts := Words(typ)
	for from := max(1, len(parts)-mostWords); from < len(parts); from++ {
		stem := strings.Join(parts[from:], "_")
		patterns = append(patterns, group.Map(ownSerialEndings, func(ending string) string { return stem + ending })...)
	}
	if other, ok := otherSerials[typ]; ok {
		patterns = append(patterns, other)
	}
	return patterns
}

// member is stricter than Lookup, which lets a name lead into an attribute that has no members.
func member(a *schema.Attribute, pattern string) *schema.Attribute {
	for name := range strings.SplitSeq(pattern, ".") {
		a = a.Member(name)
	}
	return a
}
