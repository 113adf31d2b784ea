package config_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/keyshift/keyshift/internal/model/addr"
	"github.com/keyshift/keyshift/internal/model/config"
)

func TestReferencesAreReadOnceAndWithoutTheirPrefixes(t *testing.T) {
	e := config.FromList([]string{
		"aws_instance.web[0].id", "aws_instance.web[0]", "aws_instance.web", "data.aws_ami.base.id", "data.aws_ami.base",
		`module.db["a.b"].port`, `module.db["a.b"]`, "var.names", "local.zones",
		"each.value.size", "each.value", "path.module", "not a reference",
	})
	assert.Equal(t, []config.Reference{
		{Kind: config.Resource, Name: "aws_instance.web", Key: addr.Index(0), Attribute: "id"},
		{Kind: config.Resource, Name: "data.aws_ami.base", Attribute: "id"},
		{Kind: config.ModuleCall, Name: "db", Key: addr.Name("a.b"), Attribute: "port"},
		{Kind: config.Variable, Name: "names"},
		{Kind: config.Local, Name: "zones"},
		{Kind: config.EachValue, Name: "value", Attribute: "size"},
	}, e.References)
	assert.True(t, e.UsesKey())
	assert.True(t, e.Mentions("module.db"))
	assert.False(t, e.Mentions("aws_instance.we"))
}

func TestOnlyVariable(t *testing.T) {
	for want, listed := range map[string][][]string{
		"name": {{"var.name"}, {"var.name", "var.name"}},
		"":     {nil, {"var.site.name", "var.site"}, {"var.name", "var.team"}, {"local.name"}},
	} {
		for _, references := range listed {
			got, _ := config.FromList(references).OnlyVariable()
			assert.Equal(t, want, got, references)
		}
	}
}
