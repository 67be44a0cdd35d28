package declared_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/cmd/internal/manual/declared"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

func TestAFamilysKeysAreGivenAsAStudyWritesThem(t *testing.T) {
	star := topology.Family{Name: "star", Tiers: []string{"spoke"}, Params: []param.Decl{
		{Name: "leaves", Min: 2, Max: 64, Default: param.Int(4), Help: "leaf switches"},
		{Name: "seed"},
		{Name: "hub", Kind: param.TextKind, Options: []string{"one", "two"}},
		{Name: "path", Kind: param.PathKind},
	}}
	got := declared.Families(simcore.Registry{Families: []topology.Family{star}})[0]
	want := []declared.Key{
		{Name: "leaves", Default: "4", Range: "2 to 64", Help: "leaf switches"},
		{Name: "seed", Range: "from 0"},
		{Name: "hub", Range: "one, two"},
		{Name: "path"},
	}
	if !slices.Equal(got.Keys, want) {
		t.Errorf("got the keys %v, want %v", got.Keys, want)
	}
	if wantTiers := []string{"endpoint", "spoke"}; !slices.Equal(got.Tiers, wantTiers) {
		t.Errorf("got the tiers %v, want %v", got.Tiers, wantTiers)
	}
}
