package input_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
)

var families = []string{"fat-tree", "torus", "Torus", "dragonfly"}

func TestMatchIgnoresCaseAndSeparatorsButPrefersTheExactName(t *testing.T) {
	for want, names := range [][]string{{"Fat_Tree", " fat tree ", "fat\u00a0tree"}, {"TORUS"}, {"Torus"}} {
		for _, name := range names {
			if got, err := input.Match("family", name, families); err != nil || got != want {
				t.Errorf("%q gives %d and %v, want %d", name, got, err, want)
			}
		}
	}
}

func TestAnUnknownNameGetsTheNearestOrTheList(t *testing.T) {
	for name, want := range map[string]string{
		"tours": `unknown family "tours"; did you mean "torus"?`,
		"drag":  `unknown family "drag"; did you mean "dragonfly"?`,
		"mesh":  `unknown family "mesh"; use one of: fat-tree, torus, Torus, dragonfly`,
	} {
		if _, err := input.Match("family", name, families); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAnErrorShowsAsMuchOfItsPlaceAsIsKnown(t *testing.T) {
	for place, want := range map[input.Place]string{
		{}:                                 "file does not exist",
		{Source: "s"}:                      "s: file does not exist",
		{Source: "s", Line: 3}:             "s:3: file does not exist",
		{Source: "s", Line: 3, Column: 14}: "s:3:14: file does not exist",
	} {
		err := fmt.Errorf("%w", place.Errorf("%w", fs.ErrNotExist))
		if err.Error() != want || !input.IsError(err) || !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("got %v, want bad input that wraps its cause and says %q", err, want)
		}
	}
	if input.IsError(fs.ErrNotExist) {
		t.Error("an error of the run counts as bad input")
	}
}

func TestQuoteCutsLongTextBetweenCharacters(t *testing.T) {
	want := `"` + strings.Repeat("é", 60) + `…"`
	if got := input.Quote(strings.Repeat("é", 61)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
