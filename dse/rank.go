package dse

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/search"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
)

// Ranking is the outcome of exploring a study.
type Ranking struct {
	// Version is that of this layout, in JSON.
	Version    int      `json:"version"`
	Name       string   `json:"name"`
	Objectives []string `json:"objectives"`
	Method     string   `json:"method"`
	SpaceSize  float64  `json:"space_size"`
	// Complete says that every design of the space was evaluated.
	Complete bool `json:"complete"`
	// Simulations counts the designs that this run simulated, and did not find in the journal.
	Simulations int `json:"simulations"`
	// Counts gives the number of designs that were not simulated, by status and cause.
	Counts map[model.Status]map[string]int `json:"counts"`
	Notes  []string                        `json:"notes,omitempty"`
	// Designs holds those simulated: the OK ones by rank, then the others, nearest miss first.
	Designs []eval.Result `json:"designs"`
	// NearestMisses is set only if no design is OK.
	NearestMisses []eval.Result `json:"nearest_misses,omitempty"`
	// Dismissed holds the designs that Counts counts, nearest miss first.
	Dismissed []eval.Result `json:"-"`
}

// Front returns the designs that no other dominates, by rank.
func (r *Ranking) Front() []eval.Result {
	end := slices.IndexFunc(r.Designs, func(d eval.Result) bool { return d.Front != 1 })
	if end < 0 {
		return r.Designs
	}
	return r.Designs[:end]
}

// Baseline returns the design that the others are compared with, or nil.
func (r *Ranking) Baseline() *eval.Result {
	for _, list := range [][]eval.Result{r.Designs, r.Dismissed} {
		if i := slices.IndexFunc(list, func(d eval.Result) bool { return d.Baseline }); i >= 0 {
			return &list[i]
		}
	}
	return nil
}

func point(r eval.Result, objectives []eval.Metric) []float64 {
	p := make([]float64, len(objectives))
	for i, m := range objectives {
		p[i] = m.Minimised(r.Metrics[m.Name])
	}
	return p
}

// distance orders the designs that are not OK. One that could be built and priced is nearer than one that could not.
func distance(r eval.Result) float64 {
	squeezed := max(r.Miss/(1+r.Miss), 1e-12)
	if _, priced := r.Metrics["cost_usd"]; !priced || r.Status == model.Failed {
		return 1 + squeezed
	}
	return squeezed
}

func rank(results []eval.Result, objectives []eval.Metric) *Ranking {
	const version, mostMisses = 1, 5
	ranking := &Ranking{Version: version, Counts: map[model.Status]map[string]int{}, Designs: []eval.Result{}}
	for _, m := range objectives {
		ranking.Objectives = append(ranking.Objectives, m.Name)
	}
	var working, others []eval.Result
	for _, r := range results {
		if r.Fresh {
			ranking.Simulations++
		}
		if r.Status == model.OK {
			working = append(working, r)
		} else {
			others = append(others, r)
		}
	}
	ranking.Designs = append(ranking.Designs, order(working, objectives)...)
	slices.SortFunc(others, func(a, b eval.Result) int {
		return cmp.Or(cmp.Compare(distance(a), distance(b)), cmp.Compare(a.ID, b.ID))
	})
	for _, r := range others {
		if r.Simulated {
			ranking.Designs = append(ranking.Designs, r)
			continue
		}
		if ranking.Dismissed = append(ranking.Dismissed, r); ranking.Counts[r.Status] == nil {
			ranking.Counts[r.Status] = map[string]int{}
		}
		ranking.Counts[r.Status][r.Cause]++
	}
	if len(working) == 0 {
		ranking.NearestMisses = others[:min(len(others), mostMisses)]
	}
	ranking.compareWithBaseline()
	ranking.checkRanks(working)
	return ranking
}

// order ranks designs by front and, within one, the most balanced first: the nearest to the best value of every
// objective, with each scaled by its range on the first front.
func order(designs []eval.Result, objectives []eval.Metric) (ranked []eval.Result) {
	points := make([][]float64, len(designs))
	for i, d := range designs {
		points[i] = point(d, objectives)
	}
	fronts := search.Fronts(points)
	imbalance := make([]float64, len(designs))
	for axis := 0; len(fronts) > 0 && axis < len(objectives); axis++ {
		best, worst := math.Inf(1), math.Inf(-1)
		for _, i := range fronts[0] {
			best, worst = min(best, points[i][axis]), max(worst, points[i][axis])
		}
		for i, p := range points {
			gap := (p[axis] - best) / cmp.Or(worst-best, math.Abs(best), 1)
			imbalance[i] += float64(gap * gap)
		}
	}
	for f, front := range fronts {
		slices.SortFunc(front, func(a, b int) int {
			return cmp.Or(cmp.Compare(imbalance[a], imbalance[b]), cmp.Compare(designs[a].ID, designs[b].ID))
		})
		for _, i := range front {
			d := designs[i]
			d.Rank, d.Front, d.TiedWith = len(ranked)+1, f+1, firstTie(d, ranked, objectives)
			ranked = append(ranked, d)
		}
	}
	return ranked
}

// firstTie returns the rank of the first leading design whose intervals overlap those of d in every objective.
func firstTie(d eval.Result, ranked []eval.Result, objectives []eval.Metric) int {
	const leaders = 1000
	for i := range min(len(ranked), leaders) {
		other := &ranked[i]
		if !slices.ContainsFunc(objectives, func(m eval.Metric) bool {
			return math.Abs(d.Metrics[m.Name]-other.Metrics[m.Name]) > d.Intervals[m.Name]+other.Intervals[m.Name]
		}) {
			return other.Rank
		}
	}
	return 0
}

func (r *Ranking) compareWithBaseline() {
	baseline := r.Baseline()
	if baseline == nil {
		return
	}
	if baseline.Status != model.OK {
		r.Notes = append(r.Notes, fmt.Sprintf("the baseline is %s: %s", baseline.Status, baseline.Reason))
	}
	if baseline.Status != model.OK && baseline.Status != model.Infeasible {
		return
	}
	for i := range r.Designs {
		d := &r.Designs[i]
		for _, name := range r.Objectives {
			if base := baseline.Metrics[name]; base != 0 && d.Status == model.OK {
				if d.VsBaseline == nil {
					d.VsBaseline = eval.Values{}
				}
				d.VsBaseline[name] = d.Metrics[name]/base - 1
			}
		}
	}
}

// checkRanks notes a comparison of networks of different sizes, which a study without endpoints allows.
func (r *Ranking) checkRanks(designs []eval.Result) {
	if slices.ContainsFunc(designs, func(d eval.Result) bool {
		return d.Design.Endpoints != designs[0].Design.Endpoints &&
			slices.ContainsFunc(d.Design.Jobs()[0].Workload.All(), func(job traffic.Job) bool { return job.Ranks == 0 })
	}) {
		r.Notes = append(r.Notes, "the designs carry different numbers of endpoints, so they do unequal work; set endpoints to compare them fairly")
	}
}
