package reports

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/dse/ports"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology/twin"
)

// Wirings writes the ranked wirings of an nD Twin torus. For reading it draws the best and adds the worst.
func Wirings(w io.Writer, r *ports.Ranking, o Options) error {
	switch o.Format {
	case JSON:
		return wiringsJSON(w, *r)
	case CSV:
		return writeCSV(w, wiringRows(r.Wirings))
	default:
		return writeText(w, o.Format, func(d *document) { writeWirings(d, r) })
	}
}

func writeWirings(d *document, r *ports.Ranking) {
	how := fmt.Sprintf("All %s wirings were tried (exhaustive).", rounded(r.Count))
	if r.Method == ports.Genetic {
		how = fmt.Sprintf("A genetic search met %s of the %s wirings.", whole(r.Ranked), rounded(r.Count))
	}
	d.paragraph(subject(r.Subject) + " " + how + " The best:")
	d.drawing(twoCards(twin.Mask(r.Wirings[0].Mask), len(r.Sides)))
	d.paragraph("By throughput bound and then by transit, with the paths over the internal link of a mean node:")
	g := grid{header: []string{
		"rank", "mask", "card0", "transit", "load01", "load10",
		"mean_hops", "dor_diameter", "throughput_bound", "vcs_needed",
	}}
	add := func(rank string, x ports.Wiring) {
		g.add(rank, strconv.FormatUint(x.Mask, 10), x.Card0, rounded(x.Transit), rounded(x.Load01), rounded(x.Load10),
			rounded(x.MeanHops), strconv.Itoa(x.Diameter), unlessZero(rounded, x.ThroughputBound), strconv.Itoa(x.VCsNeeded))
	}
	for _, x := range r.Wirings {
		add(strconv.Itoa(x.Rank), x)
	}
	if len(r.Wirings) < r.Ranked {
		add("worst", r.Worst)
	}
	d.table(g)
	writeSimulations(d, r.Subject)
}

// wiringsJSON gives each wiring one line, since there can be a million.
func wiringsJSON(w io.Writer, r ports.Ranking) error {
	wirings := r.Wirings
	r.Wirings = []ports.Wiring{}
	var head strings.Builder
	if err := writeJSON(&head, r); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 1<<16)
	// The empty list of wirings comes last, and is opened again.
	separator := strings.TrimSuffix(head.String(), "]\n}\n") + "\n    "
	for i := range wirings {
		line, err := json.Marshal(&wirings[i])
		if err != nil {
			return err
		}
		_, _ = fmt.Fprintf(out, "%s%s", separator, line) // Flush reports a failure
		separator = ",\n    "
	}
	_, _ = out.WriteString("\n  ]\n}\n")
	return out.Flush()
}

func wiringRows(wirings []ports.Wiring) grid {
	g := grid{header: []string{
		"rank", "mask", "card0", "split_dims",
		"transit", "start", "end", "local", "load01", "load10",
		"crossings", "mean_hops", "dor_diameter", "vcs_needed",
		"busiest_node", "throughput_bound",
	}}
	for _, x := range wirings {
		g.add(strconv.Itoa(x.Rank), strconv.FormatUint(x.Mask, 10), x.Card0, strconv.Itoa(x.SplitDims),
			exact(x.Transit), exact(x.Start), exact(x.End), exact(x.Local), exact(x.Load01), exact(x.Load10),
			exact(x.Crossings), exact(x.MeanHops), strconv.Itoa(x.Diameter), strconv.Itoa(x.VCsNeeded),
			unlessZero(exact, x.BusiestNode), unlessZero(exact, x.ThroughputBound))
	}
	return g
}

// subject returns a sentence on the torus and its traffic.
func subject(s ports.Subject) string {
	text := fmt.Sprintf("%dD Twin torus %s, %s nodes, traffic %s",
		len(s.Sides), param.Ints(s.Sides...), rounded(s.Nodes), s.Traffic)
	if s.Ties != "" {
		text += ", ties " + string(s.Ties)
	}
	if s.Order != nil {
		text += ", dimensions in the order " + twin.Order(s.Order).String()
	}
	return text + "."
}

// twoCards draws a node of n dimensions.
func twoCards(mask twin.Mask, n int) []string {
	left := strings.Fields(mask.String())
	right := strings.Fields(mask.Mirror(n).String())
	lines := []string{"      ┌────────┐          ┌────────┐"}
	for i := range n {
		inside := "┤        │          │        ├"
		if i == (n-1)/2 {
			inside = "┤ card 0 ╞══════════╡ card 1 ├"
		}
		lines = append(lines, fmt.Sprintf("%3s ──%s── %s", left[i], inside, right[i]))
	}
	return append(lines, "      └────┬───┘          └────┬───┘", "       endpoint 0          endpoint 1")
}

// writeSimulations adds what the packet engine measured, if it ran, and all notes.
func writeSimulations(d *document, s ports.Subject) {
	if len(s.Simulations) > 0 {
		d.paragraph(fmt.Sprintf("In the packet engine, at a load of %s:", rounded(s.Simulations[0].Load)))
	}
	g := grid{header: []string{
		"wiring", "status", "latency_ns", "internal_utilisation", "counted_utilisation",
		"throughput_bound", "saturation_load",
	}}
	number := func(x float64) string { return unlessZero(rounded, x) }
	notes := slices.Clone(s.Notes)
	for _, x := range s.Simulations {
		g.add(x.Wiring, string(x.Status), number(x.Latency), number(x.Utilisation), number(x.CountedUtilisation),
			number(x.ThroughputBound), number(x.SaturationLoad))
		if x.Reason != "" {
			notes = append(notes, x.Wiring+": "+x.Reason)
		}
	}
	d.table(g)
	d.list(mapped(notes, asNote))
}

// MixedWiring writes a wiring for each node. As CSV it is a row for each node.
func MixedWiring(w io.Writer, r *ports.Mixed, o Options) error {
	rows := func() grid {
		g := grid{header: []string{"node", "mask", "card0"}}
		for node, mask := range r.Masks {
			g.add(strconv.Itoa(node), strconv.FormatUint(mask, 10), twin.Mask(mask).String())
		}
		return g
	}
	return write(w, o.Format, r, rows, func(d *document) { writeMixedWiring(d, r) })
}

func writeMixedWiring(d *document, r *ports.Mixed) {
	const mostShown = 256
	total := "crossings"
	routing := "dimension-order routing"
	if r.Crossings == nil {
		total = "distance_sum"
		routing = "shortest paths"
	}
	d.paragraph(fmt.Sprintf("%s A wiring for each node, under %s (%s):", subject(r.Subject), routing, r.Method))
	g := grid{header: []string{
		"wiring", "card0", "distinct", total, "busiest_node",
		"mean_hops", "diameter", "throughput_bound", "vcs_needed",
	}}
	for _, a := range r.Compared {
		g.add(a.Name, a.Card0, strconv.Itoa(a.Distinct), rounded(a.Total), unlessZero(rounded, a.BusiestNode),
			rounded(a.MeanHops), positive(a.Diameter), unlessZero(rounded, a.ThroughputBound), strconv.Itoa(a.VCsNeeded))
	}
	d.table(g)
	if len(r.Masks) <= mostShown {
		d.paragraph("For a study, with dimension 0 varying fastest:")
		d.drawing([]string{"ports: " + spaced(r.Masks)})
		if r.Order != nil {
			d.drawing([]string{"order: " + spaced(r.Order)})
		}
	} else {
		d.paragraph("The JSON and CSV formats list each node's mask.")
	}
	writeSimulations(d, r.Subject)
}
