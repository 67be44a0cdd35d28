package simcore_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/netdse/netdse/simcore"
	"github.com/netdse/netdse/spaces"
)

func ExampleRegistry_Fit() {
	const text = "{endpoints: 128, topology: {family: fattree, radix: 16}}"
	study, err := spaces.Read(strings.NewReader(text), "tree", spaces.Options{})
	if err != nil {
		log.Fatal(err)
	}
	design := study.Sample()[0]
	blueprint, err := simcore.Builtin().Fit(design.Network, design.Jobs(), design.Simulation.Memory)
	if err != nil {
		log.Fatal(err)
	}
	machine, err := blueprint.Build()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(machine.Fabric.Chips(), "switches, with a diameter of", machine.Structure().Diameter)
	// Output: 24 switches, with a diameter of 2
}
