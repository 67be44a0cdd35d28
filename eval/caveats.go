package eval

import (
	"fmt"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// noteSurprises explains the results of a scenario that are right for the modelled switch, and yet easy to misread.
func (v *evaluation) noteSurprises(o Outcome, w traffic.Workload) {
	r := &v.result
	if o.Status == model.Saturated && v.bill.sleeps {
		r.note("a packet that waits for a link to wake blocks its VC, so a longer threshold or more VCs may carry the load")
	}
	if o.Status == model.Saturated && v.Design.Routing.Algorithm == model.POWAR {
		r.note("powar adds a link only when those in use are busier than threshold_on, which links short of credits may never be")
	}
	const rounding = 1.001
	if v.Design.Simulation.Model == model.Ideal && o.Metrics["runtime_bound_ns"] > rounding*o.Metrics["runtime_ns"] {
		r.note("the run time is below runtime_bound_ns, which no real network allows: the ideal model gives each of the messages on a link its full rate")
	}
	for _, job := range o.Jobs {
		const point = 0.01
		if own := job.Metrics["slowdown"]; own > o.Metrics["slowdown"]+point {
			r.note(fmt.Sprintf("job %s is slowed more than the whole run; to limit that, constrain job.%s.slowdown", job.Name, identifier(job.Name)))
		}
	}
	for i, class := range o.Classes {
		const shortfall = 0.9
		wantsMore := class.Status == model.Saturated || jobsOfClass(w, v.Design.QoS, i).Saturates()
		if v.Design.QoS.Scheduler == model.DTable && wantsMore && class.Metrics["delivered_share"] < shortfall*float64(v.Design.QoS.Classes[i].Share) {
			r.note(fmt.Sprintf("class %s gets less than its share: it loses its turn while its VCs wait for other outputs or for credits; more VCs help", class.Name))
		}
	}
}
