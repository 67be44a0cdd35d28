package document_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces/internal/document"
)

// keys stands for those of a study.
type keys struct {
	Topology struct {
		Family string `json:"family"`
		Radix  int    `json:"radix"`
	} `json:"topology"`
	Routing struct {
		Algorithm string `json:"algorithm" shorthand:"true"`
		Bias      string `json:"bias"`
	} `json:"routing"`
	Sizes []int `json:"sizes"`
}

var keysType = reflect.TypeFor[keys]()

func parsed(text string) *document.Node { return testkit.Must(document.Parse(text, "s")) }

func compiled(text string) *document.Node { return testkit.Must(document.Compile(parsed(text))) }

// spell writes a tree on one line, with a choice as <a|b> and an expression as =text.
func spell(n *document.Node) string {
	var parts []string
	for _, item := range n.Items {
		parts = append(parts, spell(item))
	}
	for _, e := range n.Entries {
		parts = append(parts, e.Key+":"+spell(e.Value))
	}
	switch n.Kind {
	case document.Null:
		return "~"
	case document.List:
		return "[" + strings.Join(parts, " ") + "]"
	case document.Map:
		return "{" + strings.Join(parts, " ") + "}"
	case document.Choice:
		return "<" + strings.Join(parts, "|") + ">"
	case document.All:
		return "<all>"
	case document.Computed:
		return "=" + n.Formula.Text + n.Text
	default:
		return n.Text
	}
}

func TestParseKeepsValuesAsTheyWereTyped(t *testing.T) {
	for text, want := range map[string]string{
		"":                                      "~",
		"a: 010\nb: 1.10\nc: no\nd:":            "{a:010 b:1.10 c:no d:~}",
		`{"a": [1, "x"], "b": null}`:            "{a:[1 x] b:~}",
		"a:\n\tb:\n\t\t-\t1\n\t\t- 2":           "{a:{b:[1 2]}}",
		"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}": "{a:{b:1 c:2} d:{c:3 b:1}}",
		"---\na: |\n  text\n...\n":              "{a:text}",
	} {
		if got := spell(parsed(text)); got != want {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestAValueKnowsItsPlaceInTheFileAsItWasTyped(t *testing.T) {
	for text, want := range map[string]string{"# c\na:\n  b: 1": "s:3:6", "# c\na:\n\tb: 1": "s:3:5"} {
		if got := parsed(text).Get("A").Get("b").Place.String(); got != want {
			t.Errorf("in %q the value is at %s, want %s", text, got, want)
		}
	}
}

func TestCompileMakesChoicesAndExpressions(t *testing.T) {
	for text, want := range map[string]string{
		"{choose: [1, {choose: [2, 3]}]}":       "<1|<2|3>>",
		"{choose: ALL}":                         "<all>",
		"{from: 2, to: 4}":                      "<2|3|4>",
		"{from: 0.1, to: 0.3, step: 0.1}":       "<0.1|0.2|0.3>",
		"{from: 1KiB, to: 5KiB, times: 2}":      "<1024B|2048B|4096B>",
		"{from: 1us, to: 2us}":                  "<1000ns|2000ns>",
		"{from: 50GB/s, to: 800Gbps, times: 2}": "<50GB/s|100GB/s>",
		"[{expr: 2 * h, unit: KiB}]":            "[=2 * hKiB]",
	} {
		if got := spell(compiled(text)); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestOnlyRisingNumbersAreOrdered(t *testing.T) {
	for options, want := range map[string]bool{"[900ns, 1us, 2us]": true, "[2, 1]": false, "[1, a]": false} {
		if got := compiled("choose: " + options).Decision.Ordered; got != want {
			t.Errorf("%s is ordered: %v, want %v", options, got, want)
		}
	}
}

func TestCountMultipliesKeysAndAddsOptions(t *testing.T) {
	n := compiled("{a: {from: 1, to: 5}, b: [{choose: [x, {c: {choose: [1, 2, 3]}}]}], d: 7}")
	testkit.Near(t, "the count", n.Count(), 5*(1+3), 0)
}

func TestAMistakeIsBadInputWithItsPlace(t *testing.T) {
	for text, want := range map[string]string{
		"a: 1\nA: 2":                             `s:2:1: the key "A" is given twice`,
		"a: [1,024]":                             "s:1:7: inside [ ] a comma separates values; write 1024",
		"a: {b: 1,500}":                          `s:1:10: "500" has no key`,
		"a: *x":                                  `s:1:4: no anchor "x"`,
		"a: !x 1":                                "s:1:4: YAML tags have no meaning",
		"a: 1\n---\nb: 2":                        "s:3:1: a second document",
		"a: 1\nb = 2\nc: 3":                      "write key: value",
		"a:\n  b: 1\n\tc: 2":                     "s:3:2: this line and the one above are indented differently",
		"a: {choose: []}":                        "s:1:13: choose takes a list",
		"a: {choose: [1], b: 2}":                 `s:1:18: "b" cannot stand beside choose`,
		"a: {from: 1}":                           "s:1:4: a range takes from and to",
		"a: {from: 1, to: 9, step: 1, times: 2}": "either step or times",
		"a: {from: 2, to: 1}":                    "the range is empty",
		"a: {from: 1ns, to: 2B}":                 "units of the same kind",
		"a: {from: 1, to: 2, step: 0}":           "s:1:27: step must be above 0",
		"a: {from: 0, to: 2, times: 2}":          "from above 0",
		"a: {from: 0.1, to: 0.9}":                "the range needs a step",
		"a: {from: 0, to: 1e6}":                  "the range has 1000001 values",
		"a: {expr: h, unit: feet}":               `s:1:20: "feet" is not a unit`,
	} {
		n, err := document.Parse(text, "s")
		if err == nil {
			_, err = document.Compile(n)
		}
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}

func TestSetChangesOneValueOfACopy(t *testing.T) {
	for _, c := range []struct{ text, assignment, want string }{
		{"topology: {radix: 8}", "Topology.radix=16", "{topology:{radix:16}}"},
		{"", "topology.family=torus", "{topology:{family:torus}}"},
		{"routing: ugal", "routing.bias=0B", "{routing:{algorithm:ugal bias:0B}}"},
		{"sizes: [1, 2]", "sizes.1=5", "{sizes:[1 5]}"},
		{"sizes: [1, 2]", "sizes.2=[]", "{sizes:[1 2 []]}"},
		{
			"topology: {choose: [{family: a}, {family: b}]}", "topology.radix=4",
			"{topology:{choose:[{family:a radix:4} {family:b radix:4}]}}",
		},
		{"topology: {radix: {from: 1, to: 2}}", "topology.radix.to=8", "{topology:{radix:{from:1 to:8}}}"},
	} {
		root := parsed(c.text)
		if got := spell(testkit.Must(document.Set(root, keysType, c.assignment))); got != c.want {
			t.Errorf("%s on %q gives %s, want %s", c.assignment, c.text, got, c.want)
		}
		if spell(root) != spell(parsed(c.text)) {
			t.Errorf("%s changes the tree that it is given", c.assignment)
		}
	}
	for assignment, want := range map[string]string{
		"sizes": "write it as", "a..b=1": "write it as", "sizes.3=1": "has no item 3", "sizes.0.a=1": "not a mapping",
	} {
		_, err := document.Set(parsed("sizes: [1, 2]"), keysType, assignment)
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", assignment, err, want)
		}
	}
}

func TestOverlayMergesMappingsAndReplacesTheRest(t *testing.T) {
	const twoFamilies = "topology: {choose: [{family: a, radix: 8}, {family: b, radix: 8, k: {choose: [1, 2]}}]}"
	for _, c := range []struct {
		base, top string
		fix       bool
		want      string
	}{
		{base: "{sizes: [1, 2], routing: ugal}", top: "sizes: [3]", want: "{sizes:[3] routing:ugal}"},
		{base: "routing: ugal", top: "routing: {bias: 0B}", want: "{routing:{algorithm:ugal bias:0B}}"},
		{base: "routing: {bias: 0B}", top: "routing: ugal", want: "{routing:{bias:0B algorithm:ugal}}"},
		// A family's own keys go with it.
		{base: "topology: {family: a, radix: 8, k: 2}", top: "topology: {family: b}",
			want: "{topology:{family:b radix:8}}"},
		{base: twoFamilies, top: "topology: {family: b}", want: "{topology:{family:b radix:8 k:<1|2>}}"},
		{base: twoFamilies, top: "topology: {family: b}", fix: true, want: "{topology:{family:b radix:8}}"},
		{base: twoFamilies, top: "topology: {family: c}", want: "{topology:{radix:8 family:c}}"},
		{
			base: twoFamilies, top: "topology: {radix: 4}",
			want: "{topology:<{family:a radix:4}|{family:b radix:4 k:<1|2>}>}",
		},
	} {
		if got := spell(document.Overlay(compiled(c.base), compiled(c.top), keysType, c.fix)); got != c.want {
			t.Errorf("%s over %s gives %s, want %s", c.top, c.base, got, c.want)
		}
	}
}

func TestFormatWritesWhatParseReadsBack(t *testing.T) {
	long := strings.Repeat("word, ", 40)
	root := parsed(fmt.Sprintf(`{a: "null", "b c": "x: {y} # z", d: ~, e: [], f: {g: [%s"-1", "\n\"'"]}}`, long))
	written := document.Format(root, func(n *document.Node) string { return n.Text })
	if got := spell(parsed(written)); got != spell(root) {
		t.Errorf("%s is written as\n%s\nand read as %s", spell(root), written, got)
	}
}
