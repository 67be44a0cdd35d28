package reports

import (
	"io"
	"slices"
	"strconv"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
)

// Replicates writes CSV with a row for each simulated design and seed. Its columns have the names that Designs gives.
func Replicates(w io.Writer, results []eval.Result) error {
	simulated := slices.DeleteFunc(slices.Clone(results), func(r eval.Result) bool { return !r.Simulated })
	s := sheet{results: simulated, grid: grid{rows: make([][]string, len(simulated))}}
	s.add("rank", func(r *eval.Result) string { return positive(r.Rank) })
	return writeCSV(w, s.bySeed())
}

// CurveReplicates is Replicates for the points of a sweep.
func CurveReplicates(w io.Writer, curves *dse.Curves) error {
	s := curveSheet(curves)
	return writeCSV(w, s.bySeed())
}

// bySeed adds what tells the results apart, and returns each row once for each of its seeds, with that seed's figures.
func (s *sheet) bySeed() grid {
	s.add("id", func(r *eval.Result) string { return r.ID })
	s.add("label", func(r *eval.Result) string { return r.Label })
	s.addChoices()
	s.addNumbers()
	g := grid{header: s.grid.header}
	var replicates []eval.Replicate
	for row := range s.results {
		for _, replicate := range s.results[row].BySeed() {
			g.add(slices.Clone(s.grid.rows[row])...)
			replicates = append(replicates, replicate)
		}
	}
	g.addColumn("seed", func(row int) string { return strconv.Itoa(replicates[row].Seed) })
	g.addColumn("status", func(row int) string { return string(replicates[row].Status) })
	for _, path := range figurePaths(replicates) {
		g.addColumn(path, func(row int) string { return cell(replicates[row].Metrics, path) })
	}
	return g.withoutRepeatedColumns() // a swept key may be a choice or a metric as well
}

// figurePaths returns the figures that any of the replicates has: the design's own, and then those of each of its
// scenarios, classes and jobs.
func figurePaths(replicates []eval.Replicate) (paths []string) {
	present := map[string]bool{}
	for _, replicate := range replicates {
		for path := range replicate.Metrics {
			present[path] = true
		}
	}
	var prefixes []string
	for path := range present {
		_, name := metric.Split(path)
		prefixes = append(prefixes, path[:len(path)-len(name)])
	}
	slices.Sort(prefixes)
	for _, prefix := range slices.Compact(prefixes) {
		for m := range metric.Each() {
			if present[prefix+m.Name] {
				paths = append(paths, prefix+m.Name)
			}
		}
	}
	return paths
}
