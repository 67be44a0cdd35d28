package twin_test

import (
	"math/bits"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/simcore/topology/twin"
)

func TestWiringsAreTheMasksWithHalfOfThePorts(t *testing.T) {
	for n := 1; n <= 5; n++ {
		for _, mirrors := range []bool{false, true} {
			var want []twin.Mask
			for m := range uint(1) << (2 * n) {
				if bits.OnesCount(m) == n && (mirrors || m%2 == 1) {
					want = append(want, twin.Mask(m))
				}
			}
			if got := slices.Collect(twin.Wirings(n, mirrors)); !slices.Equal(got, want) {
				t.Errorf("n=%d, mirrors=%v: got %d, want %d", n, mirrors, got, want)
			}
			if got := twin.CountWirings(n, mirrors); got != float64(len(want)) {
				t.Errorf("n=%d, mirrors=%v: the count is %v, want %d", n, mirrors, got, len(want))
			}
		}
	}
}

func TestAMaskSurvivesItsOtherForms(t *testing.T) {
	const n = 4
	for m := range twin.Wirings(n, true) {
		if got, err := twin.ParseMasks(m.String()); err != nil || !slices.Equal(got, []twin.Mask{m}) {
			t.Errorf("%q reads as %v, %v", m, got, err)
		}
		if got := m.Split(n).Mask(); got != m {
			t.Errorf("%q comes back from a split as %q", m, got)
		}
		if mirror := m.Mirror(n); mirror&m != 0 || mirror.Check(n) != nil {
			t.Errorf("%q has the mirror image %q", m, mirror)
		}
	}
}

func TestMasksAreReadByPortsOrByNumbers(t *testing.T) {
	for text, want := range map[string][]twin.Mask{
		"0+ 0- 1+": {0b000111},
		"X+,y-,Z-": {0b101001},
		"7 11, 13": {7, 11, 13},
	} {
		if got, err := twin.ParseMasks(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %d, %v; want %d", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"":      "neither",
		"0+ 7":  "neither",
		"0+ x+": "twice",
		"w+":    "not a port",
		"1*":    "not a port",
		"+":     "not a port",
		"32+":   "not a port",
	} {
		if _, err := twin.ParseMasks(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want one that says %q", text, err, want)
		}
	}
}

func TestCheckSaysWhatIsWrongWithAMask(t *testing.T) {
	for mask, want := range map[twin.Mask]string{0b010001: "names dimension 2", 0b0111: "puts 3 ports"} {
		if err := mask.Check(2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives the error %v, want one that says %q", mask, err, want)
		}
	}
}

func TestAnOrderNamesEachDimensionOnce(t *testing.T) {
	for text, want := range map[string]twin.Order{"0 1 2": nil, "[2, 0, 1]": {2, 0, 1}} {
		if got, err := twin.ParseOrder(text, 3); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q gives %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "0 1", "0 1 1", "0 1 3", "0 1 2 0", "0 1 x"} {
		if _, err := twin.ParseOrder(text, 3); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

func TestDimensionsThatAreAlikeKeepTheirPlacesInEveryOrder(t *testing.T) {
	got, err := twin.Orders(3, func(a, b int) bool { return a < 2 && b < 2 })
	want := []twin.Order{nil, {0, 2, 1}, {2, 0, 1}}
	if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
	if _, err := twin.Orders(7, func(int, int) bool { return false }); err == nil {
		t.Error("the 5,040 orders of 7 dimensions are not refused")
	}
}

func TestVCsFollowTheRunsOfWholeDimensions(t *testing.T) {
	for _, c := range []struct {
		ports string
		order twin.Order
		want  int
	}{
		{ports: "0+ 0- 1+", want: 2},
		{ports: "1- 2+ 2-", want: 2}, // the canonical wiring, on the other card
		{ports: "0+ 1+ 2+", want: 7}, // two for each split dimension, and one for delivery
		{ports: "0+ 0- 2+", want: 4},
		{ports: "0+ 0- 2+", order: twin.Order{0, 2, 1}, want: 2},
	} {
		masks, _ := twin.ParseMasks(c.ports)
		if got := c.order.VCsNeeded(masks, 3); got != c.want {
			t.Errorf("%s in the order %v needs %d VCs, want %d", c.ports, c.order, got, c.want)
		}
	}
}
