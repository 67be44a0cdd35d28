package spaces_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
)

const cleanStudy = `endpoints: 1024
topology:
  family: fattree
  radix: 10
link:
  rate: 400Gbps
scenarios:
  - name: day
    workload: {pattern: uniform, load: 1Gbps}
`

func designOf(text string) (string, error) {
	study, err := spaces.Read(strings.NewReader(text), "study", spaces.Options{})
	if err != nil {
		return "", err
	}
	return study.Sample()[0].Text(), nil
}

func changed(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanStudy) }

func TestAStudyMayBeSavedOrTypedInAnyUsualWay(t *testing.T) {
	want := testkit.Must(designOf(cleanStudy))
	for _, text := range []string{
		"\ufeff" + cleanStudy, testkit.Must(unicode.UTF16(unicode.LittleEndian,
			unicode.UseBOM).NewEncoder().String(cleanStudy)),
		changed("\n", "\r\n"), changed("\n", "\r"), changed("\n", " \t\n\n"), changed("  ", "\t"), changed(": ",
			":\t"), changed(" ", "\u00a0"),
		changed("topology", "Topology", "fattree", "FatTree", "uniform", "UNIFORM"), changed("1024",
			"1,024"), changed("1024", "1.024e3"),
		changed("radix: 10", "radix: 010"), changed("400Gbps", "400 Gb/s"), changed("400Gbps",
			"50 GB/s"), changed("1Gbps", "1e9 bps"),
	} {
		if got, err := designOf(text); got != want {
			t.Errorf("%q gives %v and\n%s", text, err, got)
		}
	}
}

func TestAQuotedPathKeepsItsNoBreakSpace(t *testing.T) {
	path := testkit.File(t, "our\u00a0prices.yaml", "years: 3")
	text := changed("400Gbps", "'400\u00a0Gbps'") + "catalogue:\u00a0'" + path + "'\n"
	for range 2 { // as it was typed, and as it is stored
		study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{}))
		if got := testkit.Must(study.Only()).Catalogue.Years; got != 3 {
			t.Errorf("the catalogue has %v years, want the file's 3", got)
		}
		text = study.Text()
	}
}

func TestAStudyThatIsUnclearIsRefusedWithTheCause(t *testing.T) {
	for want, text := range map[string]string{
		"study:4:10: topology.radix": changed("radix: 10", "radix: 3.7"),
		"bytes":                      changed("400Gbps", "400gb/s"),
		"with tabs and with spaces":  changed("  radix", "\tradix"),
		"remove the lines of":        "```yaml\n" + cleanStudy + "```\n",
		"not a text file": testkit.Must(unicode.UTF16(unicode.LittleEndian,
			unicode.IgnoreBOM).NewEncoder().String(cleanStudy)),
	} {
		if _, err := designOf(text); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want bad input that says %q", err, want)
		}
	}
}

func TestInputPastALimitIsRefusedWithTheLimit(t *testing.T) {
	bomb := "a0: &a0 [1, 1, 1, 1, 1, 1, 1, 1, 1]\n"
	for level := '1'; level <= '9'; level++ {
		bomb += "a" + string(level) + ": &a" + string(level) + " [" + strings.Repeat("*a"+string(level-1)+", ", 8) +
			"1]\n"
	}
	for want, text := range map[string]string{
		"4 MiB":                     strings.Repeat("# a comment\n", 400_000),
		"64 levels":                 "topology: " + strings.Repeat("[", 100_000),
		"with its aliases expanded": bomb,
		"500000 values":             "topology: [" + strings.Repeat("1,", 1_000_000) + "]",
		"1000 keys":                 strings.Repeat("key: 1\n", 100_000),
		"100000": "{topology: torus, endpoints: 4, switch: {buffer: {from: 1KiB, to: 1GiB, " +
			"step: 1B}}}",
		"above the limit": "{topology: torus, endpoints: 1e12}",
	} {
		if _, err := spaces.Read(strings.NewReader(text), "study", spaces.Options{}); !input.IsError(err) ||
			!strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want bad input that says %q", err, want)
		}
	}
}
