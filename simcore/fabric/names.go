package fabric

import (
	"fmt"
	"slices"
)

// Name returns what results call a chip: "s3", or for the adapter of a host with several cables that endpoint's "e12".
func (f *Fabric) Name(chip int32) string {
	if f.chips[chip].Role == Adapter {
		return fmt.Sprint("e", slices.Index(f.home, chip))
	}
	return fmt.Sprint("s", chip)
}
