package eval

import (
	"errors"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces"
)

// offering is a metric of a result or of one of its parts. Without it, an objective or a constraint on a metric that
// no design can have would pass in silence.
type offering struct {
	Metric
	// lacking says why no design of the study has it; nil if some does.
	lacking error
}

// offerings lists what objectives and constraints may name, by path.
type offerings map[string]offering

func newOfferings(designs []*spaces.Design) offerings {
	o := offerings{}
	for _, design := range designs {
		for _, s := range design.Jobs() {
			o.addScenario("", design, s.Workload)
			if s.Name != "" {
				o.addScenario("scenario."+s.Name+".", design, s.Workload)
			}
		}
	}
	return o
}

func (o offerings) addScenario(prefix string, design *spaces.Design, w traffic.Workload) {
	o.add(prefix, w, false)
	for _, job := range w.All() {
		if job.Name != "" {
			o.add(prefix+"job."+job.Name+".", traffic.Workload{Job: job}, true)
		}
	}
	for i := 0; design.QoS != nil && i < len(design.QoS.Classes); i++ {
		o.add(prefix+"class."+design.QoS.Classes[i].Name+".", jobsOfClass(w, design.QoS, i), true)
	}
}

// jobsOfClass returns the part of a workload that one class carries, which may have no job.
func jobsOfClass(w traffic.Workload, q *model.QoS, class int) traffic.Workload {
	return traffic.Workload{Jobs: slices.DeleteFunc(append([]traffic.Job{}, w.All()...), func(job traffic.Job) bool {
		found, _ := q.Find(job.Class)
		return found != class
	})}
}

func (o offerings) add(prefix string, w traffic.Workload, isPart bool) {
	for _, m := range metrics {
		if isPart && !slices.Contains(perPart, m.Name) {
			continue
		}
		lacking := lacks(m, w, isPart)
		m.Name = prefix + m.Name
		if isPart {
			m.stage = simulated
		}
		if known, ok := o[identifier(m.Name)]; !ok || known.lacking != nil && len(w.All()) > 0 {
			o[identifier(m.Name)] = offering{m, lacking}
		}
	}
}

func lacks(m Metric, w traffic.Workload, isPart bool) error {
	switch {
	case len(w.All()) == 0:
		return errors.New("no job has that class")
	case m.Name == "delivered_share" && !isPart:
		return errors.New("it is a metric of a class or a job, such as class.NAME.delivered_share")
	case strings.HasPrefix(m.Name, "latency_") && w.Backlogged():
		return errors.New("with load: saturate the sources are backlogged, so packets have no latency; give a load, or use throughput")
	case m.work == ending && !w.Ends():
		return errors.New("it needs a job that ends; give the workload an application, a collective or a trace")
	case strings.HasSuffix(m.Name, "_bandwidth_gbps") && !slices.ContainsFunc(w.All(), mayHaveBandwidth):
		return errors.New("it needs a job with a collective that carries data")
	case m.work == steady && w.Ends():
		return errors.New("it needs steady traffic, and an application has no set load")
	case m.stage == swept && w.Ends(), m.Name == "offered_load" && isPart && !w.Paced():
		return errors.New("it needs a set load for every job")
	}
	return nil
}

// Scalable reports whether a workload has one load that can be raised or lowered.
func Scalable(w traffic.Workload) bool { return w.Paced() || len(w.All()) == 1 && !w.Ends() }
