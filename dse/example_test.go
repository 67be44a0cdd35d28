package dse_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/spaces"
)

func ExampleRun() {
	study, err := spaces.Read(strings.NewReader(`
endpoints: 16
topology: {family: torus, dims: {choose: [[16], [4, 4]]}}
workload: {load: 10Gbps}
objectives: [latency, cost]`), "rings", spaces.Options{})
	if err != nil {
		log.Fatal(err)
	}
	ranking, err := dse.Run(context.Background(), study, dse.Options{})
	if err != nil {
		log.Fatal(err)
	}
	cheapest, err := ranking.Ask(dse.Query{Objectives: []string{"cost"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(ranking.Front()), "on the front; the cheapest is", cheapest.Designs[0].Label)
	// Output: 2 on the front; the cheapest is torus 16
}
