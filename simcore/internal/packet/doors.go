package packet

import (
	"slices"

	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/measure"
	"github.com/netdse/netdse/simcore/internal/workload"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

// doors lets an application on an accelerator fill all its ports at once. Each port has a source, and a link into the chip,
// of its own, so that a message for a slow port does not hold up one for another.
type doors struct {
	firstLink int32 // in Engine.links; their sources follow those of the endpoints, in the same order
	// first holds, by endpoint, the door to port 0 of its chip. The next entry ends its doors.
	first []int32
	// behind holds, by queue, the messages after its oldest.
	behind []fifo
}

type fifo struct {
	messages []workload.Message
	taken    int
}

func (f *fifo) pop() workload.Message {
	if f.taken == len(f.messages) {
		f.messages, f.taken = f.messages[:0], 0
		return workload.Message{Created: workload.Never}
	}
	f.taken++
	return f.messages[f.taken-1]
}

// addDoors leaves e.doors without entries unless some are of use.
func (e *Engine) addDoors(jobs []measure.Job, endpointTier model.Tier) {
	f := e.fabric
	e.doors.firstLink = int32(len(e.links))
	if endpointTier.Power.Sleeps() || !slices.ContainsFunc(jobs, func(j measure.Job) bool { return j.Job.Ends() }) {
		return
	}
	first := make([]int32, f.Endpoints()+1)
	for endpoint := range int32(f.Endpoints()) {
		inside := f.Injection(endpoint)
		if ports := f.Chip(f.Home(endpoint)).Ports; ports > 1 && f.InsideEndpoint(inside) {
			for range ports {
				e.links, e.logical = append(e.links, e.links[e.trunks[inside].first]), append(e.logical, inside)
			}
			e.doors.first = first
		}
		first[endpoint+1] = int32(len(e.links)) - e.doors.firstLink
	}
}

// of returns the sources of an endpoint's doors.
func (d *doors) of(f *fabric.Fabric, endpoint int32) (first, end int32) {
	if d.first == nil {
		return 0, 0
	}
	return int32(f.Endpoints()) + d.first[endpoint], int32(f.Endpoints()) + d.first[endpoint+1]
}

// dealMessages hands each message that a rank has ready to the door of the port by which its route starts.
func (e *Engine) dealMessages(own int32, now unit.Time) {
	rank, job, endpoint := e.queues[own].rank, e.queues[own].job, e.queues[own].source
	application, chip := e.jobs[job].application, e.fabric.Home(endpoint)
	firstDoor, endDoor := e.doors.of(e.fabric, endpoint)
	for m := application.Next(rank); m.Created != workload.Never; m = application.Next(rank) {
		id := own
		if firstDoor < endDoor && e.fabric.Home(m.Dst) != chip {
			e.hops = e.plan.Router.Next(e.hops[:0], chip, m.Dst, 0)
			for id = e.sources[firstDoor+e.hops[0].Port].first; e.queues[id].job != job || e.queues[id].rank != rank; {
				id++
			}
		}
		if q := &e.queues[id]; q.Created == workload.Never {
			q.Message = m
			e.renew(q.source, now)
		} else {
			e.doors.behind[id].messages = append(e.doors.behind[id].messages, m)
		}
	}
}
