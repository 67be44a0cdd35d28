// Package twinswitch builds each switch of a tree from two chips that an internal link joins.
package twinswitch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// Tier is that of the links between the two chips of a switch.
const Tier = "internal"

// The words that ask for a split to be found.
const (
	optimal = "optimal"
	worst   = "worst"
)

// Partition says which ports of a switch go on which chip, at each stage of a tree. The ports are numbered down, then
// up, then spare.
type Partition struct {
	// Ports is that of a switch, made even.
	Ports int

	aim    twin.Aim     // what to look for, if splits is nil
	splits []twin.Split // by stage
}

// ParsePartition reads the value of switch.split, for switches of so many ports. That is "optimal", "worst", or the
// ports of chip 0: one list for all stages, or one for each with "/" between them.
func ParsePartition(text string, ports, stages int) (*Partition, error) {
	const mostPorts = 512
	if ports > mostPorts {
		return nil, fmt.Errorf("a twin switch may have %d ports at most, and these have %d", mostPorts, ports)
	}
	p := &Partition{Ports: ports + ports%2}
	if !strings.ContainsAny(text, "0123456789") {
		i, err := input.Match("split", text, []string{optimal, worst})
		if err != nil {
			return nil, err
		}
		p.aim = [...]twin.Aim{twin.Fewest, twin.Most}[i]
		return p, nil
	}
	for list := range strings.SplitSeq(text, "/") {
		split, err := parseSplit(list, p.Ports)
		if err != nil {
			return nil, err
		}
		p.splits = append(p.splits, split)
	}
	if len(p.splits) == 1 {
		p.splits = slices.Repeat(p.splits, stages)
	}
	if len(p.splits) != stages {
		return nil, fmt.Errorf("it lists %d stages, and the tree has %d", len(p.splits), stages)
	}
	return p, nil
}

// parseSplit reads the list of the ports that are on chip 0.
func parseSplit(list string, ports int) (twin.Split, error) {
	chipOf := slices.Repeat(twin.Split{1}, ports)
	words := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, word := range words {
		port, err := strconv.Atoi(word)
		if err != nil || port < 0 || port >= ports {
			return nil, fmt.Errorf("%s is not among the ports 0 to %d", input.Quote(word), ports-1)
		}
		if chipOf[port] == 0 {
			return nil, fmt.Errorf("port %d is listed twice", port)
		}
		chipOf[port] = 0
	}
	if len(words) != ports/2 {
		quoted := input.Quote(strings.TrimSpace(list))
		return nil, fmt.Errorf("%s puts %d ports on chip 0, but each chip has %d", quoted, len(words), ports/2)
	}
	return chipOf, nil
}

// SeeksBest reports whether the optimal split is asked for, and has not been found yet.
func (p *Partition) SeeksBest() bool { return p.splits == nil && p.aim == twin.Fewest }

// String returns the partition in one spelling, which ParsePartition reads.
func (p *Partition) String() string {
	switch {
	case p.splits != nil:
		return formatSplits(p.splits)
	case p.SeeksBest():
		return optimal
	}
	return worst
}

func formatSplits(splits []twin.Split) string {
	lists := make([]string, len(splits))
	for stage, split := range splits {
		lists[stage] = strings.Trim(fmt.Sprint(split.Ports()), "[]")
	}
	if slices.Min(lists) == slices.Max(lists) {
		return lists[0]
	}
	return strings.Join(lists, " / ")
}
