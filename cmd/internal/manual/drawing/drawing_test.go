package drawing

import (
	"encoding/xml"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
)

func TestATorusIsDrawnWithAllItsParts(t *testing.T) {
	figures := Figures()
	torus := figures[slices.IndexFunc(figures, func(f Figure) bool { return f.Family == "torus" })]
	var picture struct {
		Switches  []struct{} `xml:"rect"`
		Endpoints []struct{} `xml:"circle"`
		Lines     []struct{} `xml:"path"`
	}
	if err := xml.Unmarshal([]byte(testkit.Must(torus.SVG())), &picture); err != nil {
		t.Fatal(err)
	}
	const points, cables, tiers = 4 * 4, 2 * 4 * 4, 2
	got := []int{len(picture.Switches), len(picture.Endpoints), len(picture.Lines)}
	want := []int{points, points, points + cables + tiers}
	if !slices.Equal(got, want) {
		t.Errorf("got %v switches, endpoints and lines, want %v", got, want)
	}
}

func TestNoLinkSeemsWiredToAThirdChip(t *testing.T) {
	for _, figure := range Figures() {
		network := testkit.Must(figure.build())
		var c canvas
		for chip := range network.Chips() {
			c.nodes = append(c.nodes, figure.layout.chip(chip))
		}
		for id := range int32(network.Ports()) {
			link := network.Link(id)
			if link.Kind == fabric.Unwired {
				continue
			}
			path := c.clearPath(c.nodes[link.From], c.nodes[link.To])
			if third := slices.IndexFunc(c.nodes, path.touches); third >= 0 {
				t.Errorf("%s: the link from %d to %d touches chip %d", figure.Family, link.From, link.To, third)
			}
		}
	}
}
