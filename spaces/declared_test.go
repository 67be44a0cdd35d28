package spaces_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

// withAdditions has an application and a routing algorithm as another module would add them.
func withAdditions() simcore.Registry {
	registry := simcore.Builtin()
	registry.Apps = append(registry.Apps, program.App{
		Name: "mine", Aliases: []string{"my-own"},
		Params: []param.Decl{
			{Name: "volume", Kind: param.BytesKind, Default: param.Bytes(unit.KiB), Max: 4096, Help: "its data"},
			{Name: "pause", Kind: param.TimeKind},
		},
		Choices: []param.Decl{
			{Name: "overlap", Kind: param.BoolKind},
			{
				Name: "order", Kind: param.TextKind, Options: []string{"up", "down"},
				Unused: func(values param.Values) bool { return !values.Bool("overlap") },
			},
		},
		Defaults: program.Defaults{Repeat: 2},
		Build: func(r program.Request) (*program.Graph, error) {
			return program.OneCollective(r, program.Step{Bytes: r.Params.Bytes("volume")})
		},
	})
	registry.Routings = append(registry.Routings, route.Algorithm{
		Name: "picky", Paths: route.MinimalRoutes,
		Params: []param.Decl{
			{Name: "samples", Default: param.Int(2), Min: 1, Max: 8, Help: "the ports that it looks at"},
			{Name: "mood", Kind: param.TextKind, Options: []string{"calm", "eager"}},
		},
	})
	return registry
}

func readWithAdditions(section string) (*spaces.Study, error) {
	text := "topology: {family: torus, dims: [4]}\n" + section
	return spaces.Read(strings.NewReader(text), "s", spaces.Options{Registry: withAdditions()})
}

func TestAddedEntriesHaveKeysThatCanBeSearched(t *testing.T) {
	const job = `"application":"mine","repeat":2,"volume":"1KiB"`
	for section, want := range map[string][]string{
		"workload: {application: My-Own}":                                  {job + "}"},
		"workload: {overlap: no, pause: 2000ns, application: mine}":        {job + `,"pause":"2us","overlap":false}`},
		"workload: {application: mine, order: up, overlap: {choose: all}}": {`false}`, `true,"order":"up"}`},
		"workload: {application: {choose: [mine, stencil]}, volume: 2B}":   {`"volume":"2B"}`, `"size":"64KiB"}`},

		"routing: picky": {`"samples":2}`},
		"routing: {algorithm: picky, mood: {choose: all}}": {`"mood":"calm","samples":2}`, `"mood":"eager","samples":2}`},
		"routing: {algorithm: {choose: [minimal, picky]}, samples: {from: 3, to: 4}}": {
			`"period":"10us"}`, `"samples":3}`, `"samples":4}`,
		},
	} {
		study := testkit.Must(readWithAdditions(section))
		if study.Size() != float64(len(want)) {
			t.Fatalf("%s has %v designs, want %d", section, study.Size(), len(want))
		}
		for _, part := range want {
			has := func(design *spaces.Design) bool {
				return strings.Contains(string(testkit.Must(json.Marshal(design))), part)
			}
			if !slices.ContainsFunc(study.Sample(), has) {
				t.Errorf("%s has no design with %s", section, part)
			}
		}
	}
}

func TestTheKeysOfAddedEntriesAreChecked(t *testing.T) {
	for section, want := range map[string]string{
		"workload: {application: mine, volume: 5KiB}": "s:2:39: workload.volume: 5KiB is above the limit of 4KiB",
		"workload: {application: mine, pause: 3}":     `workload.pause: "3" needs a unit of time`,
		"workload: {application: mine, overlap: 2}":   "unknown truth value",
		"workload: {application: mine, volum: 1B}":    `did you mean "volume"?`,
		"workload: {application: mine, size: 1B}":     "size is a key of other jobs",
		"workload: {application: oldi, volume: 1B}":   "s:2:39: volume is a key of application: mine",
		"workload: {application: mein}":               `did you mean "mine"?`,
		"workload: {load: 0.1, fanout: 2}":            "fanout is a key of application: oldi",
		"routing: {algorithm: picky, samples: 9}":     "routing.samples: 9 is above the limit of 8",
		"routing: {algorithm: picky, sample: 1}":      `unknown routing key "sample"; did you mean "samples"?`,
		"routing: {algorithm: ugal, samples: 1}":      "samples is a key of algorithm: picky",
		"routing: {samples: 1}":                       "samples is a key of algorithm: picky",

		"workload: {application: mine, pause: 100s, repeat: 1000}": "1000 rounds of this application last longer",
	} {
		if _, err := readWithAdditions(section); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", section, err, want)
		}
	}
}

func TestAnApplicationsChoicesMayDifferBetweenDesignsAndItsParamsMayNot(t *testing.T) {
	choices := testkit.Must(readWithAdditions("workload: {application: mine, overlap: {choose: all}}"))
	if err := choices.CheckFair(); err != nil {
		t.Error(err)
	}
	work := testkit.Must(readWithAdditions("workload: {application: mine, volume: {choose: [1B, 2B]}}"))
	if err := work.CheckFair(); err == nil || !strings.Contains(err.Error(), "workload.volume differs") {
		t.Errorf("got %v", err)
	}
}

func TestAnUnusedKeyDrawsAWarning(t *testing.T) {
	got := testkit.Must(readWithAdditions("workload: {application: mine, order: up}")).Warnings()
	if len(got) != 1 || !strings.Contains(got[0], "workload.order has no effect") {
		t.Errorf("got %q", got)
	}
}

func TestADesignIsStoredAndReadWithoutItsAdditions(t *testing.T) {
	const sections = "routing: picky\nworkload: {application: mine, overlap: true, order: down, pause: 1us}"
	design := testkit.Must(readWithAdditions(sections)).Sample()[0]
	var stored spaces.Design
	testkit.Must(0, json.Unmarshal(testkit.Must(json.Marshal(design)), &stored))
	if stored.Text() != design.Text() {
		t.Errorf("got\n%s\nwant\n%s", stored.Text(), design.Text())
	}
}

func TestAddedKeysAreListedAndInTheSchema(t *testing.T) {
	keys := spaces.DeclaredKeys(withAdditions())
	schema := string(testkit.Must(spaces.JSONSchema(withAdditions())))
	for path, want := range map[string]struct{ listed, description string }{
		"workload.volume": {"1KiB from 0B to 4KiB", "mine: its data"},
		"routing.samples": {"2 from 1 to 8", "picky: the ports that it looks at"},
	} {
		i := slices.IndexFunc(keys, func(k spaces.Key) bool { return k.Path == path })
		if i < 0 || keys[i].Default+" from "+keys[i].Min+" to "+keys[i].Max != want.listed {
			t.Errorf("%s is not listed as %s among %v", path, want.listed, keys)
		}
		if !strings.Contains(schema, want.description) {
			t.Errorf("the schema lacks %q", want.description)
		}
	}
}

// A declared key with the name of a fixed one would be read twice, and written twice in a design's JSON.
func TestNoBuiltInEntryDeclaresAFixedKey(t *testing.T) {
	fixed := spaces.Keys()
	for _, declared := range spaces.DeclaredKeys(simcore.Builtin()) {
		if slices.ContainsFunc(fixed, func(k spaces.Key) bool { return k.Path == declared.Path }) {
			t.Errorf("%s is both fixed and declared", declared.Path)
		}
	}
}
