package spaces_test

import (
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/simcore/unit"
)

func init() {
	claims["xpu-bandwidth"] = func(t *testing.T, ranking *dse.Ranking) {
		below(claim{"runtime_ns", "nics=8 bandwidth=400GB/s rings=8", "nics=8 bandwidth=200GB/s rings=8"})(t, ranking)
		for _, d := range ranking.Front() {
			if host := d.Design.Host; host.Bandwidth > unit.Rate(host.NICs)*d.Design.Link.Rate {
				t.Errorf("%s is on the front, though its NICs cannot feed its xPUs' links", d.Label)
			}
		}
	}
}
