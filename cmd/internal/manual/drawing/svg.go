package drawing

import (
	"fmt"
	"slices"
	"strings"

	"github.com/netdse/netdse/simcore/fabric"
)

// The colours are of middling brightness, so that they show on a light and on a dark page.
const (
	grey = "#7d8590"
	teal = "#1a9c8c"
)

// tierColours holds those of the tiers between chips, in their order.
var tierColours = []string{"#3b82f6", "#e8790c", "#c256d6"}

const (
	margin    = 16
	clearance = 11 // of a link from the middle of a node that it passes
)

// canvas gathers the elements of a picture, and the box that holds them.
type canvas struct {
	elements strings.Builder
	bounds   box
	// nodes holds the positions that links must keep clear of.
	nodes []point
}

// render returns the picture of a network, with a legend of its tiers.
func render(network *fabric.Fabric, l layout) string {
	c := canvas{bounds: box{from: l.chip(0), to: l.chip(0)}}
	for chip := range network.Chips() {
		c.nodes = append(c.nodes, l.chip(chip))
	}
	for _, outline := range l.outlines {
		c.outline(outline)
	}
	c.endpoints(network, l)
	tiers := c.links(network, l)
	c.chips(network, l)
	c.legend(tiers)

	page := c.bounds.grown(margin)
	width := page.to.x - page.from.x
	height := page.to.y - page.from.y
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="%d %d %d %d" `+
		`fill="none" stroke-width="1.5" font-family="sans-serif" font-size="12">`+"\n%s</svg>\n",
		width, height, page.from.x, page.from.y, width, height, c.elements.String())
}

func (c *canvas) addf(format string, args ...any) { fmt.Fprintf(&c.elements, format+"\n", args...) }

// cover widens the picture to hold a point.
func (c *canvas) cover(p point) {
	c.bounds.from = point{x: min(c.bounds.from.x, p.x), y: min(c.bounds.from.y, p.y)}
	c.bounds.to = point{x: max(c.bounds.to.x, p.x), y: max(c.bounds.to.y, p.y)}
}

func (c *canvas) outline(b box) {
	c.addf(`<rect x="%d" y="%d" width="%d" height="%d" rx="6" fill="%s" opacity="0.16"/>`,
		b.from.x, b.from.y, b.to.x-b.from.x, b.to.y-b.from.y, grey)
	c.cover(b.from)
	c.cover(b.to)
}

func (c *canvas) line(from, to point, colour string) {
	c.addf(`<path d="M%d %dL%d %d" stroke="%s"/>`, from.x, from.y, to.x, to.y, colour)
}

func (c *canvas) dot(at point, size int) {
	c.addf(`<circle cx="%d" cy="%d" r="%d" fill="%s"/>`, at.x, at.y, size, teal)
	c.cover(at)
}

// endpoints draws those that have a cable to their chip.
func (c *canvas) endpoints(network *fabric.Fabric, l layout) {
	for endpoint := range network.Endpoints() {
		home := network.Home(int32(endpoint))
		if !network.Chip(home).Role.IsEndpoint() {
			c.line(l.chip(int(home)), l.endpoint(endpoint), grey)
			c.dot(l.endpoint(endpoint), 3)
		}
	}
}

// links draws the cables between chips, and returns the names of their tiers in the order of tierColours.
func (c *canvas) links(network *fabric.Fabric, l layout) (tiers []string) {
	var cables []fabric.Link
	for id := range int32(network.Ports()) {
		link := network.Link(id)
		if link.Kind != fabric.Unwired && link.From < link.To {
			cables = append(cables, link)
			tiers = append(tiers, network.Tiers()[link.Tier])
		}
	}
	slices.Sort(tiers)
	tiers = slices.Compact(tiers)
	for _, link := range cables {
		colour := tierColours[slices.Index(tiers, network.Tiers()[link.Tier])]
		path := c.clearPath(l.chip(int(link.From)), l.chip(int(link.To)))
		c.addf(`<path d="M%d %dQ%d %d %d %d" stroke="%s"/>`,
			path.from.x, path.from.y, path.control.x, path.control.y, path.to.x, path.to.y, colour)
		c.cover(path.at(curveSteps / 2))
	}
	return tiers
}

func (c *canvas) chips(network *fabric.Fabric, l layout) {
	for chip := range network.Chips() {
		at := l.chip(chip)
		if network.Chip(int32(chip)).Role.IsEndpoint() {
			c.dot(at, 7)
			continue
		}
		c.addf(`<rect x="%d" y="%d" width="12" height="12" rx="2" fill="%s"/>`, at.x-6, at.y-6, grey)
		c.cover(at)
	}
}

// legend names the colours, in a row below everything else.
func (c *canvas) legend(tiers []string) {
	const pitch, sample = 76, 16
	start := point{x: c.bounds.from.x, y: c.bounds.to.y + 2*margin}
	for i, tier := range tiers {
		at := start.plus(point{x: i * pitch})
		c.line(at, at.plus(point{x: sample}), tierColours[i])
		c.addf(`<text x="%d" y="%d" fill="%s">%s</text>`, at.x+sample+4, at.y+4, grey, tier)
		c.cover(at.plus(point{x: pitch - sample}))
	}
}
