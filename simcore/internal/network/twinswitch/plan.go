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

// Tier is that of the links between two chips of a switch.
const Tier = "internal"

// Plan says which ports of a switch go on which chip. The ports are numbered down, then up, then spare.
type Plan struct {
	// Ports is that of a switch, made even.
	Ports  int
	aim    twin.Aim
	splits []twin.Split // by stage; nil if they are to be found
}

const mostPorts = 512

// NewPlan reads the value of switch.split, for switches of so many ports.
func NewPlan(text string, ports, stages int) (*Plan, error) {
	p := &Plan{Ports: ports + ports%2}
	if ports > mostPorts {
		return nil, fmt.Errorf("a twin switch may have %d ports at most, and these have %d", mostPorts, ports)
	}
	if !strings.ContainsAny(text, "0123456789") {
		i, err := input.Match("split", text, []string{"optimal", "worst"})
		p.aim = [...]twin.Aim{twin.Fewest, twin.Most}[i]
		return p, err
	}
	for list := range strings.SplitSeq(text, "/") {
		split, err := p.parse(list)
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

func (p *Plan) parse(list string) (twin.Split, error) {
	split := slices.Repeat(twin.Split{1}, p.Ports)
	words := strings.Fields(strings.ReplaceAll(list, ",", " "))
	for _, word := range words {
		port, err := strconv.Atoi(word)
		if err != nil || port < 0 || port >= p.Ports {
			return nil, fmt.Errorf("%s is not among the ports 0 to %d", input.Quote(word), p.Ports-1)
		}
		if split[port] == 0 {
			return nil, fmt.Errorf("port %d is listed twice", port)
		}
		split[port] = 0
	}
	if len(words) != p.Ports/2 {
		return nil, fmt.Errorf("%s puts %d ports on chip 0, but each chip has %d", input.Quote(strings.TrimSpace(list)), len(words), p.Ports/2)
	}
	return split, nil
}

// String returns the plan in one spelling, which NewPlan reads.
func (p *Plan) String() string {
	switch p.aim {
	case twin.Fewest:
		return "optimal"
	case twin.Most:
		return "worst"
	}
	return spell(p.splits)
}

func spell(splits []twin.Split) string {
	lists := make([]string, len(splits))
	for stage, split := range splits {
		lists[stage] = strings.Trim(fmt.Sprint(split.Ports()), "[]")
	}
	if len(slices.Compact(slices.Clone(lists))) == 1 {
		return lists[0]
	}
	return strings.Join(lists, " / ")
}
