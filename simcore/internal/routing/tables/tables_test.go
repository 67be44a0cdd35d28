package tables_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/analysis/routewalk"
	"github.com/netdse/netdse/simcore/internal/routing"
	"github.com/netdse/netdse/simcore/internal/routing/tables"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

// randomFabric has parallel links, switches without endpoints and adapters, and may be in pieces.
func randomFabric(r *rand.Rand) *fabric.Fabric {
	count := 2 + r.IntN(18)
	ports := make([]int, count)
	var cables [][2]fabric.Port
	for i := range count - 1 + r.IntN(count) {
		a := r.IntN(count)
		b := r.IntN(count)
		if i < count-1 {
			a = i + 1
			b = max(0, i-r.IntN(3))
		}
		if a != b {
			cables = append(cables, [2]fabric.Port{{Chip: a, Port: ports[a]}, {Chip: b, Port: ports[b]}})
			ports[a]++
			ports[b]++
		}
	}
	adapters := r.IntN(2) * r.IntN(40)
	b := fabric.NewBuilder(count, func(chip int) fabric.Chip {
		if r.IntN(100) < adapters {
			return fabric.Chip{Ports: ports[chip], Endpoints: 1, Role: fabric.Adapter}
		}
		return fabric.Chip{Ports: ports[chip], Endpoints: max(r.IntN(3), 1-chip)}
	})
	for _, c := range cables {
		b.Connect(c[0], c[1], "any")
	}
	return testkit.Must(b.Fabric()).WithCables(func(int32) fabric.Cable {
		return fabric.Cable{Parallel: 1 + r.Int32N(2), Rate: unit.Gbps}
	})
}

const far = 1000

// shortest returns the length and the number of the shortest paths from each chip to one, by relaxation.
func shortest(f *fabric.Fabric, home int32) (length, count []int) {
	length = slices.Repeat([]int{far}, f.Chips())
	count = make([]int, f.Chips())
	length[home] = 0
	count[home] = 1
	for distance := range f.Chips() {
		for link := range int32(f.Ports()) {
			l := f.Link(link)
			passable := l.To == home || f.Chip(l.To).Role != fabric.Adapter
			if l.Kind != fabric.Unwired && passable && length[l.To] == distance && length[l.From] > distance {
				length[l.From] = distance + 1
				count[l.From] += count[l.To]
			}
		}
	}
	return length, count
}

// routes lists the links of every route from a chip.
func routes(t *testing.T, f *fabric.Fabric, router route.Router, chip, dst int32, state route.State) (all [][]int32) {
	if chip == f.Home(dst) {
		return [][]int32{nil}
	}
	for _, hop := range router.Next(nil, chip, dst, state) {
		for link := f.Out(chip, hop.Port); link < f.Out(chip, hop.Port+hop.Width()); link++ {
			to := f.Link(link).To
			if to != f.Home(dst) && f.Chip(to).Role == fabric.Adapter {
				t.Fatalf("a route to endpoint %d passes through the adapter %d", dst, to)
			}
			for _, rest := range routes(t, f, router, to, dst, hop.State) {
				all = append(all, append(rest, link))
			}
		}
	}
	return all
}

// adapterCables lists the links of some routes that start or end at an adapter.
func adapterCables(f *fabric.Fabric, routes [][]int32) []int32 {
	links := slices.DeleteFunc(slices.Concat(routes...), f.IsHop)
	slices.Sort(links)
	return slices.Compact(links)
}

func checkSafe(t *testing.T, f *fabric.Fabric, router route.Router) {
	t.Helper()
	result, err := routewalk.Run(t.Context(), &routing.Plan{Fabric: f, Router: router}, traffic.Demand{})
	if err != nil {
		t.Fatal(err)
	}
	if cycle := result.Dependencies.Cycle(func(_ int32, class int) int { return class }); cycle != nil {
		t.Fatalf("it can deadlock: %s", routing.Describe(f, cycle))
	}
}

func eachPair(f *fabric.Fabric, check func(from, dst int32, length, count int)) {
	for dst := range int32(f.Endpoints()) {
		length, count := shortest(f, f.Home(dst))
		for src := range int32(f.Endpoints()) {
			check(f.Home(src), dst, length[f.Home(src)], count[f.Home(src)])
		}
	}
}

// checkSingle compares a router of single paths with the one from whose paths it chooses.
func checkSingle(t *testing.T, f *fabric.Fabric, all, single route.Router, mustBeShortest bool) {
	t.Helper()
	checkSafe(t, f, single)
	eachPair(f, func(from, dst int32, length, _ int) {
		taken := routes(t, f, single, from, dst, 0)
		bonded := f.Chip(from).Role == fabric.Adapter || f.Chip(f.Home(dst)).Role == fabric.Adapter
		if bonded && from != f.Home(dst) {
			if offered := routes(t, f, all, from, dst, 0); !slices.Equal(adapterCables(f, taken), adapterCables(f, offered)) {
				t.Fatalf("the routes are %v, want all the hosts' cables of %v", taken, offered)
			}
		}
		if len(taken) != 1 && !bonded || mustBeShortest && len(taken[0]) != length {
			t.Fatalf("the routes are %v, want one; the shortest has %d links", taken, length)
		}
	})
}

func checkOffersAllShortestPaths(t *testing.T, f *fabric.Fabric, router route.Router) {
	t.Helper()
	eachPair(f, func(from, dst int32, length, count int) {
		if offered := routes(t, f, router, from, dst, 0); len(offered) != count || len(offered[0]) != length {
			t.Fatalf("the routes are %v, want %d of %d links", offered, count, length)
		}
	})
}

func TestEveryConnectedGraphIsRoutedWithoutDeadlockOnAnyNumberOfClasses(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 250 {
		f := randomFabric(r)
		connected := true
		eachPair(f, func(_, _ int32, length, _ int) { connected = connected && length < far })
		if split := tables.FindSplit(f); connected != (split == nil) {
			t.Fatalf("connected is %v, and the split %+v", connected, split)
		}
		if !connected {
			continue
		}
		classPerHop, _ := tables.Shortest(f)
		checkSafe(t, f, classPerHop)
		checkOffersAllShortestPaths(t, f, classPerHop)
		for classes := 1; classes <= 4; classes++ {
			all := tables.New(f, classes)
			checkSafe(t, f, all)
			if all.Classes(0, 0) > classes {
				t.Fatalf("it takes %d of %d classes", all.Classes(0, 0), classes)
			}
			enough := all.Wanted <= classes
			checkSingle(t, f, all, all.Single(), enough)
			checkSingle(t, f, all, all.SingleAsIfLarge(), enough)
			if enough {
				checkOffersAllShortestPaths(t, f, all)
			}
		}
	}
}

func TestRepairKeepsTheRoutesThatSurviveAndReplacesTheRest(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 500 {
		whole := randomFabric(r)
		f := whole.WithCables(func(link int32) fabric.Cable {
			if link < int32(whole.Ports()) && r.IntN(8) == 0 {
				return fabric.Cable{}
			}
			return whole.Link(link).Cable
		})
		if tables.FindSplit(f) != nil {
			continue
		}
		all := tables.New(whole, 1+r.IntN(3))
		inners := []route.Router{all}
		if !tables.HasBondedHosts(whole) { // whose single routes are made afresh
			inners = append(inners, all.Single())
		}
		for _, inner := range inners {
			repaired := tables.Repair(f, inner, 1+r.IntN(2), r.IntN(2) == 0)
			checkSafe(t, f, repaired)
			eachPair(f, func(from, dst int32, _, _ int) {
				want := slices.DeleteFunc(routes(t, whole, inner, from, dst, 0), func(links []int32) bool {
					return slices.ContainsFunc(links, func(link int32) bool { return f.Link(link).Kind == fabric.Unwired })
				})
				if got := routes(t, f, repaired, from, dst, 0); len(want) > 0 && !slices.EqualFunc(got, want, slices.Equal) {
					t.Fatalf("the routes are %v, want those that survive, %v", got, want)
				}
			})
		}
	}
}
