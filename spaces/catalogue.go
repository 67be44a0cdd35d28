package spaces

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// Catalogue lists the parts that a design is built from. A user's own takes what it leaves out from the default.
type Catalogue struct {
	Name     string       `json:"name" help:"a name for reports"`
	Date     string       `json:"date" help:"when the prices were gathered"`
	Switches []SwitchPart `json:"switches" help:"the switches on offer; of those with the ports and the rate, a design buys the cheapest that has the fewest stages"`
	NICs     []NICPart    `json:"nics" help:"the NICs on offer; a design buys one for each cable to an endpoint"`
	Cables   []CablePart  `json:"cables" help:"the cables on offer; a link takes the cheapest that has the reach and the rate"`
	Extras   Extras       `json:"extras" help:"what a switch costs and draws beyond the settings that its price includes"`
	Inside   Inside       `json:"inside" help:"the links and switches between the xPUs of a board or a host"`

	Accelerators []AcceleratorPart `json:"accelerators,omitempty" help:"what host.accelerator may name, beside the built-in ones"`
	HostShare    Computer          `json:"host_share" help:"the processors, memory and fans of a host, for each of its accelerators"`
	Endpoint     Computer          `json:"endpoint" help:"a plain node, or one xPU with its share of a host, where there is no accelerator"`
	Node         Node              `json:"node,omitzero" help:"figures for a whole host of any size, in place of those of its xPUs, unless host.accelerator is named"`

	// PortShare is the share of the draw of a switch's ports, and of a NIC, that falls when the link sleeps.
	PortShare float64 `json:"port_share" min:"0" max:"1" help:"the share of a port's or a NIC's draw that sleeps with its link"`
	USDPerKWh float64 `json:"usd_per_kwh" min:"0" max:"1000" help:"the price of electricity, cooling included"`
	Years     float64 `json:"years" min:"0" max:"100" help:"the life over which tco_usd counts electricity, and usd_per_run spreads the price"`

	// origin is the path of its file, or a built-in one's name; empty if it stands in the study.
	origin string
}

// Part is what all parts have.
type Part struct {
	Name   string    `json:"name" required:"true" help:"a name for the parts list"`
	Rate   unit.Rate `json:"rate" required:"true" min:"1Mbps" help:"the highest rate of one port"`
	USD    float64   `json:"usd" required:"true" min:"0" max:"1e12" help:"the price of one"`
	Watts  float64   `json:"watts" required:"true" min:"0" max:"1e9" help:"the draw of one, active; for a cable, of both ends"`
	Low    float64   `json:"low,omitempty" min:"0.001" max:"1" help:"its lowest likely price, as a multiple of usd; 1 by default"`
	High   float64   `json:"high,omitempty" min:"1" max:"1000" help:"its highest likely price, as a multiple of usd"`
	Source string    `json:"source" default:"estimate" help:"where the figures come from"`
}

// SwitchPart is a switch, or with figures for each port a range of them.
type SwitchPart struct {
	Part
	Ports        int     `json:"ports" required:"true" min:"1" help:"the most ports that it has"`
	Stages       int     `json:"stages,omitempty" min:"1" max:"15" help:"the chips that a packet crosses in it, each taking switch.latency; 1 by default"`
	USDPerPort   float64 `json:"usd_per_port,omitempty" min:"0" max:"1e12" help:"added for each port of the design's radix"`
	WattsPerPort float64 `json:"watts_per_port,omitempty" min:"0" max:"1e9" help:"added for each port of the design's radix"`
}

// NICPart is a network adapter with one port.
type NICPart struct{ Part }

// CablePart is a cable with whatever its two ends need.
type CablePart struct {
	Part
	Reach       float64 `json:"reach" required:"true" min:"0" help:"its greatest length, in metres"`
	USDPerMetre float64 `json:"usd_per_metre,omitempty" min:"0" max:"1e12" help:"the price that is added for each metre"`
}

// Inside prices what joins the xPUs of a board or a host, for each Gb/s of a link.
type Inside struct {
	LinkUSD     float64 `json:"link_usd" min:"0" max:"1e9" help:"the price of a link, for each Gb/s"`
	LinkWatts   float64 `json:"link_watts" min:"0" max:"1e9" help:"the draw of both its ends, for each Gb/s"`
	SwitchUSD   float64 `json:"switch_usd" min:"0" max:"1e9" help:"the price of a port of a host's switch, for each Gb/s"`
	SwitchWatts float64 `json:"switch_watts" min:"0" max:"1e9" help:"its draw, for each Gb/s"`
	BoardXPUs   int     `json:"board_xpus" min:"1" help:"in a host of more xPUs, each link also needs 2 m of cable"`
	SwitchXPUs  int     `json:"switch_xpus" min:"1" help:"in a host of more xPUs, each link needs three switch ports"`
	Source      string  `json:"source" help:"where the figures come from"`
}

// Extras prices the settings of a switch that exceed what the listed parts include.
type Extras struct {
	VCs        int        `json:"vcs" min:"1" help:"the virtual channels included"`
	Buffer     unit.Bytes `json:"buffer" min:"1B" help:"the buffer included, for all the virtual channels of a port"`
	PerVC      float64    `json:"per_vc" min:"0" max:"100" help:"the share added to price and draw by each further virtual channel"`
	PerBuffer  float64    `json:"per_buffer" min:"0" max:"100" help:"the share added by each further multiple of the buffer"`
	PerSpeedup float64    `json:"per_speedup" min:"0" max:"100" help:"the share added by each unit of speed-up above 1"`
}

const defaultCatalogueName = "default"

// PriceLevels returns the names of the two ends of a catalogue's price ranges.
func PriceLevels() []string { return []string{"low", "high"} }

// At returns the catalogue with every part at one end of its price range, and whether any price has changed.
func (c Catalogue) At(level string) (_ Catalogue, differs bool) {
	c.Switches = slices.Clone(c.Switches)
	c.NICs = slices.Clone(c.NICs)
	c.Cables = slices.Clone(c.Cables)
	c.Accelerators = slices.Clone(c.Accelerators)
	move := func(usd, low, high *float64) float64 {
		factor := cmp.Or(map[string]float64{"low": *low, "high": *high}[level], 1)
		*usd, *low, *high = *usd*factor, 1, 1
		differs = differs || factor != 1
		return factor
	}
	scale := func(p *Part) float64 { return move(&p.USD, &p.Low, &p.High) }
	for i := range c.Accelerators {
		a := &c.Accelerators[i]
		move(&a.USD, &a.Low, &a.High)
	}
	move(&c.HostShare.USD, &c.HostShare.Low, &c.HostShare.High)
	move(&c.Endpoint.USD, &c.Endpoint.Low, &c.Endpoint.High)
	for i := range c.Switches {
		c.Switches[i].USDPerPort *= scale(&c.Switches[i].Part)
	}
	for i := range c.NICs {
		scale(&c.NICs[i].Part)
	}
	for i := range c.Cables {
		c.Cables[i].USDPerMetre *= scale(&c.Cables[i].Part)
	}
	return c, differs
}

// IsZero reports whether the catalogue is the default, which a design's JSON leaves out.
func (c Catalogue) IsZero() bool {
	return c.origin == defaultCatalogueName || c.origin == "" && c.Switches == nil
}

// MarshalJSON writes a catalogue as the study gave it: by its path, or in full.
func (c Catalogue) MarshalJSON() ([]byte, error) {
	if c.origin != "" {
		return json.Marshal(c.origin)
	}
	type keys Catalogue
	return json.Marshal(keys(c))
}

// UnmarshalJSON reads what MarshalJSON writes. A path is kept, and its file is not read.
func (c *Catalogue) UnmarshalJSON(data []byte) error {
	*c = (Catalogue{})
	if data[0] == '"' {
		return json.Unmarshal(data, &c.origin)
	}
	type keys Catalogue
	return json.Unmarshal(data, (*keys)(c))
}

func (d *decoder) catalogue(n *document.Node, path string) (Catalogue, error) {
	switch {
	case n.Kind == document.Map && len(n.Entries) == 0, n.Kind == document.Scalar && schema.Same(n.Text, defaultCatalogueName):
		return DefaultCatalogue(), nil
	case n.Kind == document.Scalar && slices.Contains(PriceLevels(), input.Fold(n.Text)):
		c, _ := DefaultCatalogue().At(input.Fold(n.Text))
		c.Name, c.origin = input.Fold(n.Text), input.Fold(n.Text)
		return c, nil
	case n.Kind == document.Map:
		return d.ownCatalogue(n, path)
	}
	return once(d.study.files, &d.study.files.catalogues, n, func(file string) (Catalogue, error) {
		text, err := input.ReadFile(file, MaxStudyBytes)
		if err != nil {
			return Catalogue{}, fmt.Errorf("%w; the built-in catalogues are %s, low and high", err, defaultCatalogueName)
		}
		root, err := document.Parse(text, file)
		if err != nil {
			return Catalogue{}, err
		}
		if root.Kind != document.Map {
			return Catalogue{}, root.Place.Errorf("a catalogue is a mapping, and this is %s", root.Describe())
		}
		c, err := d.study.newDecoder(nil).ownCatalogue(root, path)
		c.origin = file
		return c, err
	})
}

func (d *decoder) ownCatalogue(n *document.Node, path string) (c Catalogue, err error) {
	c = DefaultCatalogue()
	c.Name = ""
	c.Date = ""
	c.origin = ""
	if err := d.section(n, reflect.ValueOf(&c).Elem(), path); err != nil {
		return c, err
	}
	c.addBuiltInAccelerators()
	return c, nil
}

// SwitchSizes returns what the timing of a network depends on of the catalogue's switches.
func (c Catalogue) SwitchSizes() model.SwitchSizes {
	sizes := make(model.SwitchSizes, len(c.Switches))
	for i, p := range c.Switches {
		sizes[i] = model.SwitchSize{Ports: p.Ports, Rate: p.Rate, Stages: max(1, p.Stages)}
	}
	return sizes
}
