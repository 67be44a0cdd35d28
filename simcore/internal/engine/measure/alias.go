package measure

import "github.com/netdse/netdse/simcore/internal/engine"

// These stand in until their users name the package engine.
type (
	Engine = engine.Engine
	Config = engine.Config
	Job    = engine.Job
	Meter  = engine.Meter
)

// ErrFull is engine.ErrFull.
var ErrFull = engine.ErrFull
