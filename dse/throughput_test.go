package dse_test

import (
	"testing"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/internal/testkit"
)

func TestThroughputIsWhatEverySenderGetsWhateverTheLoad(t *testing.T) {
	// Ranks 0 and 1 both cross the one link between the switches, so each gets half of its 400 Gb/s. Rank 2 is not
	// blocked.
	matrix := testkit.File(t, "m.csv", "src,dst,bytes\n0,2,1\n1,3,1\n2,0,1\n")
	job := "matrix: " + matrix + ", load: "
	for _, workload := range []string{
		"workload: {" + job + "saturate}",
		"workload: {" + job + "0.05}",
		"workload: [{" + job + "saturate}, {" + job + "saturate}]",
		"workload: [{" + job + "0.1}, {" + job + "saturate}]",
		"scenarios: [{name: a, workload: {" + job + "saturate}}, {name: b, workload: {" + job + "0.1}}]",
	} {
		precision := "simulation.precision=" + sized("4%", "2%")
		study := studyOf("topology: {family: mesh, dims: [2], p: 2}\nobjectives: [throughput]\n"+workload, precision)
		ranking := testkit.Must(dse.Run(t.Context(), study, dse.Options{}))
		testkit.Near(t, workload, figure(t, ranking.Designs[0].Metrics, ranking.Objectives[0]), 200, 10)
	}
}
