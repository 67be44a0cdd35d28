package traffic

import (
	"encoding/json"
	"slices"

	"github.com/netdse/netdse/simcore/unit"
)

// Workload is one job, or several that run together.
type Workload struct {
	// Job is zero if there are Jobs.
	Job
	Jobs []Job `json:"jobs,omitempty" help:"several jobs that run together, in place of one; each has the keys of a job"`
}

// All returns the jobs.
func (w Workload) All() []Job {
	if w.Jobs != nil {
		return w.Jobs
	}
	return []Job{w.Job}
}

// With returns a copy of the workload in which change has been applied to every job.
func (w Workload) With(change func(*Job)) Workload {
	w.Jobs = slices.Clone(w.Jobs)
	if w.Jobs == nil {
		change(&w.Job)
	}
	for i := range w.Jobs {
		change(&w.Jobs[i])
	}
	return w
}

// Ends reports whether some job is an application. The run then ends with the last of those.
func (w Workload) Ends() bool { return slices.ContainsFunc(w.All(), Job.Ends) }

// Saturates reports whether some job keeps its sources busy, and so measures throughput.
func (w Workload) Saturates() bool {
	return slices.ContainsFunc(w.All(), func(j Job) bool { return j.Load.Saturate })
}

// Backlogged reports whether every job does, so that no packet has a latency.
func (w Workload) Backlogged() bool {
	return !slices.ContainsFunc(w.All(), func(j Job) bool { return !j.Load.Saturate })
}

// Paced reports whether every job offers a set load.
func (w Workload) Paced() bool { return !w.Ends() && !w.Saturates() }

// AtLoad returns the workload at another load. Several jobs keep their proportions, and must be Paced: their load is
// at present the fraction now of a link of the given rate.
func (w Workload) AtLoad(load Load, now float64, link unit.Rate) Workload {
	return w.With(func(j *Job) {
		if len(w.Jobs) <= 1 || load.Saturate {
			j.Load = load
		} else {
			j.Load = Load{Rate: j.Load.Of(link) * (load.Of(link) / link / unit.Rate(now))}
		}
	})
}

// MarshalJSON writes the one job, or the list.
func (w Workload) MarshalJSON() ([]byte, error) {
	if w.Jobs == nil {
		return json.Marshal(w.Job)
	}
	return json.Marshal(jobList{Jobs: w.Jobs})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (w *Workload) UnmarshalJSON(data []byte) error {
	var list jobList
	err := json.Unmarshal(data, &list)
	*w = Workload{Jobs: list.Jobs}
	if err != nil || w.Jobs != nil {
		return err
	}
	return json.Unmarshal(data, &w.Job)
}

type jobList struct {
	Jobs []Job `json:"jobs"`
}

// Scenario is one workload that a design must run, and its weight among the others.
type Scenario struct {
	Name     string   `json:"name" required:"true" help:"names the scenario in results and constraints"`
	Weight   float64  `json:"weight" default:"1" min:"1e-9" max:"1e9" help:"the scenario's weight in the mean over all scenarios"`
	Workload Workload `json:"workload" required:"true" help:"the scenario's job or jobs, with the keys of workload"`
}
