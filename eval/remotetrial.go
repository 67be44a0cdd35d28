package eval

import (
	"context"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// sentTrial is a trial without what its jobs have from files, which the receiver has read for itself.
type sentTrial struct {
	Trial    simcore.Trial
	Workload traffic.Workload
	Key      string
}

// withFilesOf returns a job with the files of another.
func withFilesOf(job, other traffic.Job) traffic.Job {
	job.Matrix = other.Matrix
	job.Trace = other.Trace
	job.Params = other.Params
	return job
}

// runAnywhere simulates a trial on the design or on its twin with links always on: in another process, if there is one.
func (v *evaluation) runAnywhere(s subject, trial placedTrial) (model.Counters, error) {
	if v.options.Remote == nil {
		return s.runHere(v.ctx, trial)
	}
	sent := sentTrial{Trial: trial.Trial, Key: s.simulationKey(trial)}
	sent.Workload = trial.placement.Workload().With(func(job *traffic.Job) { *job = withFilesOf(*job, traffic.Job{}) })
	return simulationWork.on(v, sent)
}

func (s subject) runHere(ctx context.Context, trial placedTrial) (model.Counters, error) {
	machine, err := s.machine()
	if err != nil {
		return model.Counters{}, err
	}
	return machine.Simulate(ctx, trial.placement, trial.Trial)
}

// runSent finds, by the key, the network that the sender meant and the scenario that has the trial's files.
func (s subject) runSent(ctx context.Context, sent sentTrial) (model.Counters, error) {
	for _, network := range []subject{s, newSubject(s.alwaysOn())} {
		for _, scenario := range s.Design.Jobs() {
			own := scenario.Workload.All()
			if len(own) != len(sent.Workload.All()) {
				continue
			}
			workload := sent.Workload.With(func(job *traffic.Job) { *job, own = withFilesOf(*job, own[0]), own[1:] })
			trial := placedTrial{sent.Trial, network.blueprint.Place(workload)}
			if network.simulationKey(trial) == sent.Key {
				return network.runHere(ctx, trial)
			}
		}
	}
	return model.Counters{}, fatal{errOtherStudy}
}
