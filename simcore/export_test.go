package simcore

import (
	"context"

	"github.com/netdse/netdse/simcore/internal/trial"
	"github.com/netdse/netdse/simcore/model"
)

// RunAsLarge runs a trial as auto would if it simulated only so many packets one by one.
func (m *Machine) RunAsLarge(ctx context.Context, p Placement, t Trial, packets float64) (model.Counters, error) {
	return trial.RunAuto(ctx, m.trial(p, t), packets)
}
