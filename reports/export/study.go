package export

import (
	"context"

	"github.com/netdse/netdse/internal/output"
)

var studyFeatures = features{architectures: anyValue, routings: anyValue, schedulers: anyValue, policies: anyValue}

// studyPlan holds the keys of a study that are no part of its design.
type studyPlan struct {
	Version    int             `yaml:"version"`
	Name       output.Quoted   `yaml:"name"`
	Objectives []output.Quoted `yaml:"objectives,flow,omitempty"`
}

// writeStudy needs no built network, so that a design that cannot be built can be exported and mended.
func writeStudy(ctx context.Context, f *file, d *design) error {
	plan := studyPlan{Version: 1, Name: output.Quoted(d.source.Name)}
	for _, objective := range d.source.Objectives {
		plan.Objectives = append(plan.Objectives, output.Quoted(objective))
	}
	text, err := output.YAML(plan, nil)
	if err != nil {
		return err
	}
	f.heading("#", d)
	f.WriteString(text)
	f.WriteString(d.source.Result.Design.Text())
	if d.Catalogue.IsZero() {
		return nil
	}
	_, err = d.price(ctx, f)
	return err
}
