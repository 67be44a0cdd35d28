package dse

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces"
)

func described(names ...string) (objectives []metric.Metric) {
	for _, name := range names {
		objectives = append(objectives, metric.Describe(name))
	}
	return objectives
}

func TestTheScoreIsTheWeightedMeanOfLogarithms(t *testing.T) {
	steady := eval.Values{
		"latency_ns": 400, "cost_usd": 100, "system_cost_usd": 900, "slowdown": 0.02, "energy_saving": 0.2,
		"throughput_bound": 0.25, "links": 0,
	}
	ending := eval.Values{"runtime_ns": 4, "cost_usd": 100, "system_cost_usd": 900, "fabric_cost_usd": 25}
	for name, c := range map[string]struct {
		values     eval.Values
		objectives []string
		weights    []float64
		mean       float64 // geometric
	}{
		"steady traffic pays for the network": {steady, []string{"latency_ns", "cost_usd"}, nil, 200},
		"weights": {steady, []string{"latency_ns", "cost_usd"}, []float64{3, 1},
			200 * math.Sqrt2},
		"a slowdown":                          {steady, []string{"slowdown"}, nil, 1.02},
		"a saving":                            {steady, []string{"energy_saving"}, nil, 0.8},
		"more is better":                      {steady, []string{"throughput_bound"}, nil, 4},
		"a floor":                             {steady, []string{"links"}, nil, 0.5},
		"a job that ends pays for the hosts":  {ending, []string{"runtime_ns", "cost_usd"}, nil, 60},
		"unless only the fabric is asked for": {ending, []string{"runtime_ns", "fabric_cost_usd"}, nil, 10},
	} {
		got := Score(eval.Result{Metrics: c.values}, described(c.objectives...), c.weights)
		testkit.Near(t, name, got, math.Log(c.mean), 1e-12)
	}
}

func TestDesignsWhoseScoresTieGoToTheCheaper(t *testing.T) {
	designs := []eval.Result{
		{ID: "a", Metrics: eval.Values{"latency_ns": 300, "cost_usd": 7000}},
		{ID: "b", Metrics: eval.Values{"latency_ns": 700, "cost_usd": 3000}},
		{ID: "c", Metrics: eval.Values{"latency_ns": 2100, "cost_usd": 1000}},
	}
	var got string
	for _, d := range order(designs, described("latency_ns", "cost_usd"), nil) {
		got += d.ID
	}
	if got != "cba" {
		t.Errorf("the order is %s, want cba", got)
	}
}

// The figures come from few values, so that ties, equal designs and dominated ones are all common.
func TestAddingADesignThatIsNotPickedLeavesThePick(t *testing.T) {
	random := rand.New(rand.NewPCG(13, 9))
	oneOf := func(values ...float64) float64 { return values[random.IntN(len(values))] }
	draw := func(id int, ends bool) eval.Result {
		cost := oneOf(1e3, 2e3, 4e3, 8e3)
		values := eval.Values{
			"latency_ns": oneOf(100, 200, 200.001, 201, 400), "slowdown": oneOf(0, 0.01, 1), "links": oneOf(0, 1, 2),
			"energy_saving": oneOf(-1, 0, 0.5), "throughput_bound": oneOf(0.25, 0.5, 1),
			"cost_usd": cost, "system_cost_usd": cost + oneOf(0, 4e3, 8e3),
		}
		if ends {
			values["runtime_ns"] = 1
		}
		intervals := eval.Values{"latency_ns": oneOf(0, 2, 150)}
		return eval.Result{ID: fmt.Sprint(random.Uint32(), "-", id), Status: model.OK, Metrics: values, Intervals: intervals}
	}
	names := []string{"latency_ns", "slowdown", "links", "energy_saving", "throughput_bound", "cost_usd"}
	for trial := range 3000 {
		random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
		chosen := names[:1+random.IntN(4)]
		weights := []float64{1}
		for range chosen[1:] {
			weight := oneOf(1, 1, 2, 0)
			if weight == 0 && !slices.Contains(chosen, "cost_usd") {
				weight = 1 // or else the front and the price would each settle a tie in their own way
			}
			weights = append(weights, weight)
		}
		var designs []eval.Result
		var pick string
		for id := range 10 {
			added := draw(id, trial%2 == 0)
			designs = slices.Insert(designs, random.IntN(len(designs)+1), added)
			now := order(designs, described(chosen...), weights)[0].ID
			if now != pick && now != added.ID {
				t.Fatalf("%v weighing %v: adding %v moved the pick from %s to %s among %v",
					chosen, weights, added, pick, now, designs)
			}
			pick = now
		}
	}
}

func TestALittleMoneyDoesNotBuyMuchLatency(t *testing.T) {
	const text = `
endpoints: 64
topology: {family: torus, dims: {choose: [[8,8], [2,32]]}, radix: 8}
workload: {load: 20Gbps}`
	study := testkit.Must(spaces.Read(strings.NewReader(text), "recommendation", spaces.Options{}))
	ranking := testkit.Must(Run(t.Context(), study, Options{}))
	if got := ranking.Designs[0].Metrics["diameter"]; got != 8 {
		t.Errorf("the pick is %s, want the 8x8 torus", ranking.Designs[0].Label)
	}
	cheap := testkit.Must(ranking.Ask(Query{Weights: []string{"cost=100"}}))
	if got := cheap.Designs[0].Metrics["diameter"]; got != 17 {
		t.Errorf("with all the weight on cost the pick is %s, want the 2x32 torus", cheap.Designs[0].Label)
	}
}
