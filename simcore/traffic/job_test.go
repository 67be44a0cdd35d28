package traffic_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// someApps has one that reads size alone, and one that leaves its collectives to the study.
var someApps = []program.App{
	{
		Name:     "sized",
		Params:   []param.Decl{{Name: "rows", Default: param.Int(3)}},
		Choices:  []param.Decl{{Name: "parts"}},
		Reads:    program.Reads{Size: true},
		Defaults: program.Defaults{Repeat: 2, Size: 100},
	},
	{Name: "training", Reads: program.Reads{Algorithms: true}, HasCollectives: true},
}

// usualKeys is how the JSON of a job that ends begins.
const usualKeys = `"packet":"4KiB","placement":"linear",`

func jobOf(keys string) (job traffic.Job) {
	testkit.Must(0, json.Unmarshal([]byte("{"+usualKeys+keys+"}"), &job))
	return job
}

func keysOf(job traffic.Job) string {
	text := string(testkit.Must(json.Marshal(job)))
	return strings.Replace(text[1:len(text)-1], usualKeys, "", 1)
}

func TestAStoredJobKeepsTheOrderOfAnUnknownApplicationsKeys(t *testing.T) {
	const keys = `"application":"gone","repeat":1,"z":1,"tflops":9,"a":"5us","algorithm":["auto"]`
	job := jobOf(keys)
	if got := keysOf(job.Canonical(someApps)); got != keys {
		t.Errorf("got %s, want %s", got, keys)
	}
	if got := keysOf(job.WithSpeed(2)); got != strings.Replace(keys, "9", "2", 1) || job.Speed() != 9 {
		t.Errorf("at another speed it is %s, and the original has %v", got, job.Speed())
	}
	if _, err := job.Steps(someApps, program.Ranks{Count: 2}); err == nil {
		t.Error("an unknown application has steps")
	}
}

func TestCanonicalDropsTheKeysWithoutEffect(t *testing.T) {
	for _, c := range []struct{ given, want string }{
		{
			`"application":"sized","parts":2,"root":1,"compute":"1us","size":"1B","splits":2,"slot":"1ns","format":"vef"`,
			`"application":"sized","size":"1B","rows":3,"parts":2`,
		},
		{
			`"application":"training","size":"1B","algorithm":["ring"],"window":2,"rings":2,"scheduling":"lifo"`,
			`"application":"training","algorithm":["ring"],"rings":2,"scheduling":"lifo"`,
		},
		{
			`"collective":"barrier","root":1,"compute":"0ns","size":"1B","algorithm":["direct"],"window":2,"rings":2`,
			`"collective":"barrier","algorithm":["direct"],"window":2`,
		},
		{
			`"collective":"gather","root":1,"algorithms":{"gather":["ring"]},"splits":2,"active_chunks":4,` +
				`"scheduling":"lifo","optimization":"baseline"`,
			`"collective":"gather","root":1,"algorithm":["ring"],"splits":2,"active_chunks":2`,
		},
	} {
		once := jobOf(c.given).Canonical(someApps)
		if got := keysOf(once); got != c.want || keysOf(once.Canonical(someApps)) != got {
			t.Errorf("%s\n got %s\nwant %s, also the second time", c.given, got, c.want)
		}
	}
	steady := jobOf(`"arrivals":"poisson","slot":"1ns","repeat":10,"size":"1B","splits":1`).Canonical(someApps)
	if steady.Slot != 0 || steady.Rounds != (traffic.Rounds{}) || steady.Splits != 0 || steady.Arrivals != "poisson" {
		t.Errorf("steady traffic becomes %s", keysOf(steady))
	}
}

func TestAJobNamesTheOwnerOfEachKeyThatItDoesNotTake(t *testing.T) {
	for _, c := range []struct{ job, key, want string }{
		{`"pattern":"uniform"`, "load", ""},
		{`"pattern":"uniform"`, "jitter", "a job that ends"},
		{`"application":"sized"`, "packet", ""},
		{`"application":"sized"`, "size", ""},
		{`"application":"sized"`, "compute", "other jobs: sized has"},
		{`"application":"sized"`, "burst", "steady traffic"},
		{`"application":"sized"`, "splits", "a collective, a transformer or a trace"},
		{`"application":"training"`, "splits", ""},
		{`"application":"training"`, "root", "a collective, and"},
		{`"collective":"reduce"`, "roofline", "a trace"},
		{`"trace":"t"`, "size", "other jobs: a trace has"},
	} {
		got := jobOf(c.job).OwnerOf(c.key, someApps)
		if !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s in %s is a key of %q, want %q", c.key, c.job, got, c.want)
		}
	}
}

func TestOwnDefaultsYieldToWhatIsGiven(t *testing.T) {
	job := jobOf(`"application":"sized","repeat":10,"size":"64KiB"`)
	got := job.WithOwnDefaults(someApps, func(key string) bool { return key == "size" })
	if got.Repeat != 2 || got.Size != 64*unit.KiB {
		t.Errorf("got %s", keysOf(got))
	}
}

func TestOnlySomeJobsHaveCollectivesThatCarryData(t *testing.T) {
	for keys, want := range map[string]bool{
		`"pattern":"uniform"`: false, `"application":"sized"`: false, `"collective":"barrier"`: false,
		`"application":"training"`: true, `"application":"gone"`: true, `"collective":"reduce"`: true, `"trace":"t"`: true,
	} {
		if got := jobOf(keys).MayHaveCollectives(someApps); got != want {
			t.Errorf("%s: got %t", keys, got)
		}
	}
}

func TestAReplicatedTraceRunsOnAnyNumberOfRanksAndIsNotChanged(t *testing.T) {
	steps := []program.Step{{Kind: program.Memory}, {Kind: program.Collective, Op: program.Gather}}
	one := testkit.Must(program.NewGraph([]program.Builder{{Steps: steps}}))
	trace := traffic.NewTrace("t", one, true)
	g := testkit.Must(traffic.Job{Replay: traffic.Replay{Trace: trace}}.Steps(nil, program.Ranks{Count: 5}))
	if len(g.Ranks) != 5 || len(g.Notes) != 1 || !strings.Contains(g.Notes[0], "1 memory nodes") {
		t.Errorf("got %d ranks and the notes %q", len(g.Ranks), g.Notes)
	}
	if len(one.Ranks) != 1 || one.Notes != nil || trace.Ranks() != 0 || trace.Collectives()[0] != "gather" {
		t.Errorf("the trace has become %+v", one)
	}
	whole := traffic.Job{Replay: traffic.Replay{Trace: traffic.NewTrace("t", one, false)}}
	if _, err := whole.Steps(nil, program.Ranks{Count: 5}); err == nil {
		t.Error("a trace of one rank runs on five")
	}
}
