package fabricfile_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
)

// spell writes a graph as "endpoints | switches | links", with all that is stated of each link.
func spell(g *fabricfile.Graph) string {
	var names, links []string
	for i, n := range g.Nodes {
		if i == g.Endpoints {
			names = append(names, "|")
		}
		names = append(names, n.Name)
	}
	for _, l := range g.Links {
		link := fmt.Sprint(l.A, "-", l.B)
		if l.Rate != 0 {
			link += " " + l.Rate.String()
		}
		if l.Latency != fabricfile.Unstated {
			link += " " + l.Latency.String()
		}
		links = append(links, strings.TrimSpace(link+" "+l.Tier))
	}
	return strings.Join(names, " ") + " | " + strings.Join(links, ", ")
}

const graphMLHead = `<?xml version='1.0' encoding='utf-8'?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="kind"/><key id="d1" for="edge" attr.name="rate_gbps"><default>100</default></key>
<key id="d2" for="edge" attr.name="delay"/><key id="d3" for="node" attr.name="host"/>
`

func graphML(body string) string { return graphMLHead + "<graph>\n" + body + "\n</graph></graphml>\n" }

const twoHosts = "h0 h1 | s | 0-2 100Gbps 5ns, 1-2 200Gbps 1us"

var wellFormed = []struct{ name, text, want, note string }{
	{"ns3", "3 1 2\n0\n1 0 100Gbps 5ns 0\n0 2 25GB/s 0.001ms 0\n", "1 2 | 0 | 0-2 100Gbps 5ns, 1-2 200Gbps 1us", ""},
	{"ns3's own units", "2 0 2\n\n0 1 1000kBps 1e-6 0\n1 0 1Gibps 1us 0.01\nText below\n",
		"0 1 | 0-1 0.008Gbps 1us, 0-1 1.073741824Gbps 1us", "error rates"},
	{
		"simai", "4 2 1 1 4 H100\n2 3\n0 2 900Gbps 25ns 0\n2 1 900Gbps 25ns 0\n0 3 200Gbps 1us 0\n1 3 200Gbps 1us 0\n",
		"0 1 | 3 | 0-2 200Gbps 1us, 1-2 200Gbps 1us", "1 NVSwitches",
	},
	{"simai with one server", "3 2 1 0 2 H100\n2\n0 2 900Gbps 25ns 0\n1 2 900Gbps 25ns 0\n",
		"0 1 | NVSwitch | 0-2 900Gbps 25ns host, 1-2 900Gbps 25ns host", "one server"},
	{"anynet", "router 1 node 1 router 0\nnode 0 router 0\nrouter 0 router 1",
		"node 0 node 1 | router 0 router 1 | 0-2, 1-3, 2-3", ""},
	{
		"anynet with latencies", "Router 0 node 0 node 1 5 router 1 7\nrouter 1 node 2 router 0 3",
		"node 0 node 1 node 2 | router 0 router 1 | 0-3 1ns, 1-3 5ns, 2-4 1ns, 3-4 5ns", "their mean",
	},
	{"edges with units", "# cables\nh0 s 100Gbps 5ns\nh1 s 1 us 25 GB/s # the second\n", twoHosts, "named as hosts"},
	{"edges of NetworkX", "h0 s {'rate_gbps': 100, 'delay': '5ns', 'weight': 2}\n" +
		"h1 s {'rate_gbps': np.float64(200.0), 'latency_us': 1}\n", twoHosts, `not "weight"`},
	{"csv", "source,target,rate_gbps,latency_ns\r\nh0,s,100,5\r\n,,,\r\ns,h1,200,1000\r\n", twoHosts, ""},
	{"csv as saved", "Cabling of hall 1\n\n\"Delay (ns)\";From;To;Bandwidth\n5,0;h0;s;100,00Gbps\n" +
		"1000; \"h1\";s ;200 Gbps\n", twoHosts, ""},
	{"a header as a comment", "# src dst rate_gbps latency_ns\nh0\ts\t100\t5\nh1 s 200 1000\n", twoHosts, ""},
	{"a first edge that looks like a header", "a b\nb c\n", "a c | b | 0-2, 1-2", "one cable"},
	{"a header of letters", "a b count\nx y 1\ny z 2\nz w 1\n", "w x | y z | 0-3, 1-2, 2-3, 2-3", ""},
	{"parallel cables and a loop", "x s9\ns9 s10\ns10 s9\ns10 s10\ny s10\n", "x y | s9 s10 | 0-2, 1-3, 2-3, 2-3",
		"to itself"},
	{"both directions", "0 1\n1 0\n1 2\n2 1\n", "0 2 | 1 | 0-2, 1-2", "both directions"},
	{"switches alone", "0 1\n1 2\n2 0\n", "0/0 1/0 2/0 | 0 1 2 | 0-3, 1-4, 2-5, 3-4, 3-5, 4-5", ""},
	{"switches by name", "s0 s1\ns1 s2\n", "s0/0 s1/0 s2/0 | s0 s1 s2 | 0-3, 1-4, 2-5, 3-4, 4-5", ""},
	{"hosts by name and by cable", "host1 s1\nstore s1\ns2 s1\n", "host1 store | s1 s2 | 0-2, 1-2, 2-3",
		"2 of 4 nodes"},
	{"tuples", "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "(0,0) (1,1) | (0,1) | 0-2, 1-2", ""},
	{"two planes", "h0 x\nh0 y\nh1 x\nh1 y\n", "h0 h1 | x y | 0-2, 0-3, 1-2, 1-3", ""},
	{
		"graphml", graphML(`<edge source="h0" target="s"><data key="d2"> 5ns </data></edge><!-- <node id="x"/> -->
		<node id='h0'><data key="d0">Host</data></node><node id="s"/>
		<node id="h&#49;"><data key="d0"><![CDATA[endpoint]]></data></node>
		<edge target="s" source = "h1"><data key="d1">200.0</data><data key="d2">1us</data></edge>`), twoHosts, "",
	},
	{
		"graphml with hosts", graphML(`<node id="s"><data key="d0">switch</data></node>
		<node id="a"><data key="d3">x</data></node>
		<node id="b"><data key="d3">y</data></node><node id="c"><data key="d3">x</data></node>
		<edge source="a" target="s"/><edge source="b" target="s"/><edge source="c" target="s"/>`),
		"a c b | s | 0-3 100Gbps, 1-3 100Gbps, 2-3 100Gbps", "",
	},
	{
		"graphml as typed", `<?xml version="1.0" encoding="UTF-16"?><!DOCTYPE graphml SYSTEM "graphml.dtd">
		<g:graphml><g:graph><node id="R&D"/><node id="caf&eacute;"/><node id="s"/>
		<edge source="R&amp;D" target="s"/><edge source="café" target="s"/></g:graph></g:graphml>`,
		"R&D café | s | 0-2, 1-2", "",
	},
	{"tabs between names with commas", "h0, left\ts\nh1, right\ts\n", "h0, left h1, right | s | 0-2, 1-2", ""},
	{"commas padded with tabs", "h0,\ts\nh1,\ts\n", "h0 h1 | s | 0-2, 1-2", ""},
	{
		"ibsim", "Switch 8 \"Switch1\"\n[1] \"Hca1\"[1]\n[2] \"Hca2\" [1]\n\nHca 2 \"Hca1\"\n[1] \"Switch1\"[1]\n" +
			"\nHca 2 \"Hca2\"\n",
		"Hca1 Hca2 | Switch1 | 0-2, 1-2", "only one of their ends",
	},
}

func TestEachFormatIsToldAndRead(t *testing.T) {
	for _, c := range slices.Concat(wellFormed, otherTools, untidyLists) {
		t.Run(c.name, func(t *testing.T) {
			g, err := fabricfile.Parse(c.text, "net", "")
			if err != nil {
				t.Fatal(err)
			}
			if got := spell(g); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
			if notes := strings.Join(g.Notes, "\n"); !strings.Contains(notes, c.note) {
				t.Errorf("the notes lack %q: %s", c.note, notes)
			}
		})
	}
}

var malformed = []struct{ format, text, want string }{
	{"", "", "net: the file is empty"},
	{"", "h0 x\nh1 x\nh2 s2\n", `2 components: (1) 1 switch ("x", line 1) and 2 endpoints ("h0", "h1"); ` +
		`(2) 1 switch ("s2", line 3) and 1 endpoint ("h2", line 3)`},
	{"", "h0 x\nh1 x\nh1 y\nh2 y\n", "no route passes through an endpoint"},
	{"", "a b\nc\n", "net:2: read as a list of edges"},
	{"", "0 1 400\n1 2 400\n", `net:1: read as a list of edges, "400" after the two nodes is no rate`},
	{"", "from,to,rate\nx,y,400\n", `net:2: "rate": "400" needs a unit`},
	{"", "from,to,rate_gbps\nx,y,0\n", "net:2: \"rate_gbps\": the rate of 0Gbps is not between"},
	{"", "from,to,latency_ns\nx,y,2,5\n", `net:2: "5" stands beyond the 3 columns`},
	{"", "from,to,count\nx,y,1\nx,y,4194304\n", "net:3: the network has more than the limit of 4194304 cables"},
	{"", "from;to;latency_ns\nx;y;1,500\n", `net:2: the comma in "1,500"`},
	{"", "x y 1Gbps\ny x 2Gbps\n", "a cable is the same both ways"},
	{"ns3", "Topology\n", `net:1: an ns-3 topology starts with`},
	{"", "3 1 2\n2\n0 2 1Gbps 1us 0\n", "net:3: the file ends after 1 of the 2 links"},
	{"", "3 1 2\n2\n0 2 1Gbps 1us 0\n3 2 1Gbps 1us 0\n", `net:4: "3" is not a node`},
	{"", "3 1 2\n2\n0 2 1Gbps 1us\n1 2 1Gbps 1us\n", "net:3: after its 1 switches the file needs a link on each line"},
	{"", "3 1 2\n2\n0 2 1Gbps 2 0\n", "net:3: the latency of 2s is above the limit"},
	{"ns3", "8 4 2 2 0", "net:1: the file ends after 0 of the 4 switches"},
	{"", "2000000 1 2\n2\n", "net:1: the network has more than the limit of 1048576 endpoints and switches"},
	{"", "4 2 1 1 4 H100\n2 3\n0 2 900Gbps 25ns 0\n2 1 400Gbps 25ns 0\n0 3 200Gbps 1us 0\n1 3 200Gbps 1us 0\n",
		"equal links to their NVSwitches"},
	{"", "4 1 1 1 4 H100\n2 3\n0 2 900Gbps 25ns 0\n2 1 900Gbps 25ns 0\n0 3 200Gbps 1us 0\n1 3 200Gbps 1us 0\n",
		"net:2: NVSwitch 2 is cabled to node 1"},
	{"", "router 0 node 0\nrouter 1 node 0 router 0", "net:2: node 0 is attached to both router 0 and router 1"},
	{"", "router 0 node 0 ruter 1", `net:1: "ruter" is not "router", "node" or a latency`},
	{"", "router 0 node", "net:1: the line ends without the number of a node"},
	{"", "router 0 router 1", "the file has no endpoint"},
	{"", graphML(`<node id="a"/><edge source="a" target="b"/>`), `net:6: the edge leads to "b", which is no node`},
	{"", graphML(`<node id="a"><graph/></node>`), "net:6: this is a second graph"},
	{"", graphML(`<node id="a"><data key="d0">host</data></node><node id="b"><data key="d0">swich</data></node>`),
		`did you mean "switch"?`},
	{"", graphMLHead + `<graph><node id="a">`, `net:5: the file ends inside the element "node"`},
	{"", graphMLHead + `<graph><node id="a`, "net:5: this is not valid XML: unexpected EOF"},
	{"", graphML(`<node id="a"></edge>`), `net:6: "</edge>" closes an element that is not the open one`},
	{"", graphML(strings.Repeat("<a>", 100)), "net:6: the elements are nested deeper than the limit of 100"},
	{"", "<!DOCTYPE graphml [<!ENTITY a 'b'>]>\n" + graphML(`<node id="&a;"/>`), "net:1: the file declares an entity"},
	{"", "Switch 8 \"S-1\"\n[1] \"H-2\"[1]\n", `net:2: the cable leads to "H-2", which has no record`},
	{"", "Switch 8 \"S-1\"\n[9] \"H-2\"[1]\n", "net:2: \"S-1\" has 8 ports, so it has no port 9"},
	{"", "Switch 8 \"S-1\"\n[1] \"H-2\"[1]\nCa 1 \"H-2\"\n[1] \"S-1\"[2]\n",
		`net:2: port 1 of "S-1" leads to port 1 of "H-2", but line 4 has`},
	{"", "Switch 8 \"S-1\"\nSwitch 8 \"S-1\"\n", `net:2: "S-1" has a record on line 1 already`},
	{"ibnetdiscover", "x y\n", "no record of ibnetdiscover"},
	{"grafml", "x y\n", `did you mean "graphml"?`},
}

func TestAFaultIsBadInputWithItsLineAndCause(t *testing.T) {
	for _, c := range slices.Concat(malformed, misleading) {
		_, err := fabricfile.Parse(c.text, "net", c.format)
		if !input.IsError(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q gives %v, want %s", c.text, err, c.want)
		}
	}
}

func TestAnEndlessTagIsRefused(t *testing.T) {
	text := graphML(`<node id="` + strings.Repeat("a", 17<<20) + `"/>`)
	if _, err := fabricfile.Parse(text, "net", ""); !input.IsError(err) || !strings.Contains(err.Error(), "16 MiB") {
		t.Errorf("got %.200v, want the limit", err)
	}
}

func TestTheSamplesHaveTheirKnownCounts(t *testing.T) {
	for name, want := range map[string][3]int{ // endpoints, switches, cables
		"fabrics/ndr-leafspine-40switch.ibnetdiscover":   {542, 40, 1114 - 40},
		"fabrics/booksim-example.anynet":                 {9, 3, 9 + 3},
		"fabrics/eight-routers.anynet":                   {16, 8, 16 + 12},
		"astra/ns3/8_nodes_1_switch_topology.txt":        {8, 1, 8},
		"astra/ns3/8nodes_ring_topology.txt":             {8, 0, 8},
		"simai/Rail_Opti_SingleToR_16g_8gps_200Gbps_H20": {16, 16, 96 - 16},
	} {
		g := testkit.Must(fabricfile.Load(testkit.Sample(t, name), ""))
		if got := [3]int{g.Endpoints, g.Switches(), len(g.Links)}; got != want {
			t.Errorf("%s has %v, want %v", name, got, want)
		}
	}
	_, err := fabricfile.Load(testkit.Sample(t, "fabrics/ports-mode-excerpt.ibnetdiscover-p"), "")
	if !input.IsError(err) || !strings.Contains(err.Error(), "3 components") {
		t.Errorf("the excerpt gives %v", err)
	}
}

func TestPopulateMakesEveryNodeASwitch(t *testing.T) {
	path := testkit.Must(fabricfile.Parse("a b\nb c\n", "net", ""))
	const want = "a/0 a/1 b/0 b/1 c/0 c/1 | a b c | 0-6, 1-6, 2-7, 3-7, 4-8, 5-8, 6-7, 7-8"
	if g := testkit.Must(path.Populate(2)); spell(g) != want || len(g.Notes) > 0 {
		t.Errorf("got %s with the notes %q, want %s", spell(g), g.Notes, want)
	}
	if _, err := path.Populate(fabricfile.MaxNodes / 3); err == nil {
		t.Error("too many endpoints are accepted")
	}
	if _, err := testkit.Must(fabricfile.Parse("router 0 node 0", "net", "")).Populate(2); err == nil {
		t.Error("a file with endpoints of its own is given more")
	}
}

func TestTheDigestIsOfTheNetworkAlone(t *testing.T) {
	digest := func(text string) string { return testkit.Must(fabricfile.Parse(text, "net", "")).Digest() }
	star := digest("3 1 2\n2\n0 2 100Gbps 1us 0\n1 2 100Gbps 1us 0\n")
	if digest("s h1 100Gbps 1us\nh0 s 1000ns 12.5GB/s\n") != star {
		t.Error("another spelling has another digest")
	}
	for _, other := range []string{"h0 s 100Gbps 1us\nh1 s 200Gbps 1us\n", "h0 s 100Gbps 1us\nh1 s 100Gbps 2us\n",
		"h0 s 100Gbps\nh1 s 100Gbps\n"} {
		if digest(other) == star {
			t.Errorf("%q has the same digest", other)
		}
	}
}
