package cli_test

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
)

// twoRings returns a command on a study of two quick designs, with the results folder out.
func twoRings(t *testing.T) (*lab, func(verb string, more ...string) []string) {
	t.Parallel()
	l := newLab(t)
	l.write("rings.yaml", `{topology: {family: torus, dims: [4]}, switch: {latency: {choose: [50ns, 1us]}},
		workload: {load: 0.1}, simulation: {precision: 20%}, search: {screen: false}}`)
	return l, func(verb string, more ...string) []string {
		return append([]string{"netdse", verb, "rings.yaml", "--format=csv", "--out=out"}, more...)
	}
}

// withFilesUpTo returns a command whose writes fail beyond a size, as on a full disk.
func withFilesUpTo(size int, command []string) []string {
	const block = 512
	return append([]string{"sh", "-c", "ulimit -f " + strconv.Itoa(size/block) + `; exec "$@"`, "sh"}, command...)
}

func TestAFullDiskHidesNoRankingAndLeavesNoOldFile(t *testing.T) {
	l, command := twoRings(t)
	dearer := command("explore", "--set", "catalogue.usd_per_kwh=9")
	want := l.run(dearer...).stdout.String()
	files := map[string]string{}
	for _, name := range []string{"results.json", "designs.csv", "front.csv", "replicates.csv", "report.html"} {
		files[name] = l.read("out/" + name)
	}
	for _, room := range []int{len(files["report.html"]) - 1, 1024, 512} {
		l.run(command("explore")...)
		run := l.start("", withFilesUpTo(room, dearer)...).exits(1, "writing out/report.html: file too large")
		if run.stdout.String() != want || strings.Contains(run.stderr.String(), "open out") {
			t.Errorf("with room for %d bytes it prints\n%s%s", room, &run.stdout, &run.stderr)
		}
		for name, text := range files {
			fits := len(text) <= room
			if exists(l.path("out/"+name)) != fits || fits && name != "results.json" && l.read("out/"+name) != text {
				t.Errorf("with room for %d bytes, %s of %d is old or lost", room, name, len(text))
			}
		}
		if got := l.run("netdse", "report", "out", "--format=csv").stdout.String(); got != want {
			t.Errorf("with room for %d bytes, report then prints\n%s", room, got)
		}
	}
	report := []string{"netdse", "report", "out", "--format=csv", "--html=mine.html"}
	if got := l.start("", withFilesUpTo(512, report)...).exits(1, "writing mine.html").stdout.String(); got != want {
		t.Errorf("report prints\n%s", got)
	}
}

func TestAFailedWriteHidesNoCurves(t *testing.T) {
	l, command := twoRings(t)
	sweep := command("sweep", "--over=link.rate", "--values=100Gbps,50GB/s")
	want := l.run(sweep...).stdout.String()
	if got := l.start("", withFilesUpTo(512, sweep)...).exits(1, "writing out/sweep.csv").stdout.String(); got != want {
		t.Errorf("it prints\n%s", got)
	}
	if exists(l.path("out/sweep.csv")) {
		t.Error("the old table stays")
	}
}

func TestAFolderIsUsableThoughItsJournalIsCutInTheFirstLine(t *testing.T) {
	l, command := twoRings(t)
	want := l.run(command("explore")...).stdout.String()
	for _, size := range []int64{0, 9} {
		testkit.Must(0, os.Truncate(l.path("out/journal.jsonl"), size))
		if got := l.run(command("explore")...).stdout.String(); got != want || l.journalled("out") != 2 {
			t.Errorf("cut to %d bytes, it journals %d simulations and prints\n%s", size, l.journalled("out"), got)
		}
	}
}
