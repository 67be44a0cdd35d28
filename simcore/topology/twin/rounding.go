package twin

import (
	"math"
	"strconv"
)

// Less reports whether count a is below b by more than rounding.
func Less(a, b float64) bool { return a < b-float64(1e-12*math.Abs(a)) }

// Tidy removes the rounding errors of a sum, so that equal counts compare equal and whole ones print whole.
func Tidy(paths float64) float64 {
	const finest, tolerance, digits = 4096, 1e-11, 11
	if near := math.Round(paths*finest) / finest; math.Abs(paths-near) <= tolerance*paths {
		return near
	}
	paths, _ = strconv.ParseFloat(strconv.FormatFloat(paths, 'g', digits, 64), 64)
	return paths
}
