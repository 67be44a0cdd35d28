package export

import (
	"fmt"
	"math"

	"github.com/netdse/netdse/simcore/unit"
)

// usualFlit is the importer's, with which a cycle is 1 ns at 512 Gb/s.
const usualFlit unit.Bytes = 64

// clock turns times and sizes into BookSim's cycles and flits. A link carries one flit in a cycle.
type clock struct {
	flit unit.Bytes
	rate unit.Rate
}

func (c clock) nanoseconds() float64 { return float64(c.flit) * 8 / float64(c.rate/unit.Gbps) }

func (c clock) cycles(t unit.Time) float64 { return t.Nanoseconds() / c.nanoseconds() }

func (c clock) whole(t unit.Time) int { return int(math.Round(c.cycles(t))) }

func (c clock) time(cycles int) unit.Time { return c.fraction(float64(cycles)) }

func (c clock) fraction(cycles float64) unit.Time {
	return unit.Time(math.Round(cycles * c.nanoseconds() * float64(unit.Nanosecond)))
}

func (c clock) flits(size unit.Bytes) int { return int(max(1, (size+c.flit/2)/c.flit)) }

func (c clock) String() string {
	return fmt.Sprintf("one cycle is %.6g ns, and one flit is %d bytes", c.nanoseconds(), c.flit)
}
