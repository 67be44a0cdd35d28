package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

// Candidate is a design whose sizes have been fitted. Nothing has been built for it yet.
type Candidate struct {
	// ID is equal for all spellings of one design.
	ID string
	// Design is resolved, unless it could not be fitted; nil if the choices made no design.
	Design *spaces.Design

	asked     *spaces.Design // before it was fitted
	blueprint *simcore.Blueprint
	shape     string // the label of the topology
	err       error

	// seeds is set by Over, and verdict by the evaluation, on its own copy.
	seeds   int
	verdict *verdict
}

// Resolve fits a design. A design that cannot be fitted is still a candidate, which evaluates as infeasible.
func (e *Evaluator) Resolve(design *spaces.Design) *Candidate {
	c := &Candidate{Design: new(*design), asked: design}
	c.err = guard(func() (err error) {
		network := design.Network
		network.SwitchSizes = design.Catalogue.SwitchSizes()
		c.blueprint, err = e.registry.Fit(network, design.Jobs(), design.Simulation.Memory)
		return err
	})
	if wrong := (*topology.ParamError)(nil); errors.As(c.err, &wrong) {
		c.err = &model.Refusal{Cause: contradictory, Reason: design.Topology.Family + ": " + wrong.Message, Miss: 1}
	}
	if c.blueprint != nil {
		c.Design.Network, c.shape = c.blueprint.Network, c.blueprint.Shape.Label
	}
	type identity struct {
		Network     networkKey
		Radix       int             `json:",omitempty"`
		Unfitted    *model.Topology `json:",omitempty"`
		Accelerator string          `json:",omitempty"`
		Jobs        []jobKey
	}
	id := identity{Network: c.networkKey(c.Design.Simulated(func(p model.Profile) model.Profile { return p })), Radix: c.spareRadix()}
	id.Accelerator = design.ChosenAccelerator()
	id.Network.Chassis = nil // an id holds nothing of the catalogue
	if c.err != nil {
		id.Unfitted = &design.Topology
	}
	for _, s := range design.Jobs() {
		id.Jobs = append(id.Jobs, keysOf(s.Workload, 0)...)
	}
	c.ID = strings.Clone(digest(id)[:12])
	return c
}

// with returns a copy of the candidate with a change that leaves its network as it is.
func (c *Candidate) with(change func(*spaces.Design)) *Candidate {
	other := *c
	other.Design = new(*c.Design)
	change(other.Design)
	return &other
}

// alwaysOn returns the candidate that its sleep is measured against.
func (c *Candidate) alwaysOn() *Candidate {
	awake := &Candidate{Design: new(*c.Design), blueprint: c.blueprint.AlwaysOn()}
	awake.Design.Network = awake.blueprint.Network
	return awake
}

const contradictory = "its values do not go together"

// Invalid returns the candidate for a combination of choices that makes no design. The genome tells it from others.
func Invalid(genome []int, err error) *Candidate {
	return &Candidate{ID: digest(genome)[:12], err: &model.Refusal{Cause: contradictory, Reason: err.Error(), Miss: 1}}
}

// spareRadix returns the radix, or 0 if it only says what the design would buy anyway.
func (c *Candidate) spareRadix() int {
	radix := c.Design.Topology.Radix
	for _, tier := range c.Design.Link.Tiers {
		if tier.Parallel > 1 {
			return radix
		}
	}
	if c.blueprint != nil && radix == c.blueprint.Shape.Radix {
		return 0
	}
	return radix
}

// networkKey is what a simulation depends on of a network, in one spelling.
type networkKey struct {
	Shape string
	Grid  []int `json:",omitempty"`
	Group int
	model.Network
	Chassis model.SwitchSizes `json:",omitempty"`
}

// networkKey returns the key of a view of the candidate's network.
func (c *Candidate) networkKey(view model.Network) networkKey {
	key := networkKey{Network: view}
	if b := c.blueprint; b != nil {
		key.Shape = b.Shape.Identity
		key.Grid = b.Shape.Grid
		key.Group = b.Shape.Group
		key.Chassis = b.Chassis()
	}
	return key
}

// jobKey is a job by the contents of its matrix or its trace, and with its load as a rate.
type jobKey struct {
	Job    traffic.Job
	Matrix string `json:",omitempty"`
	Trace  string `json:",omitempty"`
	// Joins says that it runs together with the job before it.
	Joins bool `json:",omitempty"`
}

func keysOf(w traffic.Workload, link unit.Rate) (keys []jobKey) {
	for i, job := range w.All() {
		keys = append(keys, keyOfJob(job, link))
		keys[i].Joins = i > 0
	}
	return keys
}

// keyOfJob leaves the load out if the link's rate is 0.
func keyOfJob(job traffic.Job, link unit.Rate) jobKey {
	key := jobKey{Job: job}
	if job.Matrix != nil {
		key.Matrix = job.Matrix.Digest()
	}
	if job.Trace != nil {
		key.Trace, key.Job.Replay = job.Trace.Digest(), traffic.Replay{Roofline: job.Roofline, RemoteMemory: job.RemoteMemory}
	}
	key.Job.Name, key.Job.Matrix, key.Job.Load = "", nil, traffic.Load{}
	if link > 0 {
		key.Job.Load = traffic.Load{Rate: job.Load.Of(link), Saturate: job.Load.Saturate}
	}
	return key
}

// inspectionKey is equal for candidates with the same structure and routes, which sleep and schedulers do not change.
func (c *Candidate) inspectionKey() string {
	type inspection struct {
		Network        networkKey
		Radix, Classes int
		Jobs           []jobKey
	}
	key := inspection{Network: c.networkKey(c.Design.Inspected()), Radix: c.spareRadix(), Classes: c.Design.QoS.Count()}
	for _, s := range c.Design.Jobs() {
		var link unit.Rate
		if len(s.Workload.Jobs) > 1 { // their proportions count
			link = c.blueprint.EndpointRate()
		}
		key.Jobs = append(key.Jobs, keysOf(s.Workload, link)...)
	}
	return digest(key)
}

// simulationKey holds no prices and no watts, so that other ones need no new run.
func (c *Candidate) simulationKey(t placedTrial) string {
	type simulation struct {
		Model    int
		Network  networkKey
		Jobs     []jobKey
		Settings model.Simulation
		AllLinks bool         `json:",omitempty"`
		Explain  bool         `json:",omitempty"`
		Like     model.Method `json:",omitzero"`
	}
	t.Simulation.Replicates = 0
	if !t.placement.Workload().Ends() { // for one that does, auto is no single model
		t.Simulation.Model = t.placement.Model(t.Simulation).Name
	}
	return digest(simulation{model.Version, c.networkKey(c.Design.Simulated(model.WithoutDraws)), keysOf(t.placement.Workload(), c.blueprint.EndpointRate()), t.Simulation, t.AllLinks, t.Explain, t.Like})[:32]
}

func digest[T any](value T) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(fmt.Sprintf("eval: a key cannot be written: %v", err))
	}
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
