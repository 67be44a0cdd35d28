package spaces

import "github.com/netdse/netdse/spaces/catalogue"

// These names stand for those of package catalogue.
type (
	Catalogue  = catalogue.Catalogue
	Part       = catalogue.Part
	SwitchPart = catalogue.SwitchPart
	NICPart    = catalogue.NICPart
	CablePart  = catalogue.CablePart
	Inside     = catalogue.Inside
	Extras     = catalogue.Extras
	Computer   = catalogue.Computer
)

// PriceLevels is catalogue.PriceLevels.
func PriceLevels() []string { return catalogue.PriceLevels() }
