package network

import (
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
)

// Registry is what a study may name. It mirrors the registry of package simcore.
type Registry struct {
	Families []topology.Family
	Patterns []traffic.Kind
	Routings []route.Algorithm
	Apps     []program.App
}

// Family finds a family by its name or an alias.
func (r Registry) Family(name string) (topology.Family, error) {
	names := func(f topology.Family) (string, []string) { return f.Name, f.Aliases }
	return lookUp("family", name, r.Families, names)
}

// Pattern finds a pattern by its name or an alias.
func (r Registry) Pattern(name string) (traffic.Kind, error) {
	names := func(k traffic.Kind) (string, []string) { return k.Name, k.Aliases }
	return lookUp("pattern", name, r.Patterns, names)
}

// Routing finds a routing algorithm by its name or an alias.
func (r Registry) Routing(name string) (route.Algorithm, error) {
	names := func(a route.Algorithm) (string, []string) { return a.Name, a.Aliases }
	return lookUp("routing algorithm", name, r.Routings, names)
}

// App finds an application by its name or an alias.
func (r Registry) App(name string) (program.App, error) {
	names := func(a program.App) (string, []string) { return a.Name, a.Aliases }
	return lookUp("application", name, r.Apps, names)
}

func lookUp[T any](noun, name string, entries []T, namesOf func(T) (string, []string)) (T, error) {
	folded := input.Fold(name)
	var names []string
	for _, entry := range slices.Backward(entries) { // so that an addition can replace a built-in
		own, aliases := namesOf(entry)
		if input.Fold(own) == folded || slices.Contains(aliases, folded) {
			return entry, nil
		}
		names = append(names, own)
	}
	slices.Reverse(names)
	var zero T
	return zero, input.Unknown(noun, name, names)
}
