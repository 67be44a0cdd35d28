package reports_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/eval/metric"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
)

// firstPage returns the ids of the rows that the table starts with.
func firstPage(designs []eval.Result) (ids []string) {
	for _, d := range designs {
		if d.Status == model.OK && len(ids) < 25 {
			ids = append(ids, d.ID)
		}
	}
	return ids
}

func byCost(designs []eval.Result, direction int) []eval.Result {
	return slices.SortedStableFunc(slices.Values(designs), func(a, b eval.Result) int {
		return direction * cmp.Compare(a.Metrics[metric.Cost], b.Metrics[metric.Cost])
	})
}

// One browser serves all steps, each of which leaves the table as it found it.
func TestThePageSortsWeighsBrushesAndOpensADesign(t *testing.T) {
	r := explored(t)
	p := openPage(t, r, 1440)
	p.expectRows("at first", firstPage(r.Designs))
	checkSorting(p, r)
	checkWeighing(p, r)
	checkBrushing(p, r)
	checkTheViewOfTheFirstDesign(p, r)
	effects := p.text("effects")
	if !strings.Contains(effects, "switch.vcs\nchanges nothing") || strings.Count(effects, "changes nothing") > 1 {
		t.Errorf("only the VCs change nothing:\n%s", effects)
	}
	if name := value[string](p, `document.getElementById("name").textContent`); name != r.Name {
		t.Errorf("the name is %q", name)
	}
	if made := value[int](p, `document.querySelectorAll("img, h1 b, td b").length`); made > 0 {
		t.Errorf("users' text made %d elements", made)
	}
}

func checkSorting(p tab, r *dse.Ranking) {
	p.sortBy("cost")
	p.expectRows("by cost", firstPage(byCost(r.Designs, 1)))
	p.sortBy("cost")
	p.expectRows("by falling cost", firstPage(byCost(r.Designs, -1)))
	p.sortBy("rank")
}

func checkWeighing(p tab, r *dse.Ranking) {
	p.press("#weights label:nth-child(1) input", kb.End)
	p.press("#weights label:nth-child(3) input", kb.Home)
	weighted := testkit.Must(r.Ask(dse.Query{Weights: []string{"10", "1", "0"}}))
	p.expectRows("with weights", firstPage(weighted.Designs))
	if weighted.Designs[0].ID == r.Designs[0].ID {
		p.Error("these weights change nothing, so they test nothing")
	}
	p.click("#reset-weights")
	p.expectRows("after a reset", firstPage(r.Designs))
}

func checkBrushing(p tab, r *dse.Ranking) {
	p.brushCost(40, 75)
	inRange := slices.DeleteFunc(slices.Clone(r.Designs), func(d eval.Result) bool {
		return d.Metrics[metric.Cost] < 40e3 || d.Metrics[metric.Cost] > 75e3
	})
	p.expectRows("brushed", firstPage(inRange))
	if len(inRange) > len(r.Designs)*3/4 {
		p.Error("the brush keeps too much to test anything")
	}
	p.click("#clear")
	p.click("#theme")
	p.expectRows("cleared", firstPage(r.Designs))
}

func checkTheViewOfTheFirstDesign(p tab, r *dse.Ranking) {
	first := r.Designs[0]
	latency := first.Metrics[metric.Latency]
	nanojoules := first.Metrics[metric.EnergyPerBit] / 1000
	at := p.pixel("pareto", fmt.Sprintf(`chart.convertToPixel("grid", [%v, %v])`, latency, nanojoules))
	p.run(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]))
	p.run(chromedp.MouseClickXY(at[0], at[1]))
	detail := p.detail()
	study := "topology: {family: " + first.Design.Topology.Family
	for _, want := range []string{first.ID, "Parts and cost", "Energy", "Busiest links", "class.<b>class", study} {
		if !strings.Contains(detail, want) {
			p.Errorf("the design's view lacks %q:\n%s", want, detail)
		}
	}
}

func TestThePageFitsAPhoneWhateverTheRanking(t *testing.T) {
	const phone = 400
	for set, want := range map[string]string{
		"constraints=[cost_usd < 1]":     "No design is feasible",
		"objectives=[cost]":              "Recommended",
		"constraints=[cost_usd < 40000]": "the baseline is infeasible",
	} {
		t.Run(set, func(t *testing.T) {
			p := openPage(t, explored(t, set), phone)
			if text := value[string](p, "document.body.innerText"); !strings.Contains(text, want) {
				t.Errorf("the page should say %q:\n%s", want, text)
			}
			if width := value[int](p, "document.documentElement.scrollWidth"); width > phone {
				t.Errorf("the page is %d pixels wide", width)
			}
		})
	}
}

// many returns a ranking of so many copies of a design, whose costs run evenly from $10,000 to $110,000.
func many(t *testing.T, count int) *dse.Ranking {
	r := *explored(t)
	example := r.Designs[0]
	r.Designs = nil
	r.Dismissed = nil
	for i := range count {
		d := example
		d.ID = fmt.Sprintf("id%05d", i)
		d.Found = i + 1
		d.Metrics = maps.Clone(example.Metrics)
		d.Metrics[metric.Latency] = float64(500 + i*7919%count)
		d.Metrics[metric.Cost] = float64(10_000 + 100_000*i/count)
		r.Designs = append(r.Designs, d)
	}
	return testkit.Must(r.Ask(dse.Query{}))
}

func TestThePageHoldsThousandsOfDesigns(t *testing.T) {
	count := 2000 // from which the page draws more sparingly
	if testkit.IsLong() {
		count = 10_000
	}
	r := many(t, count)
	p := openPage(t, r, 1440)
	p.expectRows("at first", firstPage(r.Designs))
	p.brushCost(40, 60)
	kept := testkit.Must(strconv.Atoi(strings.ReplaceAll(strings.Fields(p.text("selected"))[0], ",", "")))
	testkit.Near(t, "the share that the brush keeps", float64(kept)/float64(count), 0.2, 0.01)
	last := r.Designs[count-1].ID
	p.click("#clear")
	p.press("#find", last)
	p.expectRows("found", []string{last})
	p.click("#designs tbody tr")
	if got := p.detail(); !strings.Contains(got, last) {
		t.Errorf("the view of %s shows:\n%s", last, got)
	}
}

func TestThePageRanksAJobThatEndsAsTheTerminalDoes(t *testing.T) {
	r := explored(t, "workload={collective: all-reduce, size: 64KiB}", "simulation=null", "baseline=null",
		"objectives=[latency, energy_saving, cost]")
	p := openPage(t, r, 1440)
	for _, weights := range [][]string{{"1", "1", "1"}, {"0.1", "3", "10"}, {"0", "0", "1"}, {"7", "0", "0.2"}} {
		value[bool](p, fmt.Sprintf(`[%s].every((weight, i) => {
			const slider = document.querySelectorAll("#weights input")[i];
			slider.value = weight;
			return slider.dispatchEvent(new Event("input"));
		})`, strings.Join(weights, ", ")))
		weighted := testkit.Must(r.Ask(dse.Query{Weights: weights}))
		p.expectRows(fmt.Sprint("weighing ", weights), firstPage(weighted.Designs))
	}
}
