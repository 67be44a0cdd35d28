package spaces

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
)

// transformerAccelerator is what a transformer trains on unless the study names another.
const transformerAccelerator = "h100"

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
	part, err := design.Catalogue.Accelerator(name)
	if err != nil {
		return place.Errorf("host.accelerator: %w", err)
	}
	if host := design.Host; host != nil {
		if host.Accelerator != "" || design.Catalogue.Node.IsZero() { // naming it would set the catalogue's node aside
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
			job.TFLOPS = part.TrainingTFLOPS()
			if job.TFLOPS == 0 {
				err = place.Errorf("the accelerator %s has no tflops; give it in the catalogue, or in the workload",
					input.Quote(part.Name))
			}
		}
	})
	return err
}
