package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/reports"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
)

func (a *app) example() *cobra.Command {
	return &cobra.Command{
		Use: "example [NAME]", Short: "List the built-in studies, or print one to start from", Args: cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) == 1 {
				text, err := spaces.ExampleText(args[0])
				if err == nil {
					_, err = io.WriteString(a.stdout, text)
				}
				return err
			}
			listing := reports.Listing{Name: "examples", Header: []string{"name", "question"}}
			for _, name := range spaces.Examples() {
				study, err := spaces.Example(name, spaces.Options{})
				if err != nil {
					return err
				}
				listing.Rows = append(listing.Rows, []string{name, study.Description})
			}
			return reports.Listings(a.stdout, []reports.Listing{listing}, reports.Options{Format: a.format.Format})
		},
	}
}

func (a *app) list() *cobra.Command {
	const shownByDefault = 4
	kinds := []string{"families", "routings", "patterns", "metrics", "profiles", "parts", "keys"}
	return &cobra.Command{
		Use: "list [KIND]", Short: "List " + strings.Join(kinds, ", "), Args: cobra.MaximumNArgs(1), ValidArgs: kinds,
		RunE: func(_ *cobra.Command, args []string) error {
			listings := []reports.Listing{a.families(), a.routings(), a.patterns(), metrics(), profiles(), parts(), keys()}
			for i, kind := range kinds {
				listings[i].Name = kind
			}
			shown := listings[:shownByDefault]
			if len(args) == 1 {
				i, err := input.Match("kind", args[0], kinds)
				if err != nil {
					return input.Errorf("%w", err)
				}
				shown = listings[i : i+1]
			}
			return reports.Listings(a.stdout, shown, reports.Options{Format: a.format.Format})
		},
	}
}

var declaredHeader = []string{"name", "key", "default", "range", "help"}

// declared returns a row for a family or a pattern, and one for each of its keys.
func declared(name string, aliases []string, help string, decls []param.Decl) [][]string {
	rows := [][]string{{name, "", "", "", help + also(aliases)}}
	for _, d := range decls {
		low, high := param.Float(d.Min).String(), ""
		if d.Max != 0 {
			high = param.Float(d.Max).String()
		}
		if d.Kind == param.TextKind || d.Kind == param.PathKind {
			low = ""
		}
		rows = append(rows, []string{name, d.Name, d.Default.String(), allowed(low, high, d.Options), d.Help})
	}
	return rows
}

func also(aliases []string) string {
	if len(aliases) == 0 {
		return ""
	}
	return " (also: " + strings.Join(aliases, ", ") + ")"
}

func allowed(low, high string, options []string) string {
	switch {
	case low != "" && high != "":
		return low + " to " + high
	case low != "":
		return "from " + low
	case high != "":
		return "up to " + high
	}
	return strings.Join(options, ", ")
}

func (a *app) families() reports.Listing {
	l := reports.Listing{Header: declaredHeader}
	for _, f := range a.registry.Families {
		help := f.Help + "; tiers: " + strings.Join(append([]string{"endpoint"}, f.Tiers...), ", ")
		l.Rows = append(l.Rows, declared(f.Name, f.Aliases, help, f.Params)...)
	}
	return l
}

func (a *app) patterns() reports.Listing {
	l := reports.Listing{Header: declaredHeader}
	for _, p := range a.registry.Patterns {
		l.Rows = append(l.Rows, declared(p.Name, p.Aliases, p.Help, p.Params)...)
	}
	return l
}

func (a *app) routings() reports.Listing {
	l := reports.Listing{Header: []string{"name", "help"}}
	for _, algorithm := range a.registry.Routings {
		l.Rows = append(l.Rows, []string{algorithm.Name, algorithm.Help + also(algorithm.Aliases)})
	}
	return l
}

func metrics() reports.Listing {
	l := reports.Listing{Header: []string{"name", "unit", "better", "help"}}
	for _, m := range eval.Metrics() {
		l.Rows = append(l.Rows, []string{m.Name, m.Unit, map[bool]string{false: "lower", true: "higher"}[m.Maximise], m.Help})
	}
	return l
}

func profiles() reports.Listing {
	l := reports.Listing{Header: []string{"name", "sleep", "wake", "ratio", "deep", "note"}}
	for _, p := range model.Profiles() {
		var deep string
		if d := p.Deep; d != nil {
			deep = fmt.Sprintf("after %s: sleep %s, wake %s, ratio %g", d.After, d.Sleep, d.Wake, d.Ratio)
		}
		l.Rows = append(l.Rows, []string{p.Name, p.Sleep.String(), p.Wake.String(), fmt.Sprint(p.Ratio), deep, map[bool]string{true: "hypothetical"}[p.Hypothetical]})
	}
	return l
}

func parts() reports.Listing {
	c := spaces.DefaultCatalogue()
	l := reports.Listing{Header: []string{"name", "limit", "usd", "range", "watts", "date", "source"}}
	add := func(p spaces.Part, limit, moreUSD, moreWatts string) {
		l.Rows = append(l.Rows, []string{p.Name, limit, fmt.Sprint(p.USD) + moreUSD, fmt.Sprintf("%g to %g times", p.Low, p.High), fmt.Sprint(p.Watts) + moreWatts, c.Date, p.Source})
	}
	for _, p := range c.Switches {
		limit := fmt.Sprint(p.Ports, " ports")
		if p.Stages > 1 {
			limit += fmt.Sprintf(" in %d stages", p.Stages)
		}
		add(p.Part, limit, fmt.Sprintf(" + %g a port", p.USDPerPort), fmt.Sprintf(" + %g a port", p.WattsPerPort))
	}
	for _, p := range c.NICs {
		add(p.Part, "", "", "")
	}
	for _, p := range c.Cables {
		add(p.Part, fmt.Sprint(p.Reach, " m"), fmt.Sprintf(" + %g a metre", p.USDPerMetre), "")
	}
	for _, a := range c.Accelerators {
		limit := fmt.Sprintf("%g TFLOP/s, %g GB/s, %d in a host", a.TFLOPS, float64(a.Bandwidth/unit.Gbps)/8, a.XPUs)
		add(spaces.Part{Name: a.Name, USD: a.USD, Low: a.Low, High: a.High, Watts: a.Watts, Source: a.Source}, limit, "", "")
	}
	addComputer := func(name, limit string, p spaces.Computer) {
		part := spaces.Part{Name: name, USD: p.USD, Low: p.Low, High: p.High, Watts: p.BusyWatts, Source: p.Source}
		add(part, limit, "", fmt.Sprintf(" busy, %g idle", p.IdleWatts))
	}
	addComputer("host_share", "for each accelerator", c.HostShare)
	addComputer("endpoint", "a plain node, or an unnamed xPU", c.Endpoint)
	return l
}

func keys() reports.Listing {
	l := reports.Listing{Header: []string{"key", "default", "range", "help"}}
	for _, k := range spaces.Keys() {
		l.Rows = append(l.Rows, []string{k.Path, k.Default, allowed(k.Min, k.Max, k.Options), k.Help})
	}
	return l
}
