package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

// addFitted adds to a result's settings those of the names that its design has a value for without spelling it out,
// such as the radix that it needs or the latency of its cables.
func addFitted(settings map[string]Setting, names []string, r *Result, registry simcore.Registry) {
	if r.Design == nil {
		return
	}
	f := fitting{design: r.Design, metrics: r.Metrics, settings: settings, registry: registry}
	for _, name := range names {
		if _, spelt := settings[name]; spelt || !strings.Contains(name, ".") {
			continue
		}
		if value := f.value(name); value != nil {
			settings[name] = Setting{Words: []string{fmt.Sprint(value)}}
		}
	}
}

// fitting finds the values that a resolved design leaves out. Each method returns nil for one that the design lacks.
type fitting struct {
	design   *spaces.Design
	metrics  Values
	settings map[string]Setting
	registry simcore.Registry
}

func (f fitting) value(path string) any {
	d := f.design
	switch path {
	case "topology.radix":
		if radix, known := f.metrics[metric.Radix]; known {
			return radix
		}
		return nil
	case "topology.planes":
		return max(1, d.Topology.Planes)
	case "topology.n":
		return f.dimensions()
	case "switch.flit":
		return model.DefaultFlit
	case "link.latency":
		return f.longestLatency(func(tier string) bool { return d.Link.Tiers[tier].Latency == nil })
	case "host.xpus", "host.nics", "host.bandwidth":
		return f.host(path)
	case "workload.ranks":
		return f.workload(path)
	}
	if rest, isTier := strings.CutPrefix(path, "link.tiers."); isTier {
		tier, key, _ := strings.Cut(rest, ".")
		return f.tier(tier, key)
	}
	if text, isZero := zeroDefaults()[path]; isZero && f.hasSectionOf(path) {
		return text
	}
	if strings.HasPrefix(path, "workload.") {
		return f.workload(path)
	}
	return nil
}

// zeroDefaults holds the keys that a design leaves out when they have their default, since that is 0 or false.
var zeroDefaults = sync.OnceValue(func() map[string]string {
	defaults := map[string]string{}
	for _, key := range spaces.Keys() {
		q, err := formula.ParseQuantity(key.Default)
		if key.Default == "false" || err == nil && q.Value == 0 {
			defaults[key.Path] = key.Default
		}
	}
	return defaults
})

func (f fitting) hasSectionOf(path string) bool {
	section := path[:strings.LastIndex(path, ".")+1]
	for other := range f.settings {
		if key, within := strings.CutPrefix(other, section); within && !strings.Contains(key, ".") {
			return true
		}
	}
	return false
}

// blueprint fits the design again, which stored results need in any case. It returns nil if that fails.
func (f fitting) blueprint() (b *simcore.Blueprint) {
	_ = guard(func() (err error) {
		b, err = f.registry.Fit(f.design.Network, f.design.Jobs(), f.design.Simulation.Memory)
		return err
	})
	return b
}

// dimensions is for the families in which n stands for the length of dims.
func (f fitting) dimensions() any {
	family, _ := f.registry.Family(f.design.Topology.Family)
	dims, hasDims := f.settings["topology.dims"]
	if !hasDims || !slices.ContainsFunc(family.Params, func(decl param.Decl) bool { return decl.Name == "n" }) {
		return nil
	}
	return len(dims.Words)
}

// longestLatency returns that of the slowest cable in some tiers.
func (f fitting) longestLatency(counts func(tier string) bool) any {
	b := f.blueprint()
	if b == nil || b.Footprint == 0 { // it is infeasible, perhaps for its size
		return nil
	}
	machine, err := b.Build()
	if err != nil {
		return nil
	}
	longest := unit.Time(-1)
	tiers := machine.Fabric.Tiers()
	for id := range int32(machine.Fabric.Links()) {
		if link := machine.Fabric.Link(id); link.Kind != fabric.Unwired && counts(tiers[link.Tier]) {
			longest = max(longest, link.Latency)
		}
	}
	if longest < 0 {
		return nil
	}
	return longest
}

// host is for a design without a host section: its family may have hosts, and otherwise each endpoint is one.
func (f fitting) host(path string) any {
	b := f.blueprint()
	if b == nil {
		return nil
	}
	hosts := b.Hosts()
	switch {
	case path != "host.bandwidth":
		return max(1, hosts.XPUs)
	case hosts.XPUs > 1:
		return hosts.Bandwidth
	}
	return nil
}

func (f fitting) workload(path string) any {
	w := f.design.Workload
	b := f.blueprint()
	if w == nil || w.Jobs != nil || b == nil {
		return nil
	}
	all, err := b.Ranks(*w)
	if err != nil {
		return nil
	}
	key := strings.TrimPrefix(path, "workload.")
	if key == "ranks" {
		return all[0].Count
	}
	if values := w.AppValues(f.registry.Apps, all[0].Count); values.Has(key) {
		return values.Text(key)
	}
	return nil
}

// tier returns what is in force on a tier that does not override a key.
func (f fitting) tier(name, key string) any {
	b := f.blueprint()
	if b == nil || !model.HasTier(b.Shape.Tiers, name) {
		return nil
	}
	own := f.design.Link.Tiers[name]
	switch key {
	case "rate":
		return b.TierRate(name)
	case "latency":
		return f.longestLatency(func(tier string) bool { return tier == name })
	case "parallel":
		return max(1, own.Parallel)
	case "vcs":
		return cmp.Or(own.VCs, f.design.Switch.VCs)
	}
	inheritsPower := strings.HasPrefix(key, "power.") && own.Power == nil && name != fabric.HostTier
	if general, known := f.settings[key]; known && inheritsPower {
		return general.String()
	}
	return nil
}
