package galois_test

import (
	"slices"
	"testing"

	"github.com/netdse/netdse/simcore/internal/algo/galois"
)

func orders(most int) (all []int) {
	for q := range most + 1 {
		if galois.IsOrder(q) {
			all = append(all, q)
		}
	}
	return all
}

func TestOrdersAreThePrimePowers(t *testing.T) {
	want := []int{2, 3, 4, 5, 7, 8, 9, 11, 13, 16, 17, 19, 23, 25, 27, 29, 31, 32, 37, 41, 43, 47, 49}
	if got := orders(50); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestArithmeticObeysTheLawsOfAField(t *testing.T) {
	for _, q := range orders(81) {
		f := galois.New(q)
		for a := range int32(q) {
			for b := range int32(q) {
				if f.Add(f.Sub(a, b), b) != a || b != 0 && f.Mul(f.Div(a, b), b) != a || f.Mul(a, 1) != a {
					t.Fatalf("GF(%d): an operation on %d and %d cannot be undone", q, a, b)
				}
				for c := range int32(q) {
					if f.Mul(a, f.Add(b, c)) != f.Add(f.Mul(a, b), f.Mul(a, c)) || f.Add(a, f.Add(b, c)) != f.Add(f.Add(a, b), c) {
						t.Fatalf("GF(%d) breaks a law for %d, %d and %d", q, a, b, c)
					}
				}
			}
		}
	}
}

func TestASingerSetHasEveryDifferenceOnce(t *testing.T) {
	for _, q := range orders(128) {
		set := galois.Singer(q)
		n := int32(q*q + q + 1)
		counts := make([]int, n)
		for _, a := range set {
			for _, b := range set {
				counts[(a-b+n)%n]++
			}
		}
		if slices.Min(counts[1:]) != 1 || slices.Max(counts[1:]) != 1 {
			t.Errorf("q=%d: %v is not a perfect difference set", q, set)
		}
	}
}
