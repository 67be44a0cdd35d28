package spaces_test

import (
	"encoding/json"
	"testing"

	"github.com/goccy/go-yaml"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces"
)

func TestTheSchemaTakesEveryExampleAndRefusesSlips(t *testing.T) {
	var schema jsonschema.Schema
	testkit.Must(0, json.Unmarshal(testkit.Must(spaces.JSONSchema(simcore.Builtin())), &schema))
	resolved := testkit.Must(schema.Resolve(nil))
	validate := func(text string) error {
		var study map[string]any
		testkit.Must(0, json.Unmarshal(testkit.Must(yaml.YAMLToJSON([]byte(text))), &study))
		return resolved.Validate(study)
	}
	for _, name := range spaces.Examples() {
		design := testkit.Must(spaces.Example(name, spaces.Options{})).Sample()[0]
		for _, text := range []string{testkit.Must(spaces.ExampleText(name)), design.Text()} {
			if err := validate(text); err != nil {
				t.Errorf("%s: %.1000v\n%s", name, err, text)
			}
		}
	}
	for _, slip := range []string{
		"topolgy: torus",
		"topology: {family: tours}",
		"topology: {family: torus, dim: 4}",
		"switch: {vcs: 0}",
		"switch: {vcs: [2, 4]}",
		"switch: {vcs: {choose: [2, 0]}}",
		"switch: {vcs: {from: 1}}",
		"routing: {algorithm: ugl}",
		"variants: {a: {link: {speed: 1Gbps}}}",
		"workload: {application: stensil}",
		"workload: {application: transformer, layers: 0}",
		"power: {policy: ptd}",
	} {
		if validate(slip) == nil {
			t.Errorf("the schema takes %s", slip)
		}
	}
}
