package catalogue

import "fmt"

// Computer is the price and the draw of what runs a rank, without its NICs and what is priced as Inside.
type Computer struct {
	USD       float64 `json:"usd" min:"0" max:"1e12" help:"the price of one"`
	Low       float64 `json:"low" min:"0.001" max:"1" help:"its lowest likely price, as a multiple of usd"`
	High      float64 `json:"high" min:"1" max:"1000" help:"its highest likely price, as a multiple of usd"`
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

// Draw returns the node's watts. A figure that is left out is that of the built-in catalogue's plain node.
func (n Node) Draw() Computer {
	draw := Computer{IdleWatts: 800, BusyWatts: 1200}
	if n.IdleWatts != nil {
		draw.IdleWatts = *n.IdleWatts
	}
	if n.BusyWatts != nil {
		draw.BusyWatts = *n.BusyWatts
	}
	return draw
}

// Validate reports a node that draws less when it works.
func (n Node) Validate() error { return n.Draw().Validate() }

// IsZero reports whether the node has no figure at all.
func (n Node) IsZero() bool { return n == Node{} }

// Hosted returns the price and the draw of one accelerator together with its share of a host.
func (c Catalogue) Hosted(part AcceleratorPart) Computer {
	const waitingShare = 0.2 // of an accelerator's draw; an estimate
	return Computer{
		USD:       part.USD + c.HostShare.USD,
		IdleWatts: float64(waitingShare*part.Watts) + c.HostShare.IdleWatts,
		BusyWatts: part.Watts + c.HostShare.BusyWatts,
		Source:    part.Source + "; host: " + c.HostShare.Source,
	}
}
