// Package catalog is the one table of what providers' types mean: which
// attribute is the host, the slot or the zone, and which types hold data.
// The algorithms are generic.
//
// The entries are model-labelled, from a reading of every type in the embedded
// schemas. So a type that is in a schema and has no entry holds no data and is
// of no class. Only a type that is in neither is judged by its name. When a
// schema is renewed, its new types must be read and listed too.
package catalog

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/keyshift/keyshift/internal/model/schema"
	"github.com/keyshift/keyshift/internal/model/value"
)

// Class is what sort of thing a type is. Its text is the noun that users read, unless the type has its own.
type Class string

// The classes. Other is any type that plays no part in attachments.
const (
	Other      Class = ""
	Node       Class = "node"
	Volume     Class = "volume"
	Address    Class = "address"
	Interface  Class = "interface"
	Balancer   Class = "load balancer"
	Pool       Class = "target group"
	RouteTable Class = "route table"
	Subnet     Class = "subnet"
	Network    Class = "network"
	Gateway    Class = "gateway"
)

// Role is what an attachment attaches.
type Role string

// The roles. Generic is that of an unlisted type which joins two resources.
const (
	AsVolume    Role = "volume"
	AsAddress   Role = "address"
	AsInterface Role = "interface"
	AsTarget    Role = "target"
	AsSubnet    Role = "subnet"
	Generic     Role = "object"
)

// Join says how a type attaches an object to a host. Object and Host list
// attribute patterns, of which the first that is set counts; an empty list
// means the instance itself. Slot stands beside the end that is in a block.
type Join struct {
	Role         Role
	Object, Host []string
	Slot         string
}

// Type is what is known about a resource type.
type Type struct {
	Class Class
	Data  bool // destroying it loses data
	Joins []Join
	Disks []string // blocks that declare disks with no resource of their own

	noun     string // what to call it, where its class or the last word of its name will not do
	attaches bool
}

var unlisted sync.Map // type name to *Type

// Type names come from uploads, so the memory of unlisted types is bounded.
const mostUnlisted = 1 << 14

var unlistedCount atomic.Int64

// Of returns what is known about a type. It guesses only if the type has neither an entry nor a schema.
func Of(typ string) *Type {
	if t, ok := types[typ]; ok {
		return t
	}
	if t, ok := unlisted.Load(typ); ok {
		return t.(*Type)
	}
	t := describeUnlisted(typ)
	if unlistedCount.Add(1) < mostUnlisted {
		unlisted.Store(typ, t)
	}
	return t
}

func describeUnlisted(typ string) *Type {
	if schema.Resource(typ) == nil {
		return guess(typ)
	}
	return &Type{attaches: hasAny(Words(typ)[1:], attachingWords)}
}

// Words splits a type or resource name, without a version suffix such as "v2".
func Words(name string) []string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == '-' })
	if n := len(words) - 1; n > 0 && len(words[n]) == 2 && words[n][0] == 'v' && words[n][1] <= '9' {
		words = words[:n]
	}
	return words
}

// Noun returns what to call an instance of the type in a sentence.
func Noun(typ string) string {
	t := Of(typ)
	if t.noun != "" {
		return t.noun
	}
	if t.Class != Other {
		return string(t.Class)
	}
	words := Words(typ)
	if len(words) < 2 {
		return "object"
	}
	return words[len(words)-1]
}

// FullNoun is Noun for a sentence that gives no other hint of the type: "security group" and "log group", where Noun has "group".
func FullNoun(typ string) string {
	noun, words := Noun(typ), Words(typ)
	if t := Of(typ); t.noun != "" || t.Class != Other || len(words) < 2 {
		return noun
	}
	if len(words) == 2 && slices.Contains([]string{"data", "resource"}, noun) {
		return "resource"
	}
	first := len(words) - 1
	for first > 1 && first > len(words)-3 && slices.Contains(vagueNouns, words[first]) && words[first-1] != "iam" {
		first--
	}
	return strings.Join(words[first:], " ")
}

// vagueNouns say too little without the word before them.
var vagueNouns = strings.Fields(`
	group rule attachment association configuration config resource definition assignment member binding account set
	entry mapping block version template profile instance table key object settings acl policy data pair`)

// Fits reports whether a type can be the object, or else the host, of an attachment with this role.
func (r Role) Fits(typ string, object bool) bool {
	classes := roleEnds[r].hosts
	if object {
		classes = roleEnds[r].objects
	}
	return slices.Contains(classes, Of(typ).Class)
}

var roleEnds = map[Role]struct{ objects, hosts []Class }{
	AsVolume:    {[]Class{Volume}, []Class{Node}},
	AsAddress:   {[]Class{Address}, []Class{Node, Interface, Gateway, Balancer}},
	AsInterface: {[]Class{Interface}, []Class{Node}},
	AsTarget:    {[]Class{Node, Interface}, []Class{Pool, Balancer, Network}},
	AsSubnet:    {[]Class{Subnet, Gateway}, []Class{RouteTable, Gateway}},
}

// End finds the join in which the attribute at pattern is an end.
func (t *Type) End(pattern string) (role Role, object, ok bool) {
	for _, j := range t.Joins {
		if object := slices.Contains(j.Object, pattern); object || slices.Contains(j.Host, pattern) {
			return j.Role, object, true
		}
	}
	return "", false, false
}

func first(v *value.Value, patterns []string) string {
	for _, pattern := range patterns {
		if text := v.Lookup(pattern).Text(); text != "" {
			return text
		}
	}
	return ""
}

// Attaches reports whether the type exists only to join two others, by the table or by its name.
func Attaches(typ string) bool { return Of(typ).attaches }

var containerEndings = []string{"_resource_group", "_project", "_namespace", "_compartment", "_vpc", "_organization"}

// IsContainer reports whether the type only says where things are, as a project does.
func IsContainer(typ string) bool {
	return slices.ContainsFunc(containerEndings, func(ending string) bool { return strings.HasSuffix(typ, ending) })
}

// Order ranks roles by how much is at stake, most first.
func (r Role) Order() int {
	return slices.Index([]Role{AsVolume, AsAddress, AsInterface, AsTarget, AsSubnet, Generic}, r)
}
