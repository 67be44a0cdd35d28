package sleep

import (
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// pdt is the power-down threshold of Energy Efficient Ethernet.
var pdt = Policy{
	Name:      "pdt",
	Help:      "a link starts to sleep when it has been idle for the time in the key threshold",
	Reads:     func(p model.Power) model.Power { return model.Power{Threshold: p.Threshold} },
	ImpliedBy: []string{"threshold", "profile", "sleep"},
	Threshold: func(p *model.Power) unit.Time { return *p.Threshold },
}
