//go:build !linux

package memory

import "math"

// leftOfLimits returns no limit, since only Linux enforces those of ulimit.
func leftOfLimits() uint64 { return math.MaxUint64 }
