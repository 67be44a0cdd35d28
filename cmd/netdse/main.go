// Command netdse explores the design space of interconnection networks.
package main

import (
	"github.com/netdse/netdse/cmd/cli"
	"github.com/netdse/netdse/simcore"
)

func main() { cli.Main(simcore.Builtin()) }
