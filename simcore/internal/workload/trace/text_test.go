package trace

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	kit "github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/unit"
)

const someGOAL = `num_ranks 2
rank 0 {
a: calc 100 cpu 1
b: send 8b to 1 tag 3 nic 0
b requires a
}
rank 1 {
c irequires r
r: recv 8b from -1 tag -1
c: calc 5
}
`

const someVEF = `VEF3 3 2 2 1 2 0 1000
C0 0 1 2
C1 2 1
0 0 1 100 4 50 -1
G0 C1 0 2 0 64 0 0 -1
G0 C1 0 1 64 0 2 7 0
1 2 0 100 3 9 G0
`

const someTable = "MODEL\n2\na -1 10 ALLGATHER 8 20 NONE 0 30 NONE 0 1\nb -1 10 NONE 0 20 ALLREDUCE 16 30 NONE 0 1\n"

func mustLoadText(t *testing.T, text string) *Trace {
	t.Helper()
	return mustLoad(t, Source{Path: kit.File(t, "trace", text)})
}

func TestATextTraceMayBeSavedInAnyUsualWay(t *testing.T) {
	utf16 := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	for _, text := range []string{someGOAL, someVEF, someTable} {
		want := mustLoadText(t, text).Graph.Digest()
		for _, other := range []string{
			"\ufeff" + text, kit.Must(utf16.String(text)), string(kit.Gzip([]byte(text))),
			strings.ToUpper(text), strings.ToLower(text), strings.TrimSpace(text),
			strings.ReplaceAll(text, "\n", "\r\n"), strings.ReplaceAll(text, "\n", "\r"),
			"\n" + strings.ReplaceAll(text, "\n", " \n\n"), strings.ReplaceAll(text, " ", "\t "),
		} {
			if mustLoadText(t, other).Graph.Digest() != want {
				t.Errorf("%q gives another trace", other)
			}
		}
	}
}

func TestOtherSpellingsGiveTheSameTrace(t *testing.T) {
	for text, changes := range map[string][]string{
		someGOAL: {
			"num_ranks", "/* two\nranks */ num_ranks", "rank 0 {", "rank 0 // first\n{",
			"a: ", "a:/**/", "8b", "8 b", "5\n}", "5}",
		},
		someVEF: {"VEF3", "VEF2", "0 1000", "TRUE", "G0 C1", "G0 1", " 4 50", " 0 50", " 2 7 0", " 6 7.0 0"},
	} {
		other := strings.NewReplacer(changes...).Replace(text)
		if mustLoadText(t, other).Graph.Digest() != mustLoadText(t, text).Graph.Digest() {
			t.Errorf("%q gives another trace", other)
		}
	}
}

func TestGOALSamplesHoldWhatTheirSourcesCount(t *testing.T) {
	for name, want := range map[string][]int{"binary_tree_32.goal": {32, 31, 31, 26}, "schedule.goal": {8, 7, 7, 4}} {
		read := mustLoad(t, Source{Path: kit.Sample(t, "goal/"+name)})
		kinds, edges := census(read.Graph.Ranks...)
		if got := []int{len(read.Graph.Ranks), kinds[program.Send], kinds[program.Receive], edges}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestVEFsSizesGiveTheRootAndTheInput(t *testing.T) {
	for _, c := range []struct {
		op, others, last string // the last of four tasks is the root
		want             program.Step
	}{
		{"0", "0 80", "80 0", program.Step{Op: program.Broadcast, Bytes: 80, Peer: 3}},
		{"1", "80 0", "0 80", program.Step{Op: program.Reduce, Bytes: 80, Peer: 3}},
		{"2", "80 80", "80 80", program.Step{Op: program.AllReduce, Bytes: 80}},
		{"3", "20 0", "20 80", program.Step{Op: program.Gather, Bytes: 20, Peer: 3}},
		{"3", "20 0", "10 70", program.Step{Op: program.Gather, Bytes: 20, Peer: 3, Sizes: 1}},
		{"4", "0 20", "80 20", program.Step{Op: program.Scatter, Bytes: 80, Peer: 3}},
		{"5", "20 80", "20 80", program.Step{Op: program.AllGather, Bytes: 20}},
		{"6", "0 0", "0 0", program.Step{Op: program.Barrier}},
		{"7", "20 0", "20 0", program.Step{Op: program.AllToAll, Bytes: 80}},
		{"7", "80 1", "40 1", program.Step{Op: program.AllToAll, Bytes: 80}},
	} {
		text := "VEF3 4 0 1 1 4 0 1000\nC0 0 1 2 3\n"
		for _, member := range []string{"0 " + c.others, "1 " + c.others, "2 " + c.others, "3 " + c.last} {
			text += "G0 C0 " + c.op + " " + member + " 0 0 -1\n"
		}
		c.want.Kind = program.Collective
		if got := mustLoadText(t, text).Graph.Ranks[0].Steps[0]; got != c.want {
			t.Errorf("%v: got %+v", c, got)
		}
	}
}

func TestVEFsClockScalesItsTimes(t *testing.T) {
	read := mustLoadText(t, strings.Replace(someVEF, "1000", "500", 1))
	if got := read.Graph.Ranks[0].Steps[0].Time; got != 25*unit.Nanosecond {
		t.Errorf("50 ticks of 500 ps are %s", got)
	}
}

func TestABadTextTraceNamesItsLine(t *testing.T) {
	for _, c := range []struct{ text, from, to, want string }{
		{someGOAL, "to 1", "to 2", `t:4: the peer is "2"`},
		{someGOAL, "to 1", "to -1", `t:4: the peer is "-1"`},
		{someGOAL, "requires a", "requires z", `t:5: no operation of this rank has the label "z"`},
		{someGOAL, "b requires a", "b requires a\na irequires b", "rank 0: the dependencies form a cycle: line"},
		{someGOAL, "b: send", "a: send", "t:4: the label \"a\" is used twice"},
		{someGOAL, "send 8b", "put 8b", "t:4: put belongs to the dialect of LogGOPSim2"},
		{someGOAL, "8b to", "8kb to", `t:4: the size is "8k"`},
		{someGOAL, "nic 0", "nic", "t:4: \"nic\" is not tag, cpu or nic with a number"},
		{someGOAL, "rank 1", "rank 0", "t:7: rank 0 has a second block"},
		{someGOAL, "5\n}", "5", "the file ends inside a rank's block"},
		{someGOAL, "rank 1", "/* rank 1", "begins on line 7 has no end"},
		{someGOAL, "num_ranks 2", "num_ranks 99999999999", "t:1: num_ranks is"},
		{someVEF, "VEF3 3 2", "VEF3 3 5", "t:1: the header counts 5 point-to-point messages, but the file has 2"},
		{someVEF, "VEF3 3 2", "VEF3 3 50000000", "t:1: the trace has more than the limit"},
		{someVEF, " 0 1000", "", "t:1: a VEF trace starts with 7 or 8 words"},
		{someVEF, "0 0 1 100", "0 0 3 100", `t:4: the task is "3"`},
		{someVEF, " 4 50", " 8 50", "t:4: the kind of dependency"},
		{someVEF, "2 7 0", "2 7 5", "t:6: it waits for message 5, which is not"},
		{someVEF, "2 7 0", "1 7 0", "t:6: it waits for task 1 to send message 0, but task 0 does that"},
		{someVEF, "9 G0", "9 G1", "t:7: it waits for the collective G1"},
		{someVEF, "C1 2 1", "C1 2 1 0", "t:5: G0 has records of 2 tasks, but its communicator has 3"},
		{someVEF, "C1 2 1", "C1 2 0", "t:6: task 1 is no member"},
		{someVEF, "2 0 64", "2 64 0", "t:5: the sizes of the broadcast G0 show 2 tasks to be its root"},
		{someVEF, "\n1 2", "\n0 2", "t:7: two messages have the id 0"},
		{someTable, "MODEL", "HYBRID_TRANSFORMER_FWD_IN_BCKWD 8", `t:1: unknown setting "8"`},
		{someTable, "\n2\n", "\n3\n", "t:2: the table counts 3 layers"},
		{someTable, "ALLGATHER", "ALLGATER", `t:3: unknown collective "ALLGATER"; did you mean "ALLGATHER"?`},
		{someTable, " 0 1\nb", " 0\nb", "t:3: a layer has 12 columns"},
		{someTable, "MODEL", "time,size", "give its format"},
	} {
		refuses(t, Source{Path: kit.File(t, "t", strings.Replace(c.text, c.from, c.to, 1))}, c.want)
	}
	longerThanABuffer := "num_ranks 2\r\n" + strings.Repeat("\r\n", 5000) + "x\r"
	refuses(t, Source{Path: kit.File(t, "t", longerThanABuffer), Format: "goal"}, `t:5002: "x" stands outside`)
	refuses(t, Source{Path: kit.File(t, "t", someGOAL), Replicate: true}, "cannot be replicated")
	refuses(t, Source{Path: kit.File(t, "t", someGOAL), Format: "vef"}, "t:1: a VEF trace starts with")
}
