package network

import (
	"fmt"
	"strings"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/model"
)

// checkWhole names the parts of a fabric in which some endpoints cannot reach each other.
func checkWhole(f *fabric.Fabric, subject string) error {
	const mostNamed = 6
	split := tables.FindSplit(f)
	if split == nil {
		return nil
	}
	var parts []string
	for _, part := range split.Parts[:min(len(split.Parts), mostNamed)] {
		var names []string
		for _, chip := range part.Chips[:min(len(part.Chips), mostNamed)] {
			names = append(names, f.Name(chip))
		}
		chips := listSome(names, len(part.Chips), ", ")
		parts = append(parts, fmt.Sprintf("%s (endpoints: %d)", chips, part.Endpoints))
	}
	cutOff := max(1, f.Endpoints()-split.Parts[0].Endpoints)
	return model.Refusef("it is not connected", float64(cutOff)/float64(f.Endpoints()),
		"%s falls into %d components, and no route joins %s and %s: %s", subject, len(split.Parts),
		f.Name(split.From), f.Name(split.To), listSome(parts, len(split.Parts), "; "))
}

// listSome joins the first names of so many.
func listSome(names []string, count int, separator string) string {
	if count > len(names) {
		names = append(names, fmt.Sprintf("and %d more", count-len(names)))
	}
	return strings.Join(names, separator)
}
