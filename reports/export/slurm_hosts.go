package export

import (
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
)

var slurmName = input.Pattern(`^[A-Za-z][\w.-]*$`)

// slurmHosts writes a network whose file names its hosts. Each switch stands above those that are one link nearer to
// the hosts.
func slurmHosts(f *file, m *simcore.Machine) {
	f.linef("# For TopologyPlugin=topology/tree. A host with several adapters stands under the switch of each.")
	hosts := map[int32][]string{}
	peers := map[int32][]int32{}
	nameless := map[int32]bool{}
	for w := range wires(m.Fabric) {
		switch {
		case !w.from.host:
			peers[w.from.index] = append(peers[w.from.index], w.to.index)
			peers[w.to.index] = append(peers[w.to.index], w.from.index)
		case slurmName().MatchString(m.Shape.Names.Hosts[w.from.index]):
			hosts[w.to.index] = append(hosts[w.to.index], m.Shape.Names.Hosts[w.from.index])
		default:
			nameless[w.from.index] = true
			hosts[w.to.index] = slices.Clip(hosts[w.to.index]) // it is a leaf all the same
		}
	}
	if len(nameless) > 0 {
		f.warnf("%d endpoints name no host, and are left out", len(nameless))
	}
	placed := map[int32]bool{}
	var level, tops []int32
	for _, leaf := range slices.Sorted(maps.Keys(hosts)) {
		placed[leaf] = true
		if len(hosts[leaf]) > 0 {
			level = append(level, leaf)
			names := slices.Compact(slices.Sorted(slices.Values(hosts[leaf])))
			f.linef("SwitchName=%s%d Nodes=%s", switchPrefix, leaf, strings.Join(names, ","))
		}
	}
	for len(level) > 0 {
		children := map[int32][]int32{}
		for _, s := range level {
			above := slices.DeleteFunc(peers[s], func(peer int32) bool { return placed[peer] })
			if len(above) == 0 {
				tops = append(tops, s)
			}
			for _, parent := range above {
				children[parent] = append(children[parent], s)
			}
		}
		level = slices.Sorted(maps.Keys(children))
		for _, s := range level {
			placed[s] = true
			f.linef("SwitchName=%s%d Switches=%s", switchPrefix, s, hostList(switchPrefix, slices.Compact(children[s])))
		}
	}
	if len(tops) > 1 {
		slices.Sort(tops)
		f.linef("SwitchName=root Switches=%s", hostList(switchPrefix, tops))
		f.warnf("topology.conf holds only trees, so a made-up root stands above the %d highest switches, "+
			"and links within a level are left out", len(tops))
	}
}
