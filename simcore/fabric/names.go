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

// InsideAdapter reports whether a link joins a host with several cables to its own adapter. Results leave it out, and
// list those cables as the host's links.
func (f *Fabric) InsideAdapter(link int32) bool {
	chip, ofEndpoint := f.endpointChip(link)
	return ofEndpoint && f.chips[chip].Role == Adapter
}

// CableKind returns the kind of a link as results give it, by which an adapter's cables inject and eject.
func (f *Fabric) CableKind(link int32) Kind {
	switch l := &f.links[link]; {
	case l.Kind == Network && f.chips[l.From].Role == Adapter:
		return Injection
	case l.Kind == Network && f.chips[l.To].Role == Adapter:
		return Ejection
	default:
		return l.Kind
	}
}
