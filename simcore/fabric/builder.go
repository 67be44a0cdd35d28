package fabric

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Port names one port of one chip.
type Port struct{ Chip, Port int }

// Builder wires a Fabric. The first mistake is kept and returned by Fabric.
type Builder struct {
	fabric Fabric
	err    error
}

// NewBuilder starts a fabric of count chips, each described by chip.
func NewBuilder(count int, chip func(index int) Chip) *Builder {
	f := Fabric{chips: make([]Chip, count), firstPort: make([]int32, count+1), tiers: []string{EndpointTier}}
	for i := range f.chips {
		f.chips[i] = chip(i)
		f.firstPort[i+1] = f.firstPort[i] + int32(f.chips[i].Ports)
		for range f.chips[i].Endpoints {
			f.home = append(f.home, int32(i))
		}
	}
	f.links = make([]Link, f.Ports()+2*len(f.home))
	for i, home := range f.home {
		endpoint := int32(i)
		in := f.Injection(endpoint)
		out := f.Ejection(endpoint)
		f.links[in] = Link{From: endpoint, To: home, Reverse: out, Kind: Injection, Cable: Cable{Parallel: 1}}
		f.links[out] = Link{From: home, To: endpoint, Reverse: in, Kind: Ejection, Cable: Cable{Parallel: 1}}
	}
	return &Builder{fabric: f}
}

// Attach moves an endpoint to another chip, and keeps its number.
func (b *Builder) Attach(endpoint, chip int) {
	f := &b.fabric
	if endpoint < 0 || endpoint >= len(f.home) || chip < 0 || chip >= len(f.chips) {
		b.err = cmp.Or(b.err, fmt.Errorf("there is no endpoint %d, or no chip %d", endpoint, chip))
		return
	}
	f.chips[f.home[endpoint]].Endpoints--
	f.chips[chip].Endpoints++
	home := int32(chip)
	f.home[endpoint] = home
	f.links[f.Injection(int32(endpoint))].To = home
	f.links[f.Ejection(int32(endpoint))].From = home
}

// Connect joins two free ports by a cable of the named tier.
func (b *Builder) Connect(from, to Port, tier string) { b.connect(from, to, tier, Network) }

// ConnectBy is Connect for a cable whose rate or latency is known.
func (b *Builder) ConnectBy(from, to Port, tier string, timing Timing) {
	b.Connect(from, to, tier)
	if b.err == nil {
		b.setTiming(b.fabric.Out(int32(from.Chip), int32(from.Port)), timing)
	}
}

// PlugBy states the rate or the latency of an endpoint's link.
func (b *Builder) PlugBy(endpoint int, timing Timing) {
	if endpoint < 0 || endpoint >= len(b.fabric.home) {
		b.err = cmp.Or(b.err, fmt.Errorf("there is no endpoint %d", endpoint))
		return
	}
	b.setTiming(b.fabric.Injection(int32(endpoint)), timing)
}

func (b *Builder) setTiming(link int32, timing Timing) {
	f := &b.fabric
	if f.timings == nil {
		f.timings = map[int32]Timing{}
	}
	f.timings[link] = timing
	f.timings[f.links[link].Reverse] = timing
}

// ConnectInside joins two free ports of chips that share a node or a box.
func (b *Builder) ConnectInside(from, to Port, tier string) { b.connect(from, to, tier, Internal) }

func (b *Builder) connect(from, to Port, tier string, kind Kind) {
	f := &b.fabric
	if b.err == nil {
		b.err = errors.Join(b.checkFree(from), b.checkFree(to))
	}
	if b.err == nil && from.Chip == to.Chip {
		b.err = fmt.Errorf("chip %d is wired to itself", from.Chip)
	}
	index := slices.Index(f.tiers, tier)
	if index < 0 {
		index = len(f.tiers)
		f.tiers = append(f.tiers, tier)
	}
	if b.err == nil && index > math.MaxUint8 {
		b.err = fmt.Errorf("a fabric may have %d tiers at most", math.MaxUint8)
	}
	if b.err != nil {
		return
	}
	a, z := int32(from.Chip), int32(to.Chip)
	out := f.Out(a, int32(from.Port))
	back := f.Out(z, int32(to.Port))
	f.links[out] = Link{From: a, To: z, Reverse: back, Kind: kind, Tier: uint8(index), Cable: Cable{Parallel: 1}}
	f.links[back] = Link{From: z, To: a, Reverse: out, Kind: kind, Tier: uint8(index), Cable: Cable{Parallel: 1}}
}

func (b *Builder) checkFree(p Port) error {
	f := &b.fabric
	if p.Chip < 0 || p.Chip >= len(f.chips) || p.Port < 0 || p.Port >= f.chips[p.Chip].Ports {
		return fmt.Errorf("chip %d has no port %d", p.Chip, p.Port)
	}
	if f.links[f.Out(int32(p.Chip), int32(p.Port))].Kind != Unwired {
		return fmt.Errorf("port %d of chip %d is wired twice", p.Port, p.Chip)
	}
	return nil
}

// Fabric returns the finished graph. The builder must not be used afterwards.
func (b *Builder) Fabric() (*Fabric, error) {
	if b.err != nil {
		return nil, b.err
	}
	if len(b.fabric.home) == 0 {
		return nil, errors.New("the fabric has no endpoints")
	}
	return &b.fabric, nil
}
