package reports_test

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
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

func byCost(a, b eval.Result) int { return cmp.Compare(a.Metrics["cost_usd"], b.Metrics["cost_usd"]) }

// pixel returns where a chart puts a point, after scrolling it into view.
func (p tab) pixel(chart, point string) [2]float64 {
	return value[[2]float64](p, fmt.Sprintf(`((box) => {
		box.scrollIntoView({ block: "center" });
		const chart = echarts.getInstanceByDom(box), [x, y] = %s, corner = box.getBoundingClientRect();
		return [corner.x + x, corner.y + y];
	})(document.getElementById(%q))`, point, chart))
}

// brushCost drags along the cost axis, the third of the metrics, over a range in thousands.
func (p tab) brushCost(low, high float64) {
	const onAxis = `chart.getModel().getSeriesByIndex(0).coordinateSystem.dataToPoint(%v, "dim" + chart.getOption().parallelAxis.findIndex((a) => a.name.startsWith("cost")))`
	from := p.pixel("parallel", fmt.Sprintf(onAxis, low))
	to := p.pixel("parallel", fmt.Sprintf(onAxis, high))
	p.run(chromedp.DragAndDropXY(from[0], from[1], to[0], to[1]))
}

func TestThePageSortsWeighsBrushesAndOpensADesign(t *testing.T) {
	r := explored(t)
	p := openPage(t, r, 1440)
	p.expectRows("at first", firstPage(r.Designs))

	p.run(chromedp.Click(`//table[@id="designs"]//th/button[starts-with(., "cost")]`))
	p.expectRows("by cost", firstPage(slices.SortedStableFunc(slices.Values(r.Designs), byCost)))
	p.run(chromedp.Click(`//table[@id="designs"]//th/button[starts-with(., "cost")]`))
	p.expectRows("by falling cost", firstPage(slices.SortedStableFunc(slices.Values(r.Designs), func(a, b eval.Result) int { return byCost(b, a) })))
	p.run(chromedp.Click(`//table[@id="designs"]//th/button[. = "rank"]`))

	p.run(chromedp.SendKeys(chromedp.CSS(`#weights label:nth-child(1) input`), kb.End), chromedp.SendKeys(chromedp.CSS(`#weights label:nth-child(3) input`), kb.Home))
	weighted := testkit.Must(r.Ask(dse.Query{Weights: []string{"10", "1", "0"}}))
	p.expectRows("with weights", firstPage(weighted.Designs))
	if weighted.Designs[0].ID == r.Designs[0].ID {
		t.Error("these weights change nothing, so they test nothing")
	}
	p.run(chromedp.Click(chromedp.CSS("#reset-weights")))
	p.expectRows("after a reset", firstPage(r.Designs))

	p.brushCost(40, 75)
	inRange := slices.DeleteFunc(slices.Clone(r.Designs), func(d eval.Result) bool { return d.Metrics["cost_usd"] < 40e3 || d.Metrics["cost_usd"] > 75e3 })
	p.expectRows("brushed", firstPage(inRange))
	if len(inRange) > len(r.Designs)*3/4 {
		t.Error("the brush keeps too much to test anything")
	}
	p.run(chromedp.Click(chromedp.CSS("#clear")), chromedp.Click(chromedp.CSS("#theme")))
	p.expectRows("cleared", firstPage(r.Designs))

	at := p.pixel("pareto", fmt.Sprintf(`chart.convertToPixel("grid", [%v, %v])`, r.Designs[0].Metrics["latency_ns"], r.Designs[0].Metrics["energy_pj_per_bit"]/1000))
	p.run(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, at[0], at[1]), chromedp.MouseClickXY(at[0], at[1]), chromedp.WaitVisible(chromedp.CSS("#detail .sketch")))
	detail := value[string](p, `document.getElementById("detail").innerText`)
	for _, want := range []string{r.Designs[0].ID, "Parts and cost", "Energy", "Busiest links", "class.<b>class", "topology: {family: " + r.Designs[0].Design.Topology.Family} {
		if !strings.Contains(detail, want) {
			t.Errorf("the design's view lacks %q:\n%s", want, detail)
		}
	}
	if got := value[string](p, `document.getElementById("effects").innerText`); !strings.Contains(got, "switch.vcs\nchanges nothing") || strings.Count(got, "changes nothing") > 1 {
		t.Errorf("only the VCs change nothing:\n%s", got)
	}
	if name, made := value[string](p, `document.getElementById("name").textContent`), value[int](p, `document.querySelectorAll("img, h1 b, td b").length`); name != r.Name || made > 0 {
		t.Errorf("the name is %q, and users' text made %d elements", name, made)
	}
}

func TestThePageFitsAPhoneWhateverTheRanking(t *testing.T) {
	for set, want := range map[string]string{"constraints=[cost_usd < 1]": "No design is feasible", "objectives=[cost]": "Recommended", "constraints=[cost_usd < 40000]": "the baseline is infeasible"} {
		p := openPage(t, explored(t, set), 400)
		if text, width := value[string](p, "document.body.innerText"), value[int](p, "document.documentElement.scrollWidth"); !strings.Contains(text, want) || width > 400 {
			t.Errorf("%s: the page is %d pixels wide, and should say %q:\n%s", set, width, want, text)
		}
	}
}

func TestThePageHoldsTenThousandDesigns(t *testing.T) {
	const count = 10_000
	r := explored(t)
	example := r.Designs[0]
	r.Designs = make([]eval.Result, count)
	r.Dismissed = nil
	for i := range r.Designs {
		d := &r.Designs[i]
		*d, d.ID, d.Found, d.Metrics = example, fmt.Sprintf("id%05d", i), i+1, maps.Clone(example.Metrics)
		d.Metrics["latency_ns"], d.Metrics["cost_usd"] = float64(500+i*7919%count), float64(10_000+10*i)
	}
	r = testkit.Must(r.Ask(dse.Query{}))
	p := openPage(t, r, 1440)
	p.expectRows("at first", firstPage(r.Designs))
	p.brushCost(40, 60)
	if kept := value[float64](p, `Number(document.getElementById("selected").innerText.split(" ")[0].replace(",", ""))`); kept < 1900 || kept > 2100 {
		t.Errorf("the brush keeps %v designs, want a fifth", kept)
	}
	last := r.Designs[count-1].ID
	p.run(chromedp.Click(chromedp.CSS("#clear")), chromedp.SendKeys(chromedp.CSS("#find"), last))
	p.expectRows("found", []string{last})
	p.run(chromedp.Click(chromedp.CSS("#designs tbody tr")), chromedp.WaitVisible(chromedp.CSS("#detail .sketch")))
	if got := value[string](p, `document.getElementById("detail").innerText`); !strings.Contains(got, last) {
		t.Errorf("the view of %s shows:\n%s", last, got)
	}
}

func TestThePageRanksAJobThatEndsAsTheTerminalDoes(t *testing.T) {
	r := explored(t, "workload={collective: all-reduce, size: 64KiB}", "simulation=null", "baseline=null", "objectives=[latency, energy_saving, cost]")
	p := openPage(t, r, 1440)
	for _, weights := range [][]string{{"1", "1", "1"}, {"0.1", "3", "10"}, {"0", "0", "1"}, {"7", "0", "0.2"}} {
		value[bool](p, fmt.Sprintf(`[%s].every((weight, i) => {
			const slider = document.querySelectorAll("#weights input")[i];
			slider.value = weight;
			return slider.dispatchEvent(new Event("input"));
		})`, strings.Join(weights, ", ")))
		p.expectRows(fmt.Sprint("weighing ", weights), firstPage(testkit.Must(r.Ask(dse.Query{Weights: weights})).Designs))
	}
}
