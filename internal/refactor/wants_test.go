package refactor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keyshift/keyshift/internal/refactor"
	"github.com/keyshift/keyshift/internal/testing/testkit"
)

func TestRemoveByNameIPOrID(t *testing.T) {
	a := testkit.Analyze(t, []byte(`{"version":4,"terraform_version":"1.5.0","resources":[
		{"mode":"managed","type":"aws_instance","name":"web","provider":"provider[\"registry.terraform.io/hashicorp/aws\"]","instances":[
			{"index_key":0,"attributes":{"id":"i-0aaa1111","private_ip":"10.0.0.10","tags":{"Name":"worker"}}},
			{"index_key":1,"attributes":{"id":"i-0bbb2222","private_ip":"10.0.0.1","tags":{"Name":"gateway"}}},
			{"index_key":2,"attributes":{"id":"i-0ccc3333","private_ip":"10.0.0.12","tags":{"Name":"worker"}}}]}]}`))
	remove := func(text string) (*refactor.Result, error) {
		return refactor.Explore(t.Context(), a,
			refactor.Request{Resources: []string{"aws_instance.web"}, Key: "{private_ip}", Remove: []string{text}})
	}
	for _, text := range []string{"aws_instance.web[1]", "gateway", "10.0.0.1", "i-0bbb2222"} {
		r, err := remove(text)
		require.NoError(t, err, text)
		assert.Equal(t, 1, r.Outcomes.WithMoved.Destroy, text)
		assert.Equal(t, "destroy", r.Outcomes.WithMoved.Instances[0].Action, text)
		assert.Equal(t, "aws_instance.web[1]", r.Outcomes.WithMoved.Instances[0].Previous, text)
	}
	for text, message := range map[string]string{"worker": "fits 2 instances", "10.0.0": "no instance of", "": "no instance of"} {
		_, err := remove(text)
		assert.ErrorContains(t, err, message, text)
	}
}
