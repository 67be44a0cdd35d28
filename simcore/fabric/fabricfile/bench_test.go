package fabricfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
)

type peerPort struct{ node, port int }

// fatTree lists the ports of each node in three levels of switches: the hosts, and then the switches.
func fatTree(radix int) (ports [][]peerPort, hosts int) {
	half := radix / 2
	hosts = radix * half * half
	ports = make([][]peerPort, hosts+2*radix*half+half*half)
	join := func(a, b int) {
		ports[a] = append(ports[a], peerPort{node: b, port: len(ports[b]) + 1})
		ports[b] = append(ports[b], peerPort{node: a, port: len(ports[a])})
	}
	for host := range hosts {
		leaf := host / half
		pod := host / half / half
		port := host % half
		join(host, hosts+leaf)
		join(hosts+leaf, hosts+radix*half+pod*half+port)
		join(hosts+radix*half+leaf, hosts+2*radix*half+host%(half*half))
	}
	return ports, hosts
}

// BenchmarkParse reads 101,306 endpoints and 303,918 cables.
func BenchmarkParse(b *testing.B) {
	ports, hosts := fatTree(74)
	var dump, edges, nodes, xml strings.Builder
	for node, peers := range ports {
		record, kind := "Switch", "switch"
		if node < hosts {
			record = "Ca"
			kind = "endpoint"
		}
		fmt.Fprintf(&dump, "\nvendid=0x2c9\ndevid=0x1021\n%s\t%d \"N-%016x\"\t\t# \"n%d mlx5_%d\"\n",
			record, len(peers), node, node/4, node%4)
		fmt.Fprintf(&nodes, "<node id=\"%d\"><data key=\"d0\">%s</data></node>\n", node, kind)
		for port, peer := range peers {
			fmt.Fprintf(&dump, "[%d]\t\"N-%016x\"[%d]\t\t# \"n%d mlx5_%d\" lid 647 4xNDR\n",
				port+1, peer.node, peer.port, peer.node/4, peer.node%4)
			if node < peer.node {
				fmt.Fprintln(&edges, node, peer.node, "400Gbps 50ns")
				fmt.Fprintf(&xml, "<edge source=\"%d\" target=\"%d\"><data key=\"d1\">400</data><data "+
					"key=\"d2\">50ns</data></edge>\n", node, peer.node)
			}
		}
	}
	for _, c := range []struct{ format, text string }{
		{format: "ibnetdiscover", text: dump.String()},
		{format: "edgelist", text: edges.String()},
		{format: "graphml", text: graphML(nodes.String() + xml.String())},
	} {
		b.Run(c.format, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				if g := testkit.Must(fabricfile.Parse(c.text, "net", "")); g.Endpoints != hosts {
					b.Fatalf("it has %d endpoints", g.Endpoints)
				}
			}
		})
	}
}
