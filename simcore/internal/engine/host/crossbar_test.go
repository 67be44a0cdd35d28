package host

import (
	"math/rand/v2"
	"testing"
)

// Rates are max-min fair exactly if no link is overfull, and each transfer has a full link on which none is faster.
func TestSharesAreMaxMinFair(t *testing.T) {
	const ports, rounding = 6, 1e-6
	draw := rand.New(rand.NewPCG(1, 2))
	h := crossbar{ports: ports}
	for range 500 {
		h.active = h.active[:0]
		for range 1 + draw.IntN(20) {
			h.active = append(h.active, transfer{from: draw.Int32N(ports), to: draw.Int32N(ports)})
		}
		h.share(1)
		var used, fastest [2 * ports]float64
		for _, x := range h.active {
			for _, link := range []int32{x.from, ports + x.to} {
				used[link] += x.rate
				fastest[link] = max(fastest[link], x.rate)
			}
		}
		for _, x := range h.active {
			limits := func(link int32) bool { return used[link] > 1-rounding && x.rate > fastest[link]-rounding }
			if max(used[x.from], used[ports+x.to]) > 1+rounding || !limits(x.from) && !limits(ports+x.to) {
				t.Fatalf("%+v is not at its fair rate among %+v", x, h.active)
			}
		}
	}
}
