package formula_test

import (
	"testing"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/testkit"
)

func TestAPercentageIsNoRemainder(t *testing.T) {
	for _, text := range []string{"x == 1%", "1 % == x", "x > 0.5% and x < 1.5%", "x in [1%, 2%]", "7%4 == 3", "7 % (4) == 3", `"5%)" != "5e-2 )"`} {
		got, err := testkit.Must(formula.Compile(text)).Eval(func(string) (any, error) { return 0.01, nil })
		if got != true {
			t.Errorf("%s gives %v and %v", text, got, err)
		}
	}
}

func TestQuantitiesCountInTheUnitsOfMetrics(t *testing.T) {
	for _, text := range []string{
		"2us == 2000", "1.5 ms == 15e5", "2µs in [1us, 2000ns]", "32KiB == 32768", "50 GB/s == 400Gbps", "400 Gb/s == 400", "1e3Mbps == 1",
		"1.2kW == 1200", "1 kWh == 3.6MJ", "1_000 USD == 1e3", "1% + .5% == 0.015", "2 in [2] and 0x10 == 16", `"2us" != "2000"`,
	} {
		if got, err := testkit.Must(formula.Compile(text)).Eval(nil); got != true {
			t.Errorf("%s gives %v and %v", text, got, err)
		}
	}
}

func FuzzFormula(f *testing.F) {
	f.Add(`max(a.b, 2) ^ 2 % 3 <= 50% && c in ["x", 'y'] ? [1, 2][0] : -1e9`)
	f.Fuzz(func(t *testing.T, text string) {
		compiled, err := formula.Compile(text)
		if err != nil {
			return
		}
		lookup := func(string) (any, error) { return 2.0, nil }
		if _, _, compares := compiled.Sides(lookup); compares {
			if _, err := compiled.Eval(lookup); err != nil {
				t.Errorf("its sides have values, but it fails: %v", err)
			}
		}
	})
}
