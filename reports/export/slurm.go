package export

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/model"
)

// writeSlurm writes the topology.conf of Slurm's tree plugin.
func writeSlurm(f *file, d *design, m *simcore.Machine) error {
	f.warnOfFaults(m)
	f.heading("#", d)
	if found := parallel(bundles(m.Fabric)); found != "" {
		f.warnf("%s, and topology.conf cannot count cables: loaded back, it has one for each pair", found)
	}
	if names := m.Shape.Names; names != nil && slices.ContainsFunc(names.Hosts, slurmName().MatchString) {
		slurmHosts(f, m)
		return nil
	}
	f.linef("# For TopologyPlugin=topology/tree. The number in a node's name is its endpoint.")
	if m.Shape.Stages > 0 {
		slurmTree(f, m)
		return nil
	}
	return slurmGroups(f, m)
}

func slurmTree(f *file, m *simcore.Machine) {
	graph := m.Fabric
	prefix := switchPrefix
	chips := int32(1)
	if m.Network.Switch.Architecture == model.Twin {
		prefix = "twin"
		chips = 2
		f.warnf("Slurm sees each twin switch as one: twinN stands for the chips s(2N) and s(2N+1)")
	}
	level := slurmLeaves(f, m, prefix, chips)
	placed := map[int32]bool{}
	for len(level) > 0 {
		for _, s := range level {
			placed[s] = true
		}
		children := map[int32][]int32{}
		for _, s := range level {
			for link := graph.Out(s*chips, 0); link < graph.Out((s+1)*chips, 0); link++ {
				if l := graph.Link(link); l.Kind != fabric.Unwired && !placed[l.To/chips] {
					children[l.To/chips] = append(children[l.To/chips], s)
				}
			}
		}
		level = slices.Sorted(maps.Keys(children))
		for _, s := range level {
			f.linef("SwitchName=%s%d Switches=%s", prefix, s, hostList(prefix, slices.Compact(children[s])))
		}
	}
}

// slurmLeaves writes, and returns, the switches that have endpoints. A switch is so many chips.
func slurmLeaves(f *file, m *simcore.Machine, prefix string, chips int32) []int32 {
	graph := m.Fabric
	hosts := map[int32][]int32{}
	for endpoint := range int32(graph.Endpoints()) {
		if !m.Bought(graph.Injection(endpoint)) { // Slurm knows no such node
			continue
		}
		leaf := graph.Home(endpoint) / chips
		hosts[leaf] = append(hosts[leaf], endpoint)
	}
	leaves := slices.Sorted(maps.Keys(hosts))
	for _, leaf := range leaves {
		f.linef("SwitchName=%s%d Nodes=%s", prefix, leaf, hostList(hostPrefix, hosts[leaf]))
	}
	return leaves
}

// slurmGroups keeps of any other network what a tree can say: which endpoints share a switch, and which switches a
// group.
func slurmGroups(f *file, m *simcore.Machine) error {
	graph := m.Fabric
	leaves := slurmLeaves(f, m, switchPrefix, 1)
	members := map[int][]int32{}
	for _, leaf := range leaves {
		members[graph.Chip(leaf).Group] = append(members[graph.Chip(leaf).Group], leaf)
	}
	const lost = "topology.conf holds only trees, so the links between switches are left out. "
	switch {
	case len(members) > 1 && len(members) < len(leaves) && members[0] == nil:
		groups := make([]int32, len(members))
		for i, group := range slices.Sorted(maps.Keys(members)) {
			groups[i] = int32(i)
			f.linef("SwitchName=group%d Switches=%s", i, hostList(switchPrefix, members[group]))
		}
		f.linef("SwitchName=root Switches=%s", hostList("group", groups))
		f.warnf(lost+"The %d switches are leaves below %d made-up switches, one for each group, and a made-up root: "+
			"Slurm takes all groups to be equally far apart",
			len(leaves), len(groups))
	case slices.ContainsFunc(leaves, func(leaf int32) bool { return graph.Chip(leaf).Endpoints > 1 }):
		f.linef("SwitchName=root Switches=%s", hostList(switchPrefix, leaves))
		f.warnf(lost+"The %d switches are leaves below a made-up root: Slurm takes all of them to be equally far apart",
			len(leaves))
	default:
		return f.refusef("topology.conf holds only trees, and this %s has one endpoint on each switch, "+
			"so a tree would say nothing of which are near each other",
			m.Network.Topology.Family)
	}
	return nil
}

// hostList writes rising numbers as Slurm does: "node[0-3,12]".
func hostList(prefix string, numbers []int32) string {
	if len(numbers) == 1 {
		return fmt.Sprint(prefix, numbers[0])
	}
	var runs []string
	for len(numbers) > 0 {
		length := 1
		for length < len(numbers) && numbers[length] == numbers[length-1]+1 {
			length++
		}
		run := strconv.Itoa(int(numbers[0]))
		if length > 1 {
			run += fmt.Sprint("-", numbers[length-1])
		}
		runs = append(runs, run)
		numbers = numbers[length:]
	}
	return prefix + "[" + strings.Join(runs, ",") + "]"
}
