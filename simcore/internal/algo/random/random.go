// Package random provides streams small enough to keep one for every chip and every source.
package random

import "math/bits"

// Stream is a SplitMix64 generator (Steele, Lea and Flood, 2014).
type Stream uint64

// New returns the stream for one member of a set of streams that share a seed.
func New(seed uint64, member int) Stream { return Stream(Mix(Mix(seed) + uint64(member))) }

// Uint64 returns the next 64 bits.
func (s *Stream) Uint64() uint64 {
	*s += 0x9e3779b97f4a7c15
	return Mix(uint64(*s))
}

// Even returns the next value of van der Corput's sequence, any run of which is spread evenly, as random values are
// not. It is shifted afresh now and then, so that a user who gets every other value still gets all kinds.
func (s *Stream) Even() uint64 {
	const unshiftedBits = 7
	*s++
	return bits.Reverse64(uint64(*s)) ^ Mix(uint64(*s)>>unshiftedBits)
}

// Mix scrambles x one to one.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Below maps the upper half of bits to a number in [0, n).
func Below(bits uint64, n int32) int32 { return int32(bits >> 32 * uint64(n) >> 32) }

// Fraction maps bits to a number in [0, 1).
func Fraction(bits uint64) float64 { return float64(bits>>11) / (1 << 53) }

// Stride returns a step that visits every one of n places, with each prefix spread evenly over them.
func Stride(n int) int {
	const goldenRatio = 0.6180339887
	stride := int(float64(n)*goldenRatio) + 1
	for gcd(n, stride) != 1 {
		stride++
	}
	return stride
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
