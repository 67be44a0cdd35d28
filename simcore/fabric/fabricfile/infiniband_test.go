package fabricfile_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
	"github.com/netdse/netdse/simcore/unit"
)

// subnet has a chassis, parallel cables, a loopback, ends that disagree, a dual-port adapter, a host with two adapters,
// one that names no host, an aggregation node and a router.
const subnet = `ibwarn: [2210] mad_rpc: _do_madrpc failed; dport (DR path slid 0; dlid 0; 0,1,9)
#
# Topology file: generated on Mon Jan  6 10:00:00 2025

Chassis 1 (guid 0xa0)
Hostname: director

# Line Nodes
vendid=0x2c9
devid=0xd2f0
sysimgguid=0xa0		# Chassis 1
switchguid=0xa2(a2)	# Line 1 Chip 1
Switch	41 "S-00000000000000a2"		# "leaf10" enhanced port 0 lid 2 lmc 0
[1][ext 1]	"H-00000000000000b1"[2](c1) 		# "n10 mlx5_0" lid 6 4xHDR
[2][ext 2]	"H-00000000000000b4"[1](b4) 		# "MT4123 ConnectX6 Mellanox Technologies" lid 9 2xHDR
[7]	"S-00000000000000a1"[7]		# "leaf9" lid 1 4xHDR s=4 w=2 v=4
[8]	"S-00000000000000a1"[8]		# "leaf9" lid 1 1xHDR
[9]	"R-00000000000000d1"[1](d1) 		# "gateway" lid 11 4xEDR

Non-Chassis Nodes

vendid=0x2c9
devid=0xd2f0
switchguid=0xa1(a1)
Switch	41 "S-00000000000000a1"		# "leaf9" base port 0 lid 1 lmc 0
[1]	"H-00000000000000b1"[1](b1) 		# "n10 mlx5_0" lid 5 4xHDR
[2]	"H-00000000000000b2"[1](b2) 		# "n9 mlx5_1" lid 7 4xFDR10
[3]	"H-00000000000000b3"[1](b3) 		# "n9 mlx5_0" lid 8 4x???
[5]	"S-00000000000000a1"[6]		# "leaf9" lid 1 4xHDR
[6]	"S-00000000000000a1"[5]		# "leaf9" lid 1 4xHDR
[7]	"S-00000000000000a2"[7][ext 7]		# "leaf10" lid 2 4xHDR
[8]	"S-00000000000000a2"[8][ext 8]		# "leaf10" lid 2 4xHDR
[41]	"H-00000000000000a9"[1](a9) 		# "Mellanox Technologies Aggregation Node" lid 10 4xHDR

caguid=0xa9
Ca	1 "H-00000000000000a9"		# "Mellanox Technologies Aggregation Node"
[1](a9) 	"S-00000000000000a1"[41]		# lid 10 lmc 0 "leaf9" lid 1 4xHDR

Ca	1 "H-00000000000000b4"		# "MT4123 ConnectX6 Mellanox Technologies"
[1](b4) 	"S-00000000000000a2"[2][ext 2]		# lid 9 lmc 0 "leaf10" lid 2 2xHDR

Ca	1 "H-00000000000000b2"		# "n9 mlx5_1"
[1](b2) 	"S-00000000000000a1"[2]		# lid 7 lmc 0 "leaf9" lid 1 4xFDR10

Ca	2 "H-00000000000000b1"		# "n10 mlx5_0"
[1](b1) 	"S-00000000000000a1"[1]		# lid 5 lmc 0 "leaf9" lid 1 4xHDR
[2](c1) 	"S-00000000000000a2"[1][ext 1]		# lid 6 lmc 0 "leaf10" lid 2 4xHDR

Ca	1 "H-00000000000000b3"		# "n9 mlx5_0"
[1](b3) 	"S-00000000000000a1"[3]		# lid 8 lmc 0 "leaf9" lid 1 4x???

rtguid=0xd1
Rt	1 "R-00000000000000d1"		# "gateway"
[1](d1) 	"S-00000000000000a2"[9]		# lid 11 lmc 0 "leaf10" lid 2 4xEDR
`

// subnetByPorts is the same as "ibnetdiscover -p" prints it, less the second end of most cables.
const subnetByPorts = `CA     5  1 0xb1 4x HDR - SW     1  1 0xa1 ( 'n10 mlx5_0' - 'leaf9' )
CA     6  2 0xc1 4x HDR - SW     2  1 0xa2 ( 'n10 mlx5_0' - 'leaf10' )
CA     7  1 0xb2 4x FDR10 - SW     1  2 0xa1 ( 'n9 mlx5_1' - 'leaf9' )
CA     8  1 0xb3 4x ??? - SW     1  3 0xa1 ( 'n9 mlx5_0' - 'leaf9' )
CA     9  1 0xb4 2x HDR - SW     2  2 0xa2 ( 'MT4123 ConnectX6 Mellanox Technologies' - 'leaf10' )
SW     1 41 0xa1 4x HDR - CA    10  1 0xa9 ( 'leaf9' - 'Mellanox Technologies Aggregation Node' )
SW     1  7 0xa1 4x HDR - SW     2  7 0xa2 ( 'leaf9' - 'leaf10' )
SW     1  8 0xa1 4x HDR - SW     2  8 0xa2 ( 'leaf9' - 'leaf10' )
SW     2  8 0xa2 1x HDR - SW     1  8 0xa1 ( 'leaf10' - 'leaf9' )
SW     2  1 0xa2 4x HDR - CA     6  2 0xc1 ( 'leaf10' - 'n10 mlx5_0' )
SW     2 40 0xa2 4x SDR                                    'leaf10'
`

func TestTheOdditiesOfASubnet(t *testing.T) {
	g := testkit.Must(fabricfile.Parse(subnet, "dump", ""))
	const want = "n9 mlx5_0 n9 mlx5_1 n10 mlx5_0 MT4123 ConnectX6 Mellanox Technologies H-00000000000000b4 | " +
		"leaf9 leaf10 | 0-4, 1-4 40Gbps, 2-4 200Gbps, 2-5 200Gbps, 3-5 100Gbps, 4-5 50Gbps, 4-5 200Gbps"
	if got := spell(g); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if g.Nodes[4].Ports != 40 || g.Nodes[5].Ports != 40 {
		t.Errorf("the switches are %+v, want 40 ports each", g.Nodes[4:])
	}
	notes := strings.Join(g.Notes, "\n")
	for _, note := range []string{
		"left out: 1, the first on line 1\n", "lower rate; such cables: 1, the first on line 17",
		"link.rate; such cables: 1", "to itself are left out: 1",
		"3 are in 2 hosts, and 1 name no host", "not endpoints: 1", "routers to other subnets",
	} {
		if !strings.Contains(notes, note) {
			t.Errorf("%q is missing from:\n%s", note, notes)
		}
	}
	if byPorts := testkit.Must(fabricfile.Parse(subnetByPorts, "dump", "")); byPorts.Digest() != g.Digest() {
		t.Errorf("the list of ports gives %s", spell(byPorts))
	}
}

func TestTheRealDumpHasItsKnownCablesWhereverDiscoveryBegins(t *testing.T) {
	text := string(testkit.Must(os.ReadFile(testkit.Sample(t, "fabrics/ndr-leafspine-40switch.ibnetdiscover"))))
	g := testkit.Must(fabricfile.Parse(text, "dump", ""))
	leaves := map[int32]bool{}
	between := map[[2]int32]int{}
	for _, l := range g.Links {
		if l.Rate != 400*unit.Gbps {
			t.Fatalf("a cable has %s", l.Rate)
		}
		if g.IsEndpoint(l.A) {
			leaves[l.B] = true
		} else {
			between[[2]int32{l.A, l.B}]++
		}
	}
	pairs := map[int]int{}
	for _, cables := range between {
		pairs[cables]++
	}
	if len(leaves) != 31 || !maps.Equal(pairs, map[int]int{1: 6, 2: 263}) {
		t.Errorf("%d switches have endpoints, and the pairs of switches by their cables are %v", len(leaves), pairs)
	}
	ended := map[string]bool{}
	for i, n := range g.Nodes[1:g.Endpoints] {
		ended[g.Nodes[i].Host] = n.Host != g.Nodes[i].Host
		if n.Host != "" && ended[n.Host] {
			t.Fatalf("the adapters of %s are not numbered together", n.Host)
		}
	}
	records := strings.Split(text, "\n\n")
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	if testkit.Must(fabricfile.Parse(strings.Join(records, "\n\n"), "dump", "")).Digest() != g.Digest() {
		t.Error("the order of the records changes the network")
	}
}
