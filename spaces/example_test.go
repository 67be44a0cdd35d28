package spaces_test

import (
	"fmt"
	"strings"

	"github.com/netdse/netdse/spaces"
)

func ExampleRead() {
	const text = "{endpoints: 64, topology: {family: fattree, radix: {choose: [16, 32]}, taper: {from: 1, to: 3}}}"
	options := spaces.Options{Set: []string{"switch.vcs={choose: [2, 4]}"}}
	study, err := spaces.Read(strings.NewReader(text), "trees.yaml", options)
	if err == nil {
		fmt.Println(study.Size(), "designs")
	}
	_, err = spaces.Read(strings.NewReader("topology: {family: tours}"), "slip.yaml", spaces.Options{})
	fmt.Println(err)
	// Output:
	// 12 designs
	// slip.yaml:1:20: unknown family "tours"; did you mean "torus"?
}
