package executor

import (
	"github.com/netdse/netdse/simcore/internal/workload/apps"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/traffic"
)

// Builtin returns the steps of a job.
func Builtin(job traffic.Job, ranks traffic.Ranks) (*program.Graph, error) {
	return job.Steps(apps.Builtin(), ranks)
}
