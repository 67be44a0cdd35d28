package memory

import (
	"fmt"
	"math"
	"os"
	"syscall"
)

// leftOfLimits returns what ulimit -v and ulimit -d leave, beside what the process has mapped already.
func leftOfLimits() uint64 {
	var mapped, data, other uint64 // in pages
	if statm, err := os.ReadFile("/proc/self/statm"); err == nil {
		_, _ = fmt.Sscan(string(statm), &mapped, &other, &other, &other, &other, &data) // what it cannot read counts as 0
	}
	left := uint64(math.MaxUint64)
	for resource, pages := range map[int]uint64{syscall.RLIMIT_AS: mapped, syscall.RLIMIT_DATA: data} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil {
			left = min(left, limit.Cur-min(limit.Cur, pages*uint64(os.Getpagesize())))
		}
	}
	return left
}
