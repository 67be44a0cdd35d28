// Package executor runs a job that ends. It binds the steps of a dag.Graph to what a design chooses, and releases their
// messages to an engine as the steps before them end.
package executor

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/internal/workload/collective"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// Limits that keep the state of a run within about a gigabyte.
const mostSteps, mostChunks = 1 << 28, 1 << 23

// mostStepsRun keeps a run within minutes.
const mostStepsRun = 1e10

// Machine is what a job knows of the network that it runs on.
type Machine struct {
	// Dimensions is the logical shape of the ranks, unless the job gives one; nil for a single line.
	Dimensions []int
	// FlatAllToAll says that an all-to-all ignores those.
	FlatAllToAll bool
	// Site describes the machine to algorithm: auto, and Places holds each rank's place on it. Without a Site, the job must
	// state its algorithms.
	Site   *collective.Site
	Places []int32
	// HostsApart says that what stays inside a host does not reach the fabric.
	HostsApart bool
}

// Graph is immutable. A rank starts its next round when all its steps have ended.
type Graph struct {
	*program.Graph
	rounds int32
	// jitter is the fraction by which the time of a Compute may differ from the stated.
	jitter     float64
	settings   traffic.Collectives
	machine    Machine
	dimensions []int
	// stated says that the job itself refers to those, so that auto keeps to them.
	stated   bool
	replayed bool // from a trace

	// groups holds every group that a step uses, and families finds them by the step's Group.
	groups   []*group
	families []family
	programs map[*program.Program]*summary
	// picks says for each operation that auto picks its algorithm, and picked what it has picked.
	picks  [len(program.OpNames)]bool
	picked []string
	volume
}

// group is one set of ranks that has collectives, with a plan for each call that it makes.
type group struct {
	*collective.Group
	name    string
	index   int
	plans   map[planKey]*collective.Plan
	chooser *collective.Chooser // nil until a call needs it
}

// family holds the groups that one dag.Group stands for, by their lowest rank if it is strided.
type family struct {
	groups map[int32]*group
	member map[int32]int32 // by rank, if they are listed
}

// New binds steps to a job's settings. It fails if they do not go together.
func New(steps *program.Graph, job traffic.Job, machine Machine) (*Graph, error) {
	g := &Graph{
		Graph: steps, rounds: int32(job.Repeat), jitter: job.Jitter, settings: job.Collectives, machine: machine,
		replayed: job.Application == "" && job.Collective == "",
		families: make([]family, max(1, len(steps.Groups))), programs: map[*program.Program]*summary{},
	}
	if g.settings.Algorithm == nil { // an application without the keys of collectives
		g.settings.Algorithm = []traffic.Algorithm{traffic.Auto}
	}
	g.findPicks()
	if err := g.fitDimensions(); err != nil {
		return nil, err
	}
	if err := g.checkSize(); err != nil {
		return nil, err
	}
	return g, g.survey()
}

func (g *Graph) fitDimensions() error {
	ranks := len(g.Ranks)
	fills := func(sides []int) bool {
		points := 1.0
		for _, side := range sides {
			points *= float64(side)
		}
		return len(sides) > 0 && points == float64(ranks)
	}
	// A trace that leaves dimensions out means those that its job gives, or that its machine has of its own.
	skips := g.skipsDimensions()
	g.stated = skips
	switch given := g.settings.Dimensions; {
	case fills(given):
		g.dimensions = given
		g.stated = true
		g.machine.FlatAllToAll = false
	case len(given) > 0:
		return fmt.Errorf("the dimensions %v do not multiply out to the job's %d ranks", given, ranks)
	case fills(g.machine.Dimensions) && (!skips || !g.machine.FlatAllToAll):
		g.dimensions = g.machine.Dimensions
	default:
		g.dimensions = []int{ranks}
	}
	for _, op := range program.OpNames {
		list := g.settings.AlgorithmOf(op)
		if len(list) > 1 && len(list) != len(g.dimensions) {
			return fmt.Errorf("%d algorithms are listed, %v, but the ranks have the dimensions %v; give one algorithm, or one for each", len(list), list, g.dimensions)
		}
		g.stated = g.stated || len(list) > 1
	}
	return nil
}

func (g *Graph) skipsDimensions() bool {
	seen := map[*program.Program]bool{}
	for _, own := range g.Ranks {
		if g.replayed && !seen[own] && slices.ContainsFunc(own.Steps, func(s program.Step) bool { return s.Skip != 0 }) {
			return true
		}
		seen[own] = true
	}
	return false
}

// mostDimensions returns how many a plan can have.
func (g *Graph) mostDimensions() int {
	if g.machine.Site == nil {
		return len(g.dimensions)
	}
	return max(len(g.dimensions), len(g.machine.Site.Levels))
}

func (g *Graph) checkSize() error {
	var steps int
	for _, own := range g.Ranks {
		steps += len(own.Steps)
	}
	if steps > mostSteps {
		return fmt.Errorf("its ranks have %d steps in all, and the limit is %d", steps, mostSteps)
	}
	if run := float64(steps) * float64(g.rounds); run > mostStepsRun {
		return fmt.Errorf("its rounds have %.3g steps in all, and the limit is %.3g; lower repeat", run, mostStepsRun)
	}
	if chunks := len(g.Ranks) * g.settings.Splits; chunks > mostChunks {
		return fmt.Errorf("ranks times splits is %d, and the limit is %d", chunks, mostChunks)
	}
	return nil
}

func (g *Graph) declared(index int32) program.Group {
	if len(g.Groups) == 0 {
		return program.Group{}
	}
	return g.Groups[index]
}

// locate returns the key of a rank's group within its family, and the rank's place in that group.
func (g *Graph) locate(index, rank int32) (key, member int32, ok bool) {
	switch declared := g.declared(index); {
	case declared.Members != nil:
		member, ok = g.families[index].member[rank]
		return 0, member, ok
	case declared.Size > 0:
		member = rank / declared.Stride % declared.Size
		return rank - member*declared.Stride, member, true
	}
	return 0, rank, true
}

// groupOf returns the group that a rank's step names, and the rank's place in it.
func (g *Graph) groupOf(index, rank int32) (*group, int32) {
	key, member, _ := g.locate(index, rank)
	return g.families[index].groups[key], member
}

// addGroup makes sure that groupOf knows a group.
func (g *Graph) addGroup(index, rank int32) error {
	declared := g.declared(index)
	f := &g.families[index]
	ranks := int32(len(g.Ranks))
	name := "all ranks"
	if declared.Name != "" || declared.Members != nil || declared.Size > 0 {
		name = "group " + declared.Name
	}
	if f.groups == nil {
		f.groups = map[int32]*group{}
		f.member = map[int32]int32{}
		for member, rank := range declared.Members {
			if _, twice := f.member[rank]; twice || rank < 0 || rank >= ranks {
				return fmt.Errorf("%s names rank %d twice, or it is not among the job's %d", name, rank, ranks)
			}
			f.member[rank] = int32(member)
		}
	}
	key, _, ok := g.locate(index, rank)
	switch {
	case !ok:
		return fmt.Errorf("rank %d has a collective in %s, of which it is no member", rank, name)
	case declared.Size > 0 && ranks%(declared.Size*declared.Stride) != 0:
		return fmt.Errorf("%s does not divide the job's %d ranks", name, ranks)
	case f.groups[key] == nil:
		members := g.members(declared, key)
		var hosts []int32
		if site := g.machine.Site; site != nil && site.XPUs > 1 {
			for _, place := range g.placesOf(members) {
				hosts = append(hosts, place/site.XPUs)
			}
		}
		f.groups[key] = &group{
			Group: collective.NewGroup(members, hosts, g.dimensions), name: name, index: len(g.groups), plans: map[planKey]*collective.Plan{},
		}
		g.groups = append(g.groups, f.groups[key])
	}
	return nil
}

func (g *Graph) members(declared program.Group, first int32) []int32 {
	if declared.Members != nil {
		return declared.Members
	}
	if declared.Size == 0 {
		declared.Size = int32(len(g.Ranks))
		declared.Stride = 1
	}
	members := make([]int32, declared.Size)
	for i := range members {
		members[i] = first + int32(i)*declared.Stride
	}
	return members
}

func (g *Graph) dataOf(s *program.Step) collective.Data {
	if s.Sizes > 0 {
		return collective.Data{Sizes: g.Sizes[s.Sizes-1]}
	}
	return collective.Data{Bytes: s.Bytes}
}
