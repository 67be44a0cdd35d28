package eval_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/spaces"
)

func TestEachTierSleepsByTheProfileForItsRate(t *testing.T) {
	const study = "topology: {family: torus, dims: [3, 3]}\npower: pdt\n" +
		"link: {rate: 10Gbps, tiers: {dim0: {rate: 100Gbps}, dim1: {rate: 800Gbps, power: perfbound}}}"
	design := testkit.Must(inspectUnder(t, study, "")).Design
	for tier, want := range map[string]string{
		"endpoint": "10gbase-t", "dim0": "100g-fast-wake", "dim1": "400g-fast-wake",
	} {
		if got := design.Tier(tier).Power.Profile.Name; got != want {
			t.Errorf("%s has the profile %s, want %s", tier, got, want)
		}
	}
}

func TestAllProfilesAreThoseForTheRate(t *testing.T) {
	const text = "topology: {family: torus, dims: [3]}\nlink: {rate: 100Gbps}\npower: {profile: {choose: all}}"
	study := testkit.Must(spaces.Read(strings.NewReader(text), "s.yaml", spaces.Options{}))
	var got []string
	for option := range int(study.Size()) {
		if design, _, err := study.Design(search.Genome{option}); err == nil {
			got = append(got, design.Power.Profile.Name)
		}
	}
	if want := []string{"100g-fast-wake", "100g-deep-sleep", "100g-dual"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestABandwidthIsLabelledAsItWasTyped(t *testing.T) {
	for choice, want := range map[string]string{
		"{choose: [50 GB/s, 800Gbps]}":          "50GB/s",
		"{choose: [400 Gb/s, 100GB/s]}":         "400Gbps",
		"{from: 25GB/s, to: 100GB/s, times: 2}": "25GB/s",
		"{expr: '2 * b'}":                       "60GB/s",
	} {
		got := testkit.Must(inspectUnder(t,
			"topology: {family: torus, dims: [3]}\nvariables: {b: 30GB/s}\nlink: {rate: "+choice+"}", ""))
		if got.Label != "torus 3 "+want || got.Choices["link.rate"] != want {
			t.Errorf("%s gives the label %q and the choices %v, want %s", choice, got.Label, got.Choices, want)
		}
	}
}
