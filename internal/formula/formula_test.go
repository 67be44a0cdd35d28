package formula_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/testkit"
)

func TestAPercentageIsNoRemainder(t *testing.T) {
	for _, text := range []string{
		"x == 1%", "1 % == x", "x > 0.5% and x < 1.5%", "x in [1%, 2%]",
		"7%4 == 3", "7 % (4) == 3", `"5%)" != "5e-2 )"`,
	} {
		got, err := testkit.Must(formula.Compile(text)).Eval(func(string) (any, error) { return 0.01, nil })
		if got != true {
			t.Errorf("%s gives %v and %v", text, got, err)
		}
	}
}

func TestQuantitiesCountInTheUnitsOfMetrics(t *testing.T) {
	for _, text := range []string{
		"2us == 2000", "1.5 ms == 15e5", "2µs in [1us, 2000ns]", "32KiB == 32768", "50 GB/s == 400Gbps",
		"400 Gb/s == 400", "1e3Mbps == 1",
		"1.2kW == 1200", "1 kWh == 3.6MJ", "1_000 USD == 1e3", "1% + .5% == 0.015", "2 in [2] and 0x10 == 16",
		`"2us" != "2000"`,
	} {
		if got, err := testkit.Must(formula.Compile(text)).Eval(nil); got != true {
			t.Errorf("%s gives %v and %v", text, got, err)
		}
	}
}

func lookUp(name string) (any, error) {
	value, known := map[string]any{"h": 4.0, "link.rate": 400.0, "family": "Torus", "dims": []any{2.0, 8.0}}[name]
	if !known {
		return nil, errors.New("there is no " + name)
	}
	return value, nil
}

func TestAFormulaHasTheValueWorkedOutByHand(t *testing.T) {
	for text, want := range map[string]string{
		"2 * h + 1": "9", "7 / 2": "3.5", "h ^ 2": "16", "5.5 % h": "1.5", "link.rate / h": "100",
		"sqrt(h) + log2(8)": "5", "log2(h)": "2", "abs(-h) + min(h, 1)": "5", "floor(2.7) + round(2.5) + int(1.9)": "6",
		"ceil(h / 3) * max(h, 5)": "10", "dims[1] * len(dims)": "16",
		"h > 3 ? [h, h] : [1]": "[4 4]", `family == "torus"`: "true",
		"0.1 + 0.2 == 0.3": "true", "0.1 + 0.2 > 0.3": "false", "1.00001 > 1": "true",
	} {
		if got, err := testkit.Must(formula.Compile(text)).Eval(lookUp); fmt.Sprint(got) != want {
			t.Errorf("%s gives %v and %v, want %s", text, got, err, want)
		}
	}
}

func TestAMistakeIsExplained(t *testing.T) {
	for text, want := range map[string]string{
		"h = 4":                   "write == to compare",
		"h < 15,000":              "without commas",
		"sqr(h)":                  `did you mean "sqrt"?`,
		"sqrt(h, 2)":              "takes one number",
		"now()":                   `unknown function "now"`,
		"h < 3feet":               `"feet" is no unit`,
		"family < 3":              "compares numbers",
		"2 * k":                   "there is no k",
		strings.Repeat("h", 2001): "longer than the limit",
	} {
		compiled, err := formula.Compile(text)
		if err == nil {
			_, err = compiled.Eval(lookUp)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %q", text, err, want)
		}
	}
}

func TestConditionsAreTheTermsOfAConjunction(t *testing.T) {
	respell := func(_, word string) (string, error) { return strings.ReplaceAll(word, "ring", "torus"), nil }
	var got []string
	const text = `link.rate <= 2 * h && family == "ring" and (h < 1 || h > 2)`
	for _, condition := range testkit.Must(formula.Conditions(text, respell)) {
		left, right, compares := condition.Sides(lookUp)
		got = append(got, fmt.Sprint(condition.Names, testkit.Must(condition.Eval(lookUp)), left, right, compares))
	}
	want := []string{"[link.rate h] false 400 8 true", "[family] true 0 0 false", "[h] true 0 0 false"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAQuantityMeetsOnlyItsOwnKind(t *testing.T) {
	unitOf := func(name string) string { return map[string]string{"latency": "ns", "rate": "Gb/s"}[name] }
	for text, want := range map[string]string{
		"2 * latency + 1us": "ns", "rate / 2 + 1Gbps": "Gbps", "h * 4KiB": "B",
		"latency / 1us": "", "latency + rate": "", "latency < 2us": "",
	} {
		if got, err := testkit.Must(formula.Compile(text)).Unit(unitOf); err != nil || got != want {
			t.Errorf("%s has the unit %q and %v, want %q", text, got, err, want)
		}
	}
	for text, want := range map[string]string{
		"latency < 4KiB": "a time meets a size",
		"h + 1us":        "a plain number or a percentage meets a time",
		"log2(4KiB)":     "a product or a quotient of different units",
		"rate * 1us":     "a product or a quotient of different units",
	} {
		_, err := testkit.Must(formula.Compile(text)).Unit(unitOf)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", text, err, want)
		}
	}
}

func TestARateIsWrittenInTheUnitOfItsExample(t *testing.T) {
	rate := testkit.Must(formula.ParseQuantity("0.4 Tbps"))
	for example, want := range map[string]string{"450GB/s": "50GB/s", "1Tbps": "400Gbps", "": "400Gbps"} {
		if got := rate.Like(example); got != want {
			t.Errorf("like %q it is %s, want %s", example, got, want)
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
