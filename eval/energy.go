package eval

import (
	"slices"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/catalogue"
)

// Draw is what one kind of part draws in one state, as a mean over the whole run.
type Draw struct {
	// Part is switches, nics, cables or nodes.
	Part string `json:"part"`
	// State is that of the link, or fixed for what does not sleep with it. A node's is idle or busy.
	State string  `json:"state"`
	Watts float64 `json:"watts"`
	// Joules is set for a workload that ends.
	Joules float64 `json:"joules,omitempty"`
}

// The parts of the network, which index partWatts.
const (
	switches = iota
	nics
	cables
)

var partNames = [...]string{"switches", "nics", "cables"}

type partWatts [len(partNames)]float64

// linkDraw is the watts that follow the state of one kind of cable.
type linkDraw struct {
	watts   partWatts
	profile *model.Profile // nil if it never sleeps
}

func (l linkDraw) ratios() (low, deep float64) {
	switch {
	case l.profile == nil:
		return 1, 1
	case l.profile.Deep == nil:
		return l.profile.Ratio, l.profile.Ratio
	}
	return l.profile.Ratio, l.profile.Deep.Ratio
}

// power returns the network's mean draw in a simulation.
func (b *bill) power(c model.Counters) model.Estimate {
	power := model.Estimate{Mean: b.watts}
	for _, use := range c.Cables {
		link := b.links[cableKind{use.Tier, use.Metres}]
		low, deep := link.ratios()
		for _, watts := range link.watts {
			power.Mean -= float64(watts * (float64((1-low)*(use.LowPower-use.Deep)) + float64((1-deep)*use.Deep)))
			power.HalfWidth += float64(watts * (1 - min(low, deep)) * c.LowPower.HalfWidth)
		}
	}
	return power
}

// draws breaks that down. The rows are the same for every simulation.
func (b *bill) draws(c model.Counters) (rows []Draw) {
	states := []string{"fixed", "sending", "idle", "entering", "low-power", "deep", "waking"}
	for part, name := range partNames {
		watts := make([]float64, len(states))
		watts[0] = b.byPart[part]
		for _, use := range c.Cables {
			link := b.links[cableKind{use.Tier, use.Metres}]
			low, deep := link.ratios()
			for state, share := range []float64{-1, use.Utilisation, use.Idle, use.Entering, low * (use.LowPower - use.Deep), deep * use.Deep, use.Waking} {
				watts[state] += float64(share * link.watts[part])
			}
		}
		for state := range states {
			rows = append(rows, Draw{Part: name, State: states[state], Watts: watts[state]})
		}
	}
	return rows
}

func withoutNothing(rows []Draw) []Draw {
	const rounding = 1e-6 // watts
	return slices.DeleteFunc(slices.Clone(rows), func(d Draw) bool { return d.Watts < rounding })
}

func (v *evaluation) addPower(o Outcome, power model.Estimate) {
	o.set("power_w", power, 1)
	o.set("tco_usd", power, usdPerWatt(v.Design.Catalogue))
	o.Metrics["tco_usd"] += v.bill.usd
	o.set("energy_saving", model.Estimate{Mean: v.bill.watts - power.Mean, HalfWidth: power.HalfWidth}, 1/max(v.bill.watts, 1e-9))
	if !v.bill.sleeps { // these are then exact
		for _, name := range []string{"power_w", "tco_usd", "energy_saving"} {
			delete(o.Intervals, name)
		}
	}
}

const secondsInAnHour = 3600

func seconds(picoseconds float64) float64 { return picoseconds / float64(unit.Second) }

// nodeDraws returns the draw of the hosts while a workload that ends runs. A host is as busy as the mean of its xPUs.
func (v *evaluation) nodeDraws(c model.Counters) (idle, busy Draw) {
	hosts := v.bill.hosts
	working := c.Computing / float64(c.Runtime) / float64(hosts.XPUs)
	return Draw{Part: "nodes", State: "idle", Watts: hosts.IdleWatts * (1 - working)},
		Draw{Part: "nodes", State: "busy", Watts: hosts.BusyWatts * working}
}

// lifeHours returns the time over which a machine is written off.
func lifeHours(c catalogue.Catalogue) float64 {
	const hoursInAYear = 8766
	return c.Years * hoursInAYear
}

// usdPerWatt returns the price of drawing one watt for that long.
func usdPerWatt(c catalogue.Catalogue) float64 { return lifeHours(c) * c.USDPerKWh / 1000 }

// joules returns what the network and the whole system use for a workload that ends.
func (v *evaluation) joules(c model.Counters) (network, system float64) {
	idle, busy := v.nodeDraws(c)
	watts := v.bill.power(c).Mean
	time := seconds(float64(c.Runtime))
	return watts * time, (watts + idle.Watts + busy.Watts) * time
}

// addEnergy adds the figures of a workload that ends, against a run of it with links always on.
func (v *evaluation) addEnergy(o *Outcome, c, alwaysOn model.Counters) {
	time := seconds(float64(c.Runtime))
	idle, busy := v.nodeDraws(c)
	o.Energy = append(o.Energy, idle, busy)
	for i := range o.Energy {
		o.Energy[i].Joules = o.Energy[i].Watts * time
	}
	network, system := v.joules(c)
	networkAwake, systemAwake := v.joules(alwaysOn)
	saving := func(used, awake float64) float64 { return (awake - used) / max(awake, 1e-300) }
	o.Metrics["network_energy_j"], o.Metrics["network_energy_saving"] = network, saving(network, networkAwake)
	o.Metrics["system_energy_j"], o.Metrics["energy_saving"] = system, saving(system, systemAwake)
	o.Metrics["system_power_w"] = system / time

	overLife := v.bill.systemUSD() + float64(system/time*usdPerWatt(v.Design.Catalogue))
	o.Metrics["system_tco_usd"] = overLife
	if life := lifeHours(v.Design.Catalogue) * secondsInAnHour; life > 0 {
		o.Metrics["usd_per_run"] = overLife * time / life
	}
}
