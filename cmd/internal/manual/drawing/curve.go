package drawing

import (
	"math"
	"slices"
)

// curve is a quadratic Bézier curve.
type curve struct{ from, control, to point }

// curveSteps is the number of pieces in which a curve is followed.
const curveSteps = 64

// at returns the point that the curve reaches after so many of curveSteps.
func (c curve) at(step int) point {
	rest := curveSteps - step
	// Only the offset from the start is rounded, so that a curve has the same shape wherever it lies.
	blend := func(from, control, to int) int {
		return from + (2*rest*step*(control-from)+step*step*(to-from))/(curveSteps*curveSteps)
	}
	return point{x: blend(c.from.x, c.control.x, c.to.x), y: blend(c.from.y, c.control.y, c.to.y)}
}

// touches reports whether the curve passes a node so nearly that it would seem to be wired to it.
func (c curve) touches(node point) bool {
	if node == c.from || node == c.to {
		return false
	}
	for step := range curveSteps {
		if squaredDistance(c.at(step), node) < clearance*clearance {
			return true
		}
	}
	return false
}

func squaredDistance(p, q point) int { return (p.x-q.x)*(p.x-q.x) + (p.y-q.y)*(p.y-q.y) }

// clearPath returns the way from one node to another that is bent the least and touches no third. If every way that
// it tries does, it returns the straight one.
func (c *canvas) clearPath(from, to point) curve {
	const bendStep, mostBend = 8, 96
	middle := point{x: (from.x + to.x) / 2, y: (from.y + to.y) / 2}
	length := int(math.Sqrt(float64(squaredDistance(from, to))))
	for bend := 0; bend <= mostBend; bend += bendStep {
		for _, side := range []int{bend, -bend} {
			sideways := point{x: side * (to.y - from.y) / length, y: side * (from.x - to.x) / length}
			path := curve{from: from, control: middle.plus(sideways), to: to}
			if !slices.ContainsFunc(c.nodes, path.touches) {
				return path
			}
		}
	}
	return curve{from: from, control: middle, to: to}
}
