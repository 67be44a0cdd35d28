package cost_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval/cost"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

const rate = 100 * unit.Gbps

func part(name string, usd, watts float64) catalogue.Part {
	return catalogue.Part{Name: name, Rate: rate, USD: usd, Watts: watts}
}

// design has a catalogue with round figures, in which the cheapest part of each kind will not do.
func design() *spaces.Design {
	d := &spaces.Design{Catalogue: catalogue.Catalogue{
		Switches: []catalogue.SwitchPart{
			{Part: part("small", 1, 1), Ports: 3},
			{Part: part("dear", 9000, 1), Ports: 16},
			{Part: part("right", 1000, 0), Ports: 8, USDPerPort: 100, WattsPerPort: 5},
		},
		NICs: []catalogue.NICPart{{Part: part("nic", 200, 10)}},
		Cables: []catalogue.CablePart{
			{Part: part("short", 1, 0), Reach: 1},
			{Part: part("long", 30, 2), Reach: 10, USDPerMetre: 5},
		},
		Extras:    catalogue.Extras{VCs: 4, Buffer: 4096, PerVC: 0.01, PerBuffer: 0.1, PerSpeedup: 0.5},
		Inside:    catalogue.Inside{LinkUSD: 1, SwitchUSD: 2, BoardXPUs: 8, SwitchXPUs: 8},
		Endpoint:  catalogue.Computer{USD: 5000, IdleWatts: 100, BusyWatts: 300},
		PortShare: 0.5, USDPerKWh: 0.1, Years: 2,
	}}
	d.Switch = model.Switch{VCs: 4, Buffer: 1024, Speedup: 1}
	return d
}

// ring has 4 switches of 4 ports, and 12 cables of 2 m, of which 8 lead to an endpoint.
func ring(rate unit.Rate) cost.Machine {
	return cost.Machine{XPUs: 8, Structure: model.Structure{
		Boxes:  []model.Boxes{{Ports: 4, Rate: rate, Count: 4}},
		Cables: []model.Cables{{Tier: "all", Metres: 2, Rate: rate, Count: 12, NICs: 8}},
	}}
}

const (
	switchUSD = 4 * (1000 + 4*100)
	ringUSD   = switchUSD + 8*200 + 12*(30+2*5)
	ringWatts = 4*4*5 + 8*10 + 12*2
)

func TestABillBuysTheCheapestPartsThatWillDo(t *testing.T) {
	bill := testkit.Must(cost.NewBill(design(), ring(rate)))
	testkit.Near(t, "the price", bill.USD, ringUSD, 0)
	testkit.Near(t, "the draw", bill.Watts, ringWatts, 0)
	testkit.Near(t, "the price with the nodes", bill.SystemUSD(), ringUSD+8*5000, 0)
	var names []string
	for _, line := range bill.Parts {
		names = append(names, line.Part)
	}
	if got := strings.Join(names, " "); got != "right nic long" {
		t.Errorf("it buys %s", got)
	}
}

func TestALinkFasterThanAnyPartGangsSeveral(t *testing.T) {
	bill := testkit.Must(cost.NewBill(design(), ring(2*rate)))
	testkit.Near(t, "the price", bill.USD, 4*(1000+8*100)+16*200+24*(30+2*5), 0)
}

func TestASwitchPaysForMoreThanTheUsual(t *testing.T) {
	d := design()
	d.Switch = model.Switch{VCs: 8, Buffer: 1024, Speedup: 1.5} // 4 more VCs, and twice the buffer
	bill := testkit.Must(cost.NewBill(d, ring(rate)))
	testkit.Near(t, "the surcharge", bill.USD-ringUSD, switchUSD*(4*0.01+0.1+0.5*0.5), 1e-9)
}

func TestTheInsidesOfHostsAreNoPartOfTheFabric(t *testing.T) {
	machine := ring(rate)
	machine.Hosts = model.Hosts{Count: 2, XPUs: 4, Bandwidth: rate}
	bill := testkit.Must(cost.NewBill(design(), machine))
	testkit.Near(t, "the fabric", bill.FabricUSD, ringUSD, 0)
	testkit.Near(t, "the insides", bill.USD-bill.FabricUSD, 8*100*(1+2), 0)
}

func TestAMissingPartIsNamed(t *testing.T) {
	for want, change := range map[string]func(*model.Structure){
		"no switch with 17 ports":   func(s *model.Structure) { s.Boxes[0].Ports = 17 },
		"100Gbps that reaches 11 m": func(s *model.Structure) { s.Cables[0].Metres = 11 },
	} {
		machine := ring(rate)
		change(&machine.Structure)
		_, err := cost.NewBill(design(), machine)
		if _, refused := errors.AsType[*model.Refusal](err); !refused || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a refusal with %q", err, want)
		}
	}
}

func TestSleepSavesOnlyWhatFollowsTheLinks(t *testing.T) {
	d := design()
	d.Power = model.Power{Policy: "pdt", Profile: &model.Profile{Ratio: 0.5, Deep: &model.DeepMode{Ratio: 0.1}}}
	bill := testkit.Must(cost.NewBill(d, ring(rate)))
	c := &model.Counters{Cables: []model.CableUse{{
		Tier: "all", Metres: 2, States: model.States{Utilisation: 0.3, Idle: 0.1, LowPower: 0.6, Deep: 0.2},
	}}}
	c.Runtime = int64(2 * unit.Second)
	c.Computing = 8 * float64(unit.Second) // each node for half of the run

	const following = 12*2 + 0.5*(16*5+8*10)
	const watts = ringWatts - following*(0.4*0.5+0.2*0.9)
	const joules = 2 * (watts + 8*(100+300)/2)
	testkit.Near(t, "the draw", bill.Power(c).Mean, watts, 1e-9)
	testkit.Near(t, "the network's energy", bill.NetworkJoules(c), 2*watts, 1e-9)
	testkit.Near(t, "the system's energy", bill.SystemJoules(c), joules, 1e-9)
	var rowWatts, rowJoules float64
	for _, row := range bill.NetworkDraws(c) {
		rowWatts += row.Watts
	}
	for _, row := range bill.SystemDraws(c) {
		rowJoules += row.Joules
	}
	testkit.Near(t, "the rows' watts", rowWatts, watts, 1e-9)
	testkit.Near(t, "the rows' joules", rowJoules, joules, 1e-9)
}

func TestAWattCostsItsKilowattHours(t *testing.T) {
	testkit.Near(t, "two years of a watt", cost.USDPerWatt(design().Catalogue), 2*365.25*24/1000*0.1, 1e-12)
}
