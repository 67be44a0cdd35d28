package twin_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/topology/twin"
)

// randomTwins have whole counts, so that every sum is exact.
func randomTwins(seed uint64, count, n int) []twin.Turns {
	rng := rand.New(rand.NewPCG(seed, 0))
	twins := make([]twin.Turns, count)
	for i := range twins {
		twins[i] = twin.NewTurns(n)
		for range 6 * n {
			twins[i].Add(rng.IntN(2*n+2), rng.IntN(2*n+2), float64(1+rng.IntN(9)))
		}
	}
	return twins
}

func TestCrossingsAreSortedByWhereTheyStartAndEnd(t *testing.T) {
	turns := twin.NewTurns(2)
	const mask = twin.Mask(0b0011)
	turns.Add(0, 1, 1000) // stays on card 0
	turns.Add(0, 2, 1)
	turns.Add(turns.Endpoint(1), 0, 2)
	turns.Add(3, turns.Endpoint(0), 4)
	turns.Add(turns.Endpoint(0), turns.Endpoint(1), 8)
	want := twin.Crossings{Into: [2]float64{6, 9}, Transit: 1, Start: 2, End: 4, Local: 8}
	if got := turns.Cross(mask); got != want || got.Peak() != 9 || got.Total() != 15 {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := turns.Into(mask.Split(2)); got != want.Into {
		t.Errorf("as a split it gives %v, want %v", got, want.Into)
	}
}

func TestLeadersAreTheFirstOfAllStandings(t *testing.T) {
	const n, count = 4, 5
	for seed := range uint64(20) {
		twins := randomTwins(seed, 12, n)
		contest := twin.Contest{Total: twin.Sum(twins...), Kinds: twins, Floor: float64(5 * seed)}
		var all []twin.Standing
		for m := range twin.Wirings(n, true) {
			all = append(all, contest.Stand(m))
		}
		slices.SortFunc(all, twin.Standing.Compare)
		if got := contest.Leaders(twin.Wirings(n, true), count); !slices.Equal(got, all[:count]) {
			t.Errorf("seed %d: got %v, want %v", seed, got, all[:count])
		}
	}
}

func TestEachOwnHasTheLeastLoadAndThenTheFewestCrossings(t *testing.T) {
	const n = 3
	single := twin.Canonical(n)
	fits := func(m twin.Mask) bool { return m.SplitDimensions() < n }
	allowed := slices.DeleteFunc(slices.Collect(twin.Wirings(n, true)), func(m twin.Mask) bool { return !fits(m) })
	for seed := range uint64(20) {
		twins := randomTwins(seed, 6, n)
		var wantLoad float64
		for _, turns := range twins {
			least := math.Inf(1)
			for _, m := range allowed {
				least = min(least, turns.Cross(m).Peak())
			}
			wantLoad = max(wantLoad, least)
		}
		masks, load := twin.Contest{Total: twin.Sum(twins...), Kinds: twins}.EachOwn(single, fits)
		if load != wantLoad {
			t.Fatalf("seed %d: the load is %v, want %v", seed, load, wantLoad)
		}
		for i, turns := range twins {
			got := turns.Cross(masks[i])
			better := func(m twin.Mask) bool { return turns.Cross(m).Peak() <= load && turns.Cross(m).Total() < got.Total() }
			if got.Peak() > load || !fits(masks[i]) || slices.ContainsFunc(allowed, better) {
				t.Errorf("seed %d: %s is not the best for twin %d", seed, masks[i], i)
			}
		}
	}
}

func TestBestIsTheFirstWiringWithTheFewestCrossings(t *testing.T) {
	const n = 4
	for i, turns := range randomTwins(1, 50, n) {
		want := twin.Canonical(n)
		for m := range twin.Wirings(n, true) {
			if turns.Cross(m).Total() < turns.Cross(want).Total() {
				want = m
			}
		}
		if got := turns.Best(); got != want {
			t.Errorf("twin %d: got %s, want %s", i, got, want)
		}
	}
}

func TestALargeSwitchFindsTwoGroupsThatKeepToThemselves(t *testing.T) {
	const n = twin.ExhaustivePorts
	turns := twin.NewTurns(n)
	want := make(twin.Split, 2*n)
	for port := range want {
		want[port] = uint8(port % 2)
		turns.Add(port, (port+2)%(2*n), 10)
		turns.Add(port, (port+6)%(2*n), 10)
		turns.Add(port, (port+1)%(2*n), 1)
	}
	if got := turns.Extreme(twin.Fewest); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestImprovingGainsAndKeepsTheBalance(t *testing.T) {
	const n = 6
	for i, turns := range randomTwins(2, 20, n) {
		for _, aim := range []twin.Aim{twin.Fewest, twin.Most} {
			split := twin.Halves(n)
			turns.Improve(split, aim)
			gained := float64(aim) * (turns.Cut(twin.Halves(n)) - turns.Cut(split))
			if len(split.Ports()) != n || gained <= 0 {
				t.Errorf("twin %d, aim %v: %v gains %v", i, aim, split, gained)
			}
		}
	}
}

func TestExchangingPortsRelievesTheBusiestOfManyLargeSwitches(t *testing.T) {
	const k = 12
	// Many switches load one pair of ports a little, and a single one loads the first half's pairs across a lot.
	quiet := twin.NewTurns(k)
	busy := twin.NewTurns(k)
	for port := range k {
		quiet.Add(port, (port+1)%k, 1)
		quiet.Add(k+port, k+(port+1)%k, 1)
		busy.Add(port, k+port, 1)
	}
	contest := twin.NewSwitchContest(append(slices.Repeat([]twin.Turns{quiet}, 50), busy), 1)
	underFewest := busy.Cut(contest.Total.Extreme(twin.Fewest))
	if got := busy.Cut(contest.BestSplit()); underFewest != k || got > k/2 {
		t.Errorf("the busy switch has %v crossings, and %v under the split with the fewest in all", got, underFewest)
	}
}

func TestTidyRemovesRoundingAndNoMore(t *testing.T) {
	for paths, want := range map[float64]float64{2.9999999999999: 3, 0.30000000000000004: 0.3, 3.0001: 3.0001, 0: 0} {
		if got := twin.Tidy(paths); got != want {
			t.Errorf("%v becomes %v, want %v", paths, got, want)
		}
	}
}
