package trace

import (
	"fmt"
	"strings"
	"testing"

	kit "github.com/netdse/netdse/internal/testkit"
)

const simAITable = `HYBRID_TRANSFORMER_FWD_IN_BCKWD model_parallel_NPU_group: 2 ep: 2 pp: 2 vpp: 1 ga: 2 all_gpus: 8 ` +
	`checkpoints: 1 0 checkpoint_initiates: 1 1 pp_comm: 64
2
a -1 10 ALLGATHER 8 20 ALLTOALL_EP 4 30 REDUCESCATTER_DP_EP 12 1
a -1 11 BROADCAST 2 21 ALLREDUCE 16 31 ALLREDUCE 32 1
`

func TestATableMayBeSavedInAnyUsualWay(t *testing.T) {
	want := mustLoadText(t, simAITable).Scalable.Digest
	for _, changes := range [][]string{
		{" ", ","}, {" ", ", "}, {" ", ";", "\n", ";;\n;;;\n"}, {": ", ":"}, {": ", "="}, {" ", "\t", "\n", "\t\t\r\n"},
		{"HYBRID", "# a title\n\nHYBRID"}, {"\na ", "\n\"a b\" "}, {"pp_comm: 64", "mode: 1 pp_comm 64.0"},
		{simAITable, strings.ToLower(simAITable)},
	} {
		if other := strings.NewReplacer(changes...).Replace(simAITable); mustLoadText(t, other).Scalable.Digest != want {
			t.Errorf("%q gives another trace", other)
		}
	}
}

func TestEverySettingOfATableIsInItsDigest(t *testing.T) {
	seen := map[string]string{}
	for _, change := range [][2]string{
		{"", ""}, {"group: 2", "group: 1"}, {"ep: 2", "ep: 1"}, {"pp: 2", "pp: 1"}, {"ga: 2", "ga: 1"}, {"64", "65"},
		{"s: 1 0", "s: 1 1"}, {"s: 1 1", "s: 0"}, {"GATHER 8", "GATHER 7"}, {"ALL_EP", "ALL"}, {"21", "22"},
	} {
		digest := mustLoadText(t, strings.Replace(simAITable, change[0], change[1], 1)).Scalable.Digest
		if earlier, ok := seen[digest]; ok {
			t.Errorf("%q and %q give one digest", earlier, change[1])
		}
		seen[digest] = change[1]
	}
}

func TestABadTableNamesItsPlaceAndCause(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"_FWD_IN_BCKWD", "S", `t:1: unknown strategy "HYBRID_TRANSFORMERS"; did you mean "HYBRID_TRANSFORMER"?`},
		{"model_parallel_NPU_group: 2", "", "t:1: HYBRID_TRANSFORMER_FWD_IN_BCKWD needs the size of its groups"},
		{"ep: 2", "cp: 2", `t:1: unknown setting "cp"`},
		{"ep: 2", "ep: 0", `t:1: ep is "0"`},
		{"gpus: 8", "gpus: 12", "all_gpus: the table needs a multiple of 8 ranks"},
		{"s: 1 0", "s: 1 2", "t:1: the checkpoints name layer 2"},
		{"s: 1 0", "s: 0", "t:1: checkpoint_initiates names layer 1, and no checkpoint"},
		{"\n2\n", "\n1\n", "t:2: the table counts 1 layers, and line 4 holds one more"},
		{"E 32", "E 1,032", `t:4: the size is "1,032"`},
		{"ALL_EP", "ALL_CP", `t:3: unknown collective "ALLTOALL_CP"`},
	} {
		refuses(t, Source{Path: kit.File(t, "t", strings.Replace(simAITable, c.from, c.to, 1))}, c.want)
	}
}

func TestATableRefusesAJobThatItDoesNotFit(t *testing.T) {
	byDimension := strings.Replace(someTable, "MODEL", "HYBRID_DATA_MODEL", 1)
	for text, want := range map[string]string{simAITable: "a multiple of 8 ranks", byDimension: "set dimensions"} {
		if _, err := mustLoadText(t, text).Scalable.Graph(12, nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
