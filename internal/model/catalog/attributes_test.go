package catalog

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/base/group"
	"github.com/keyshift/keyshift/internal/model/schema"
)

// A misspelt attribute in one of the generic lists would silently match nothing.
func TestGenericAttributesExistInSomeProvider(t *testing.T) {
	var resources []*schema.Attribute
	for _, prefix := range schema.Providers() {
		resources = append(resources, group.Map(schema.Types(prefix), schema.Resource)...)
	}
	// These are for providers without a schema here, and for what authors put in dynamic values.
	elsewhere := []string{"Name", "default_ip_address", "size_gb", "slot", "unit_number", "ip"}
	for _, pattern := range slices.Concat(IDs, Handles, Networks, commonNames,
		ips, zones, SizeAttributes, slices.Concat(contentSources[:]...)) {
		exists := slices.ContainsFunc(resources, func(r *schema.Attribute) bool { return r.Lookup(pattern) != nil })
		assert.True(t, exists || slices.Contains(elsewhere, pattern), pattern)
	}
	for _, typ := range repeatableNames {
		assert.NotNil(t, schema.Resource(typ).Member("name"), typ)
	}
}
