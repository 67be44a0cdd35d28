// Package simcore fits, builds, inspects and simulates one network. It knows nothing of studies or prices.
package simcore

import (
	"slices"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/internal/families"
	"github.com/netdse/netdse/simcore/internal/routing/algorithms"
	"github.com/netdse/netdse/simcore/route"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
)

// Registry is the topology families and traffic patterns that a study may name. It is a value: add to a copy of
// Builtin and pass that on.
type Registry struct {
	Families []topology.Family
	Patterns []traffic.Kind
	Routings []route.Algorithm
}

// Builtin returns all that netdse ships.
func Builtin() Registry {
	return Registry{Families: families.Builtin(), Patterns: traffic.Builtin(), Routings: algorithms.Builtin()}
}

// Family finds a family by its name or an alias.
func (r Registry) Family(name string) (topology.Family, error) {
	return lookUp("family", name, r.Families, func(f topology.Family) (string, []string) { return f.Name, f.Aliases })
}

// Pattern finds a pattern by its name or an alias.
func (r Registry) Pattern(name string) (traffic.Kind, error) {
	return lookUp("pattern", name, r.Patterns, func(k traffic.Kind) (string, []string) { return k.Name, k.Aliases })
}

// Routing finds a routing algorithm by its name or an alias.
func (r Registry) Routing(name string) (route.Algorithm, error) {
	return lookUp("routing algorithm", name, r.Routings, func(a route.Algorithm) (string, []string) { return a.Name, a.Aliases })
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
