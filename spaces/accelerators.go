package spaces

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// AcceleratorPart is a kind of xPU.
type AcceleratorPart struct {
	Name       string    `json:"name" required:"true" help:"its name in host.accelerator"`
	USD        float64   `json:"usd" required:"true" min:"0" max:"1e12" help:"the price of one"`
	Watts      float64   `json:"watts" required:"true" min:"0" max:"1e9" help:"the draw of one while it computes; it draws a fifth of that while it waits"`
	Bandwidth  unit.Rate `json:"bandwidth,omitempty" min:"1Mbps" max:"100Tbps" help:"the default of host.bandwidth"`
	XPUs       int       `json:"xpus" default:"8" min:"1" max:"4096" help:"the default of host.xpus"`
	TFLOPS     float64   `json:"tflops,omitempty" min:"0.01" max:"1e9" help:"its peak on dense BF16, which the default of a transformer's tflops follows"`
	BestTFLOPS float64   `json:"best_tflops,omitempty" min:"0.01" max:"1e9" help:"what its best matrix product reaches; by default 80% of the peak"`
	Low        float64   `json:"low,omitempty" min:"0.001" max:"1" help:"its lowest likely price, as a multiple of usd; 1 by default"`
	High       float64   `json:"high,omitempty" min:"1" max:"1000" help:"its highest likely price, as a multiple of usd"`
	Source     string    `json:"source" default:"estimate" help:"where the figures come from"`
}

const (
	// transformerAccelerator is what a transformer trains on unless the study names another.
	transformerAccelerator = "h100"
	// An H100 sustains h100TFLOPS in training, which is half of what its best matrix product reaches.
	h100TFLOPS, h100BestTFLOPS = 400, 794.5
)

// trainingTFLOPS returns what the accelerator sustains on a transformer; 0 if its rates are not known. It is taken to keep
// the same share of its best product as an H100, since makers' peaks are not equally easy to reach.
func (a AcceleratorPart) trainingTFLOPS() float64 {
	const usualShareOfPeak = 0.8
	return h100TFLOPS * (cmp.Or(a.BestTFLOPS, usualShareOfPeak*a.TFLOPS) / h100BestTFLOPS)
}

// addBuiltInAccelerators adds those that the catalogue has no part of the same name for.
func (c *Catalogue) addBuiltInAccelerators() {
	for _, builtIn := range builtInAccelerators() {
		same := func(own AcceleratorPart) bool { return input.Fold(own.Name) == input.Fold(builtIn.Name) }
		if !slices.ContainsFunc(c.Accelerators, same) {
			c.Accelerators = append(c.Accelerators, builtIn)
		}
	}
}

func (c Catalogue) accelerator(name string) (AcceleratorPart, error) {
	names := make([]string, len(c.Accelerators))
	for i, a := range c.Accelerators {
		if a.Name == name {
			return a, nil
		}
		names[i] = a.Name
	}
	i, err := input.Match("accelerator", name, names)
	if err != nil {
		return AcceleratorPart{}, err
	}
	return c.Accelerators[i], nil
}

func isTransformer(job traffic.Job) bool { return job.Application == "transformer" }

// defaultAccelerator returns the name of the accelerator that the workload calls for; "" if it runs on plain nodes.
func (d *Design) defaultAccelerator() string {
	for _, s := range d.Jobs() {
		if slices.ContainsFunc(s.Workload.All(), isTransformer) {
			return transformerAccelerator
		}
	}
	return ""
}

func (d *Design) namedAccelerator() string {
	if d.Host == nil {
		return ""
	}
	return d.Host.Accelerator
}

// Accelerator returns the name of the design's xPUs; "" if they are plain nodes.
func (d *Design) Accelerator() string { return cmp.Or(d.namedAccelerator(), d.defaultAccelerator()) }

// ChosenAccelerator is Accelerator where that differs from what the design would have by default, and otherwise "".
func (d *Design) ChosenAccelerator() string {
	if name := d.namedAccelerator(); name != d.defaultAccelerator() {
		return name
	}
	return ""
}

// equipHosts fills in what follows from the accelerator. A transformer's tflops is 0 if the study left it out.
func (d *decoder) equipHosts(design *Design) error {
	name := design.Accelerator()
	if name == "" {
		return nil
	}
	place := d.place("host.accelerator")
	part, err := design.Catalogue.accelerator(name)
	if err != nil {
		return place.Errorf("host.accelerator: %w", err)
	}
	if host := design.Host; host != nil {
		if host.Accelerator != "" || design.Catalogue.Node == (Node{}) { // naming it would set the catalogue's node aside
			host.Accelerator = part.Name
		}
		host.XPUs = cmp.Or(host.XPUs, part.XPUs)
		host.UsualBandwidth = part.Bandwidth
		if err := host.Validate(); err != nil {
			return combination{d.place("host").Errorf("host: %w", err)}
		}
	}
	if design.defaultAccelerator() == "" {
		return nil
	}
	*design = *design.WithJobs(func(job *traffic.Job) {
		if isTransformer(*job) && job.TFLOPS == 0 {
			job.TFLOPS = part.trainingTFLOPS()
			if job.TFLOPS == 0 {
				err = place.Errorf("the accelerator %s has no tflops; give it in the catalogue, or in the workload", input.Quote(part.Name))
			}
		}
	})
	return err
}
