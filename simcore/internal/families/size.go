package families

const (
	maxDimensions = 24
	maxSide       = 1 << 24
	maxPorts      = 1 << 16
	// usualRadix is taken where a size depends on the radix, and the study gives none.
	usualRadix = 64
	// huge is where counts stop growing. It is far beyond what can be built, and safe from overflow.
	huge = 1 << 40
	// rounding is added or taken off before a quotient is made whole, so that one which is whole already stays so.
	rounding = 1e-9
)

// product multiplies counts, up to huge.
func product(factors ...int) int {
	p := 1.0
	for _, f := range factors {
		p = min(p*float64(f), huge)
	}
	return int(p)
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
