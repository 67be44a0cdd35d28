package output_test

import (
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/internal/testkit"
)

func TestYAMLLooksLikeAStudyTypedByHand(t *testing.T) {
	type tier struct {
		Speedup output.Decimal `yaml:"speedup"`
	}
	var study struct {
		Name  output.Quoted           `yaml:"name"`
		Tiers output.Mapping[tier]    `yaml:"tiers"`
		Rows  []output.OneLine[[]int] `yaml:"rows"`
	}
	study.Name = "mine"
	study.Tiers.Add("local", tier{Speedup: 2})
	study.Tiers.Add("global", tier{Speedup: 1e-7})
	study.Rows = []output.OneLine[[]int]{{Value: []int{1, 2}}}
	const want = `name: "mine"
# Near links first.
tiers:
  local: {speedup: 2}
  global: {speedup: 0.0000001}
rows:
  - [1, 2]
`
	if got := testkit.Must(output.YAML(study, map[string]string{"$.tiers": "Near links first."})); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestQuotedTextIsReadBackAsItIs(t *testing.T) {
	type keys struct {
		Name output.Quoted   `yaml:"name"`
		List []output.Quoted `yaml:"list,flow"`
	}
	for _, text := range []output.Quoted{
		"", "null", "010", " a: {b, [c]} # d ", `say "hi", it's C:\new`, "two\nk: 9\r\n", "\a\t\u00a0é𝄞", "*a &b !c",
	} {
		written := testkit.Must(output.YAML(keys{Name: text, List: []output.Quoted{text}}, nil))
		var got keys
		if err := yaml.Unmarshal([]byte(written), &got); err != nil || got.Name != text || got.List[0] != text {
			t.Errorf("%q is written as %s and read as %q, with %v", text, written, got, err)
		}
	}
}
