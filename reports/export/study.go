package export

import (
	"context"
	"strconv"
	"strings"
)

// writeStudy needs no built network, so that a design that cannot be built can be exported and mended.
func writeStudy(ctx context.Context, f *file, d *design) error {
	f.heading("#", d)
	f.linef("version: 1\nname: %s", strconv.Quote(d.source.Name))
	var objectives []string
	for _, objective := range d.source.Objectives {
		objectives = append(objectives, strconv.Quote(objective))
	}
	if objectives != nil {
		f.linef("objectives: [%s]", strings.Join(objectives, ", "))
	}
	f.WriteString(d.source.Result.Design.Text())
	if d.Catalogue.IsZero() {
		return nil
	}
	_, err := d.price(ctx, f)
	return err
}
