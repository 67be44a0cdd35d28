package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
)

// fitter makes the tables that act as a design's scheduler does, and that a port can hold.
type fitter struct {
	file *file
	qos  *model.QoS
	// packet holds the size of each class's packets, in credits.
	packet []int
	// entries is how many entries of a table OpenSM writes to a port.
	entries int
}

func (fit fitter) arbitration(m *simcore.Machine) (a arbitration, err error) {
	q := fit.qos
	switch {
	case q.Scheduler == model.RoundRobin:
		for vl := range q.Classes {
			a.low = append(a.low, turn{vl: vl, weight: 1}) // the least weight sends one packet, whatever its size
		}
		err = fit.checkRoom(a.low)
	case q.Scheduler == model.Priority && len(q.Classes) > 2:
		err = fit.file.refusef("InfiniBand has two levels of priority, and the design has %d", len(q.Classes))
	case q.Scheduler == model.Priority:
		a.high = table{{vl: 0, weight: heaviest}}
		a.highLimit = noHighLimit
		if len(q.Classes) > 1 {
			a.low = table{{vl: 1, weight: heaviest}}
		}
	case len(q.High)+len(q.Low) > 0:
		a, err = fit.copied(q.Arbitration, "qos")
	default:
		a.low, err = fit.weighted(m)
	}
	return a, err
}

// checkRoom refuses a table that serves more classes than a port has entries, since one of them would starve.
func (fit fitter) checkRoom(t table) error {
	served := slices.DeleteFunc(t.entries(len(fit.packet)), func(count int) bool { return count == 0 })
	if len(served) > fit.entries {
		return fit.file.refusef("%d classes need an entry each, and a port's table takes %d; "+
			"if your ports' VLArbLowCap is larger, give it as --vlarb-cap", len(served), fit.entries)
	}
	return nil
}

func (fit fitter) holds(t table) bool { return len(t) <= fit.entries && t.heaviest() <= heaviest }

// copied takes tables that are InfiniBand's already.
func (fit fitter) copied(given model.Arbitration, path string) (arbitration, error) {
	high, err := fit.shortened(tableOf(fit.qos, given.High), path+".high")
	if err != nil {
		return arbitration{}, err
	}
	low, err := fit.shortened(tableOf(fit.qos, given.Low), path+".low")
	if err == nil && len(high)+len(low) == 0 {
		err = fit.file.refusef("no class has a weight in the tables of %s, so nothing could be sent", path)
	}
	return arbitration{high: high, low: low, highLimit: given.HighLimit}, err
}

// shortened rebuilds a given table if it is longer than a port's, and refuses one that no port could hold.
func (fit fitter) shortened(own table, key string) (table, error) {
	switch {
	case fit.holds(own):
		return own, nil
	case len(own) > tableEntries || own.heaviest() > heaviest:
		return nil, fit.file.refusef("%s has %d entries and weights up to %d, "+
			"and InfiniBand allows %d entries and weights up to %d",
			key, len(own), own.heaviest(), tableEntries, heaviest)
	}
	return fit.nearest(own, own.shares(fit.packet), key, "of what that table sends")
}

// weighted returns the low table for a scheduler that goes by shares.
func (fit fitter) weighted(m *simcore.Machine) (table, error) {
	q := fit.qos
	own := tableOf(q, slices.Concat(q.Table, m.Table()))
	if q.Scheduler == model.SBT {
		for vl, packets := range m.PacketWeights() {
			if packets > 0 {
				own = append(own, turn{vl: vl, weight: int(packets) * fit.packet[vl]})
			}
		}
	}
	if own == nil {
		return nil, fit.file.refusef("no class has a weight, so nothing could be sent")
	}
	want := own.shares(fit.packet)
	if q.Scheduler == model.DTable {
		want = own.shares(slices.Repeat([]int{1}, len(fit.packet)))
	}
	return fit.nearest(own, want, "the "+q.Scheduler+" table", "of a full link")
}

// nearest returns the table that comes nearest to the wanted shares, and says how near.
func (fit fitter) nearest(own table, want []float64, name, whole string) (table, error) {
	if err := fit.checkRoom(own); err != nil {
		return nil, err
	}
	t := own
	how := "keeps its weights"
	if !fit.holds(own) || farthest(own.shares(fit.packet), want) > closeEnough {
		t = rebuilt(own, want, fit.packet, fit.entries)
		how = fmt.Sprintf("is rebuilt from %d entries, to fit the %d that OpenSM writes to a port (--vlarb-cap) "+
			"with weights of at most %d", len(own), fit.entries, heaviest)
	}
	var parts []string
	entries := t.entries(len(fit.packet))
	for vl, share := range t.shares(fit.packet) {
		parts = append(parts, fmt.Sprintf("%s %.2f%% (design %.2f%%; %d of the entries, packets of %d B)",
			input.Quote(fit.qos.Classes[vl].Name), 100*share, 100*want[vl], entries[vl], fit.packet[vl]*creditBytes))
	}
	fit.file.warnf("%s %s. InfiniBand counts bytes, lets a turn's last packet overrun and keeps no deficit, "+
		"so the shares %s are: %s. Other packet sizes give other shares, "+
		"and the classes' latencies will differ from the design's", name, how, whole, strings.Join(parts, ", "))
	return t, nil
}
