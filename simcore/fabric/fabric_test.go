package fabric_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/unit"
)

// builder has a switch with two endpoints, an adapter and an accelerator, each with two ports.
func builder() *fabric.Builder {
	chips := []fabric.Chip{
		{Ports: 2, Endpoints: 2},
		{Ports: 2, Endpoints: 1, Role: fabric.Adapter},
		{Ports: 2, Endpoints: 1, Role: fabric.Accelerator},
	}
	return fabric.NewBuilder(len(chips), func(i int) fabric.Chip { return chips[i] })
}

func port(chip, port int) fabric.Port { return fabric.Port{Chip: chip, Port: port} }

// wired joins the switch to the other two.
func wired() *fabric.Fabric {
	b := builder()
	b.ConnectBy(port(0, 0), port(1, 1), "host", fabric.Timing{Rate: unit.Gbps})
	b.ConnectInside(port(0, 1), port(2, 0), "board")
	return testkit.Must(b.Fabric())
}

func TestLinksAreNumberedPortByPortAndThenByEndpoint(t *testing.T) {
	f := wired()
	var got []string
	for link := range int32(f.Links()) {
		l := f.Link(link)
		if l.Kind == fabric.Unwired {
			got = append(got, "-")
			continue
		}
		if back := f.Link(l.Reverse); back.Reverse != link || back.From != l.To || back.Tier != l.Tier {
			t.Errorf("link %d is %+v, and its reverse %+v", link, l, back)
		}
		from, to := f.Ends(link)
		got = append(got, from+">"+to)
	}
	const want = "s0>e2 s0>s2 - e2>s0 s2>s0 - e0>s0 s0>e0 e1>s0 s0>e1 e2>e2 e2>e2 e3>s2 s2>e3"
	if got := strings.Join(got, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if f.Out(1, 1) != 3 || f.Injection(1) != 8 || f.Ejection(1) != 9 || f.Home(3) != 2 || f.Endpoints() != 4 {
		t.Error("Out, Injection, Ejection or Home does not follow that numbering")
	}
	if got := strings.Join(f.Tiers(), " "); got != "endpoint host board" || f.Timing(3).Rate != unit.Gbps {
		t.Errorf("the tiers are %s, and the way back from the adapter has %+v", got, f.Timing(3))
	}
}

func TestTheRolesOfChipsDecideWhatALinkIs(t *testing.T) {
	type traits struct {
		kind                                 fabric.Kind
		insideEndpoint, insideAdapter, isHop bool
	}
	f := wired()
	for link, want := range map[int32]traits{
		f.Out(0, 0):    {kind: fabric.Ejection},
		f.Out(1, 1):    {kind: fabric.Injection},
		f.Out(0, 1):    {kind: fabric.Internal, isHop: true},
		f.Injection(0): {kind: fabric.Injection},
		f.Injection(2): {kind: fabric.Injection, insideEndpoint: true, insideAdapter: true},
		f.Ejection(3):  {kind: fabric.Ejection, insideEndpoint: true},
	} {
		got := traits{
			kind: f.CableKind(link), isHop: f.IsHop(link),
			insideEndpoint: f.InsideEndpoint(link), insideAdapter: f.InsideAdapter(link),
		}
		if got != want {
			t.Errorf("link %d: got %+v, want %+v", link, got, want)
		}
	}
}

func TestCablesGoToBothDirectionsOfACopy(t *testing.T) {
	f := wired()
	asked := 0
	cabled := f.WithCables(func(link int32) fabric.Cable {
		asked++
		return fabric.Cable{Parallel: link}
	})
	if asked != 6 || cabled.Link(1).Parallel != 1 || cabled.Link(4).Parallel != 1 || cabled.Link(9).Parallel != 8 {
		t.Errorf("it asked %d times, and the way back of link 8 is %+v", asked, cabled.Link(9))
	}
	if cabled.Link(0).Kind != fabric.Unwired || cabled.Link(3).Kind != fabric.Unwired || f.Link(0).Kind != fabric.Network {
		t.Error("a link without cables must be unwired both ways, and only in the copy")
	}
}

func TestAnEndpointKeepsItsNumberWhenItMoves(t *testing.T) {
	b := builder()
	b.Attach(0, 2)
	f := testkit.Must(b.Fabric())
	if f.Home(0) != 2 || f.Link(f.Injection(0)).To != 2 || f.Link(f.Ejection(0)).From != 2 {
		t.Errorf("endpoint 0 is at chip %d, by %+v", f.Home(0), f.Link(f.Injection(0)))
	}
	if f.Chip(0).Endpoints != 1 || f.Chip(2).Endpoints != 2 {
		t.Errorf("the chips are %+v and %+v", f.Chip(0), f.Chip(2))
	}
}

func TestTheFirstMistakeIsReported(t *testing.T) {
	for want, spoil := range map[string]func(*fabric.Builder){
		"chip 0 has no port 2":             func(b *fabric.Builder) { b.Connect(port(0, 2), port(1, 0), "t") },
		"chip 3 has no port 0":             func(b *fabric.Builder) { b.Connect(port(0, 0), port(3, 0), "t") },
		"chip 0 is wired to itself":        func(b *fabric.Builder) { b.Connect(port(0, 0), port(0, 1), "t") },
		"port 1 of chip 2 is wired twice":  func(b *fabric.Builder) { b.Connect(port(0, 0), port(2, 1), "t") },
		"there is no endpoint 4":           func(b *fabric.Builder) { b.PlugBy(4, fabric.Timing{}) },
		"there is no endpoint 0, or no ch": func(b *fabric.Builder) { b.Attach(0, -1) },
	} {
		b := builder()
		b.Connect(port(1, 1), port(2, 1), "t")
		spoil(b)
		b.Connect(port(9, 9), port(8, 8), "t")
		if _, err := b.Fabric(); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := fabric.NewBuilder(1, func(int) fabric.Chip { return fabric.Chip{} }).Fabric(); err == nil {
		t.Error("a fabric without endpoints was accepted")
	}
}
