package eval_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/spaces"
)

func ExampleEvaluator_Evaluate() {
	study, err := spaces.Read(strings.NewReader("{topology: {family: torus, dims: [4, 4]}, workload: {load: 0.2}}"),
		"torus", spaces.Options{})
	if err != nil {
		log.Fatal(err)
	}
	design, err := study.Only()
	if err != nil {
		log.Fatal(err)
	}
	evaluator, err := eval.New(study, eval.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := evaluator.Evaluate(context.Background(), evaluator.Resolve(design))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s is %s, with %.1f hops\n", result.Label, result.Status, result.Metrics["hops"])
	// Output: torus 4x4 is ok, with 2.1 hops
}
