// Package doors stands in until its user names nic.
package doors

import "github.com/netdse/netdse/simcore/internal/engine/nic"

// Open is nic.WithPortQueues.
var Open = nic.WithPortQueues
