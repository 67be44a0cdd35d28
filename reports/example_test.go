package reports_test

import (
	"log"
	"os"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/reports"
)

func ExampleDesigns() {
	results := []eval.Result{{ID: "a1", Label: "ring", Status: "ok", Rank: 1, Metrics: eval.Values{"cost_usd": 1200}}}
	if err := reports.Designs(os.Stdout, results); err != nil {
		log.Fatal(err)
	}
	// Output:
	// rank,id,label,status,cost_usd
	// 1,a1,ring,ok,1200
}
