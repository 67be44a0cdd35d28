package algorithms_test

import (
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/internal/routing/algorithms"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/route"
)

// A registry folds the name that it is asked for, but not the aliases, and lets a later entry hide an earlier one.
func TestEachNameAndAliasFindsOneAlgorithm(t *testing.T) {
	owners := map[string]string{}
	for _, a := range algorithms.Builtin() {
		for _, name := range append([]string{input.Fold(a.Name)}, a.Aliases...) {
			if owner, taken := owners[name]; taken {
				t.Errorf("%s names both %s and %s", name, owner, a.Name)
			}
			owners[name] = a.Name
		}
	}
	for name, owner := range owners {
		if input.Fold(name) != name {
			t.Errorf("the alias %s of %s is never found, since it is not folded", name, owner)
		}
	}
}

func TestEachAlgorithmIsDeclaredInFull(t *testing.T) {
	for _, a := range algorithms.Builtin() {
		if a.Help == "" {
			t.Errorf("%s has no help", a.Name)
		}
		if (a.Choice == route.BySelector) != (a.Selector != nil) {
			t.Errorf("%s must have a selector if and only if it chooses by one", a.Name)
		}
		// The routing section checks the thresholds while it is read, when only the algorithm's name is known.
		if (a.Choice == route.Sparing) != (a.Name == model.POWAR) {
			t.Errorf("model.Routing.Validate does not check the thresholds of %s as it should", a.Name)
		}
	}
}
