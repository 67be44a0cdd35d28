package families_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric"
	"github.com/netdse/netdse/simcore/internal/algo/galois"
	"github.com/netdse/netdse/simcore/internal/families/familytest"
)

// adjacency returns which chips are joined. With loops, one that has an unwired port is joined to itself.
func adjacency(f *fabric.Fabric, loops bool) (joined [][]bool) {
	for chip := range int32(f.Chips()) {
		joined = append(joined, make([]bool, f.Chips()))
		for link := f.Out(chip, 0); link < f.Out(chip+1, 0); link++ {
			if l := f.Link(link); l.Kind != fabric.Unwired {
				joined[chip][l.To] = true
			} else if loops {
				joined[chip][chip] = true
			}
		}
	}
	return joined
}

// scheduledLoad returns the flows on the busiest link when every switch sends one by each pair of ports in turn.
func scheduledLoad(f *fabric.Fabric, pairs ...[2]int) int {
	flows := make([]int, f.Ports())
	for start := range int32(f.Chips()) {
		for _, pair := range pairs {
			chip := start
			for _, port := range pair {
				if link := f.Out(chip, int32(port)); f.Link(link).Kind != fabric.Unwired {
					flows[link]++
					chip = f.Link(link).To
				}
			}
		}
	}
	return slices.Max(flows)
}

// hasUniquePaths reports whether every two chips that are not joined have just one common neighbour.
func hasUniquePaths(f *fabric.Fabric) bool {
	joined := adjacency(f, false)
	for chip := range int32(f.Chips()) {
		paths := make([]int, f.Chips())
		for link := f.Out(chip, 0); link < f.Out(chip+1, 0); link++ {
			if f.Link(link).Kind == fabric.Unwired {
				continue
			}
			middle := f.Link(link).To
			for onward := f.Out(middle, 0); onward < f.Out(middle+1, 0); onward++ {
				if l := f.Link(onward); l.Kind != fabric.Unwired {
					paths[l.To]++
				}
			}
		}
		for peer, count := range paths {
			if peer != int(chip) && !joined[chip][peer] && count != 1 {
				return false
			}
		}
	}
	return true
}

// polarFly joins the points of the projective plane over GF(q) that are orthogonal.
func polarFly(q int32) (joined [][]bool) {
	f := galois.New(int(q))
	points := [][3]int32{{0, 0, 1}}
	for y := range q {
		points = append(points, [3]int32{0, 1, y})
		for z := range q {
			points = append(points, [3]int32{1, y, z})
		}
	}
	for i, a := range points {
		joined = append(joined, nil)
		for _, b := range points {
			joined[i] = append(joined[i], f.Add(f.Add(f.Mul(a[0], b[0]), f.Mul(a[1], b[1])), f.Mul(a[2], b[2])) == 0)
		}
	}
	return joined
}

// isomorphic extends a mapping of some vertices of a to those of b, by the vertex that has the fewest places to go.
func isomorphic(a, b [][]bool, places map[int][]int) bool {
	next := -1
	for v := range a {
		if _, open := places[v]; open && (next < 0 || len(places[v]) < len(places[next])) {
			next = v
		}
	}
	return next < 0 || slices.ContainsFunc(places[next], func(image int) bool {
		left := map[int][]int{}
		for v, options := range places {
			ruledOut := func(w int) bool { return w == image || a[v][next] != b[w][image] }
			left[v] = slices.DeleteFunc(slices.Clone(options), ruledOut)
		}
		delete(left, next)
		return isomorphic(a, b, left)
	})
}

func isPolarFly(f *fabric.Fabric, q int) bool {
	a := adjacency(f, true)
	b := polarFly(int32(q))
	places := map[int][]int{}
	for v := range a {
		for w := range b {
			if a[v][v] == b[w][w] {
				places[v] = append(places[v], w)
			}
		}
	}
	return len(a) == len(b) && isomorphic(a, b, places)
}

// scheduledLoads returns the flows on the busiest link under the schedules of the reference, by its columns.
func scheduledLoads(f *fabric.Fabric, q, p int) map[string]int {
	var shifts [][2]int
	for k := range p {
		shifts = append(shifts, [2]int{2 * k, 2*k + 1})
	}
	var oneShift, round int
	for step := 1; step <= q; step++ {
		var hosts [][2]int
		for k := range q + 1 {
			hosts = append(hosts, [2]int{k, (k + step) % (q + 1)})
			oneShift = max(oneShift, scheduledLoad(f, hosts[k]))
		}
		round = max(round, scheduledLoad(f, hosts...))
	}
	return map[string]int{
		"single_shift_load":           oneShift,
		"disjoint_shifts_p_half_load": scheduledLoad(f, shifts...),
		"alltoall_round_load_p_full":  round,
	}
}

func TestTheSymSigGraphEqualsTheReference(t *testing.T) {
	for _, row := range testkit.Rows(t, "../../testdata/symsig.csv") {
		t.Run("q="+row["q"], func(t *testing.T) {
			q := int(row.Number("q"))
			f := familytest.Build("symsig p=1 q=" + row["q"]).Fabric
			shape := testkit.Must(familytest.Fit("symsig q=" + row["q"]))
			p := shape.Params.Int("p")
			got := scheduledLoads(f, q, p)
			got["p_half"] = p
			got["reflection_nodes"] = f.Ports() - 2*shape.Links
			for column, value := range got {
				testkit.Near(t, column, float64(value), row.Number(column), 0)
			}
			if got := strings.Trim(fmt.Sprint(galois.Singer(q)), "[]"); got != row["singer_set"] {
				t.Errorf("the Singer set is %s, want %s", got, row["singer_set"])
			}
			if got := hasUniquePaths(f); got != (row["unique_min_paths"] == "True") {
				t.Errorf("the shortest paths are unique: %v", got)
			}
			if row["isomorphic_to_polarfly"] == "True" && !isPolarFly(f, q) {
				t.Error("it is not the PolarFly graph")
			}
		})
	}
}
