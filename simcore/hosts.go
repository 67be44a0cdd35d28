package simcore

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/network/racks"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/unit"
)

// hosting is how ranks sit in hosts: by the study's host section, or else by the family.
type hosting struct {
	xpus int
	// perNIC is the ranks behind each endpoint of the fabric.
	perNIC    int
	bandwidth unit.Rate
	latency   unit.Time // of one link
	ringShare bool
	// apart says that the hosts' switches are no chips of the fabric, and so are simulated beside it.
	apart bool
}

func (b *Blueprint) hosting(shape topology.Shape) hosting {
	n := &b.Network
	asked := *cmp.Or(n.Host, new(model.Host))
	own := *cmp.Or(shape.Host, new(topology.Host))
	tier := n.Tier(fabric.HostTier)
	override := n.Link.Tiers[fabric.HostTier]
	tier.Rate = cmp.Or(override.Rate, asked.Bandwidth, own.Bandwidth, tier.Rate)
	h := hosting{
		xpus: cmp.Or(asked.XPUs, own.XPUs, 1), bandwidth: tier.Capacity(), ringShare: asked.Contention == model.RingShare,
		latency: *cmp.Or(override.Latency, own.Latency, tier.Latency, new(racks.LatencyPerMetre)),
	}
	h.perNIC, _ = n.Host.Sharing()
	h.apart = h.xpus > 1 && !own.Wired
	return h
}

// nics returns the endpoints of the fabric in one host.
func (h hosting) nics() int { return h.xpus / h.perNIC }

// request fills in the endpoints that the family must supply for the study's ranks: those of whole hosts.
func (b *Blueprint) request(r topology.Request) topology.Request {
	r.Endpoints = b.Network.Endpoints
	if b.Network.Host != nil {
		h := b.hosting(topology.Shape{})
		r.NICs, r.Endpoints = h.nics(), (r.Endpoints+h.xpus-1)/h.xpus*h.nics()
	}
	return r
}

// inRanks returns a shape whose endpoints are the places for ranks.
func (b *Blueprint) inRanks(shape topology.Shape) topology.Shape {
	if b.Network.Host == nil {
		return shape
	}
	h := b.hosting(shape)
	if shape.Endpoints%h.nics() != 0 {
		shape.Grid = nil
	}
	if h.perNIC > 1 {
		shape.Dimensions = nil
	}
	shape.Endpoints = shape.Endpoints / h.nics() * h.xpus
	shape.Group = max(1, shape.Group) * h.perNIC
	return shape
}

// Hosts returns the hosts whose insides are bought.
func (b *Blueprint) Hosts() model.Hosts {
	h := b.hosting(b.Shape)
	if h.xpus == 1 {
		return model.Hosts{}
	}
	xpus := b.XPUs()
	if !h.apart && b.routesThroughSpareHosts() {
		xpus = b.inRanks(b.Shape).Endpoints
	}
	return model.Hosts{Count: xpus / h.xpus, XPUs: h.xpus, Bandwidth: h.bandwidth}
}

// resolveHosts spells the host section in one way, and notes what it assumes.
func (b *Blueprint) resolveHosts() {
	n, h := &b.Network, b.hosting(b.Shape)
	if h.apart && !slices.Contains(b.Shape.Tiers, fabric.HostTier) {
		b.Shape.Tiers = append(slices.Clip(b.Shape.Tiers), fabric.HostTier)
	}
	if nic := n.Tier(fabric.EndpointTier).Capacity() * unit.Rate(b.Planes()); h.xpus > 1 && h.ringShare && nic > h.bandwidth {
		b.Shape.Notes = append(slices.Clip(b.Shape.Notes), fmt.Sprintf(
			"the NIC rate, %s, exceeds the xPU bandwidth, %s, and ring-share assumes that the fabric is no faster than a host's inside", nic, h.bandwidth))
	}
	if n.Host == nil {
		return
	}
	host := *n.Host
	host.NICs = cmp.Or(host.NICs, host.XPUs)
	if host.XPUs == 1 {
		host.Bandwidth = 0
		host.UsualBandwidth = 0
		host.Contention = ""
	} else if n.Link.Tiers[fabric.HostTier].Rate == 0 {
		host.Bandwidth = h.bandwidth / unit.Rate(n.Tier(fabric.HostTier).Parallel)
	}
	n.Host = &host
	if host == (model.Host{XPUs: 1, NICs: 1}) && b.Shape.Host == nil {
		n.Host = nil
	}
}

func (b *Blueprint) checkHosts() error {
	const cause = "the hosts do not suit the family"
	h := b.hosting(b.Shape)
	family := b.Network.Topology.Family
	_, nics := b.Network.Host.Sharing()
	switch wired := b.Shape.Host != nil && b.Shape.Host.Wired; {
	case wired && (h.perNIC > 1 || nics > 1):
		return model.Refusef(cause, 1, "in %s each xPU has one NIC", family)
	case wired && h.ringShare:
		return model.Refusef(cause, 1, "%s routes the fabric's traffic through its hosts, so their links need host.contention: fair", family)
	case h.apart && b.Network.Tier(fabric.HostTier).Power.Sleeps():
		return model.Refusef(cause, 1, "in %s the links inside a host cannot sleep", family)
	}
	return nil
}
