package spaces

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/netdse/netdse/simcore/traffic"
)

// Computer is the price and the draw of what runs a rank, without its NICs and what is priced as Inside.
type Computer struct {
	USD       float64 `json:"usd" min:"0" max:"1e12" help:"the price of one"`
	Low       float64 `json:"low" min:"0.001" max:"1" help:"its lowest likely price, as a multiple of usd"`
	High      float64 `json:"high" min:"1" max:"1000" help:"its highest likely price, likewise"`
	IdleWatts float64 `json:"idle_watts" min:"0" max:"1e9" help:"its draw while it waits"`
	BusyWatts float64 `json:"busy_watts" min:"0" max:"1e9" help:"its draw while it computes"`
	Source    string  `json:"source" help:"where the figures come from"`
}

// Validate reports a computer that draws less when it works.
func (c Computer) Validate() error {
	if c.BusyWatts < c.IdleWatts {
		return fmt.Errorf("busy_watts (%g) is below idle_watts (%g); give both", c.BusyWatts, c.IdleWatts)
	}
	return nil
}

// Node holds a site's own figures for a whole host, or without a host section for an endpoint. What it leaves out
// follows from the xPUs.
type Node struct {
	USD       *float64 `json:"usd,omitempty" min:"0" max:"1e12" help:"the price of one"`
	IdleWatts *float64 `json:"idle_watts,omitempty" min:"0" max:"1e9" help:"its draw while it waits"`
	BusyWatts *float64 `json:"busy_watts,omitempty" min:"0" max:"1e9" help:"its draw while it computes"`
}

// draw returns the node's watts, with those of a plain node in place of one that is left out.
func (n Node) draw() Computer {
	return Computer{
		IdleWatts: *cmp.Or(n.IdleWatts, new(float64(nodeIdleWatts))),
		BusyWatts: *cmp.Or(n.BusyWatts, new(float64(nodeBusyWatts))),
	}
}

// Validate reports a node that draws less when it works.
func (n Node) Validate() error { return n.draw().Validate() }

// Computers is all the xPUs or plain nodes of a design, with their hosts. The figures are for all of them.
type Computers struct {
	Name                      string
	XPUs                      int
	USD, IdleWatts, BusyWatts float64
	Source                    string
}

// Computers returns the price and the draw of so many xPUs, or plain nodes, of the design's kind.
func (d *Design) Computers(xpus int) Computers {
	const waitingShare = 0.2 // of an accelerator's draw; an estimate
	c := d.Catalogue
	each, name := c.Endpoint, "node"
	if accelerator := d.Accelerator(); accelerator != "" {
		part, _ := c.accelerator(accelerator) // reading the study has checked the name
		name = part.Name + " with its share of a host"
		each = Computer{
			USD:       part.USD + c.HostShare.USD,
			IdleWatts: float64(waitingShare*part.Watts) + c.HostShare.IdleWatts,
			BusyWatts: part.Watts + c.HostShare.BusyWatts,
			Source:    part.Source + "; host: " + c.HostShare.Source,
		}
	} else if d.Host != nil && d.Host.XPUs > 1 {
		name = "xPU with its share of a host"
	}
	count := float64(xpus)
	all := Computers{
		Name: name, XPUs: xpus, Source: each.Source,
		USD: count * each.USD, IdleWatts: count * each.IdleWatts, BusyWatts: count * each.BusyWatts,
	}
	if d.namedAccelerator() != "" || c.Node == (Node{}) {
		return all
	}
	hosts := count
	if d.Host != nil {
		hosts /= float64(d.Host.XPUs)
	}
	all.Source = "catalogue.node; what it leaves out: " + all.Source
	if c.Node.USD != nil {
		all.USD = hosts * *c.Node.USD
	}
	if c.Node.IdleWatts != nil || c.Node.BusyWatts != nil {
		own := c.Node.draw()
		all.IdleWatts = hosts * own.IdleWatts
		all.BusyWatts = hosts * own.BusyWatts
	}
	return all
}

// UnfairHostChoice returns a warning if a choice at the given path would not be judged on its merits; otherwise "".
func (d *Design) UnfairHostChoice(path string) string {
	if !slices.ContainsFunc(d.Jobs(), func(s traffic.Scenario) bool { return s.Workload.Ends() }) {
		return ""
	}
	switch {
	case path == "host.xpus" && d.namedAccelerator() == "" && d.Catalogue.Node != (Node{}):
		return "host.xpus varies but catalogue.node is for a host of any size, so larger hosts save for free; " +
			"give the figures for one xPU, as catalogue.endpoint or an accelerator"
	case path == "host.accelerator" && d.computesForAGivenTime():
		return "host.accelerator varies but the workload states its own compute times, so a faster one gains nothing"
	}
	return ""
}

func (d *Design) computesForAGivenTime() bool {
	timed := func(job traffic.Job) bool { return job.Trace != nil || job.Ends() && job.ComputeTime() > 0 }
	return slices.ContainsFunc(d.Jobs(), func(s traffic.Scenario) bool { return slices.ContainsFunc(s.Workload.All(), timed) })
}
