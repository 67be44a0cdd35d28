package reports

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/spaces/catalogue"
)

// pricesMatter reports whether the catalogue's ranges move any objective, or any design across a constraint.
func pricesMatter(r *dse.Ranking) bool {
	return slices.ContainsFunc(slices.Concat(r.Designs, r.Dismissed), func(d eval.Result) bool {
		for _, repriced := range d.Prices {
			moves := func(objective string) bool {
				_, has := repriced.Metrics[objective]
				return has
			}
			if repriced.Status != d.Status || slices.ContainsFunc(r.Objectives, moves) {
				return true
			}
		}
		return false
	})
}

// offTheFront returns the price levels at which a design is not on the front.
func offTheFront(d eval.Result) (levels []string) {
	for _, level := range catalogue.PriceLevels() {
		if repriced, known := d.Prices[level]; known && repriced.Front != 1 {
			levels = append(levels, level)
		}
	}
	return levels
}

// remarks returns what sets a design apart in a table of the ranking, and how other prices move it if they matter.
func remarks(d eval.Result, prices bool) (list []string) {
	if d.Baseline {
		list = append(list, "baseline")
	}
	if d.TiedWith > 0 {
		list = append(list, unbroken(fmt.Sprint("tie with ", d.TiedWith)))
	}
	if !prices {
		return list
	}
	for _, level := range catalogue.PriceLevels() {
		repriced, known := d.Prices[level]
		switch {
		case known && repriced.Front == 1 && d.Front != 1:
			list = append(list, unbroken("on at "+level))
		case known && repriced.Front != 1 && d.Front == 1:
			list = append(list, unbroken("off at "+level))
		}
	}
	return list
}

// untried counts the designs that a constraint dismissed unsimulated, and would pass at other prices.
func untried(r *dse.Ranking) (count int) {
	for _, d := range r.Dismissed {
		passesAt := func(level string) bool { return d.Prices[level].Status == model.OK }
		if !d.Simulated && slices.ContainsFunc(catalogue.PriceLevels(), passesAt) {
			count++
		}
	}
	return count
}

// priceCertainty says how the first design fares at other prices; "" if they do not matter.
func priceCertainty(r *dse.Ranking) string {
	if !pricesMatter(r) {
		return ""
	}
	if off := offTheFront(r.Designs[0]); off != nil {
		return "It leaves the front at " + listed(off) + " prices."
	}
	if untried(r) > 0 {
		return "At other prices, designs that were not simulated become feasible, and may beat it."
	}
	return "It stays on the front at low and high prices."
}

// priceFinding says how the front fares at other prices; "" if they do not matter.
func priceFinding(r *dse.Ranking) string {
	if !pricesMatter(r) || len(r.Front()) == 0 {
		return ""
	}
	var leave, join int
	for _, d := range slices.Concat(r.Designs, r.Dismissed) {
		if d.Front == 1 && offTheFront(d) != nil {
			leave++
		} else if d.Front != 1 && len(offTheFront(d)) < len(d.Prices) {
			join++
		}
	}
	finding := "the front is the same under the low and the high catalogue."
	if leave+join > 0 {
		finding = fmt.Sprintf("under the low or the high catalogue, the front loses %s and gains %d, "+
			`which "off at" and "on at" mark.`, counted(leave, "design"), join)
	}
	if count := untried(r); count > 0 {
		return fmt.Sprintf("Prices: among the simulated designs, %s "+
			"At other prices the constraints admit %d more, not simulated; "+
			"to rank those, explore with --set catalogue=low.", finding, count)
	}
	return "Prices: " + finding
}
