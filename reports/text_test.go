package reports

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestNumbersAreWrittenForReading(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{got: rounded(0), want: "0"},
		{got: rounded(0.012345678), want: "0.01235"},
		{got: rounded(2.5), want: "2.5"},
		{got: rounded(1200), want: "1,200"},
		{got: rounded(-123456.7), want: "-123,457"},
		{got: withInterval(12.345, 0.02), want: "12.35 ± 0.02"},
		{got: withInterval(12.3, 0.002), want: "12.3"},
		{got: percent(0), want: "0%"},
		{got: percent(-0.0123), want: "1.2%"},
		{got: percent(2.5), want: "250%"},
		{got: duration(0.1), want: "1 s"},
		{got: duration(119), want: "119 s"},
		{got: duration(120), want: "2 min"},
		{got: duration(3 * 3600), want: "3 h"},
		{got: duration(5 * 86400), want: "5 days"},
		{got: runs(strings.Fields("1 2 4 5 6 base 7")), want: "1, 2, 4-6, base, 7"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrappingCutsOnlyAWordThatIsTooWide(t *testing.T) {
	for text, want := range map[string][]string{
		"a bb ccc dd":            {"a bb", "ccc", "dd"},
		"a abcdefg h":            {"a", "abcde", "fg h"},
		"網網網":                    {"網網", "網"},
		"a " + unbroken("b c d"): {"a", unbroken("b c d")},
	} {
		if got := wrap(text, 5); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestColumnsThatDoNotFitGoIntoAnotherTable(t *testing.T) {
	g := grid{header: []string{"id", "first", "second"}}
	g.add("1", "aaaa bbbb", "cccccccc")
	got := g.fitted(17)
	want := []grid{
		{header: []string{"id", "first"}, rows: [][]string{{"1", "aaaa\nbbbb"}}},
		{header: []string{"id", "second"}, rows: [][]string{{"1", "cccccccc"}}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabelsLoseTheWordsThatAllHave(t *testing.T) {
	shared, own := distinctions([]string{"ndt [0+ 1+] ugal", "ndt [0+ 1-] ugal", "ndt ugal"})
	want := []string{unbroken("[0+ 1+]"), unbroken("[0+ 1-]"), "ndt ugal"}
	if shared != "ndt ugal" || !slices.Equal(own, want) {
		t.Errorf("got %q and %q, want %q", shared, own, want)
	}
}
