package astra

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
	"github.com/netdse/netdse/simcore/unit"
)

// ns3Topics sorts the keys of config.txt that are not modelled. The first topic concerns only ns-3's own output and
// running, and needs no warning.
var ns3Topics = []struct{ name, keys string }{
	{keys: `FLOW_FILE TRACE_FILE TRACE_OUTPUT_FILE FCT_OUTPUT_FILE PFC_OUTPUT_FILE QLEN_MON_FILE QLEN_MON_START
		QLEN_MON_END ENABLE_TRACE SIMULATOR_STOP_TIME BW_MON_FILE RATE_MON_FILE CNP_MON_FILE MON_START MON_END
		QP_MON_INTERVAL QLEN_MON_INTERVAL BW_MON_INTERVAL`},
	{name: "congestion control", keys: `CC_MODE ENABLE_QCN KMAX_MAP KMIN_MAP PMAX_MAP ALPHA_RESUME_INTERVAL
		RATE_DECREASE_INTERVAL CLAMP_TARGET_RATE RP_TIMER EWMA_GAIN FAST_RECOVERY_TIMES RATE_AI RATE_HAI MIN_RATE
		DCTCP_RATE_AI HAS_WIN GLOBAL_T VAR_WIN FAST_REACT U_TARGET MI_THRESH INT_MULTI MULTI_RATE SAMPLE_FEEDBACK
		PINT_LOG_BASE PINT_PROB RATE_BOUND`},
	{name: "PFC and shared buffers", keys: "USE_DYNAMIC_PFC_THRESHOLD PAUSE_TIME NIC_TOTAL_PAUSE_TIME BUFFER_SIZE"},
	{name: "acknowledgements", keys: "L2_CHUNK_SIZE L2_ACK_INTERVAL L2_BACK_TO_ZERO ACK_HIGH_PRIO"},
}

// ns3 reads config.txt: a key and its values on each line.
func (m *importer) ns3(text string) (net network, err error) {
	topology := m.Topology
	var packet string
	var others []string
	place := input.Place{Source: m.Network}
	for line := range strings.Lines(text) {
		place.Line++
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") || strings.HasPrefix(words[0], "//") {
			continue
		}
		key := strings.ToUpper(words[0])
		value := strings.TrimSpace(strings.TrimSpace(line)[len(words[0]):])
		value, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " #")
		value = strings.Trim(value, ` "`)
		isOn := strings.Trim(value, "0. ") != ""
		switch key {
		case "ERROR_RATE_PER_LINK", "LINK_DOWN":
			if isOn {
				return net, place.Errorf("%s changes the result, and netdse does not model lost packets or links that "+
					"fail during a run; set it to 0 to import the run without that", key)
			}
		case "TOPOLOGY_FILE":
			if m.Topology != "" {
				continue
			}
			if topology, err = m.findTopology(value); err != nil {
				return net, place.Errorf("%w", err)
			}
		case "PACKET_PAYLOAD_SIZE":
			size, err := unit.ParseInt(value)
			if err != nil || size < 1 || size > 16<<10 {
				return net, place.Errorf("PACKET_PAYLOAD_SIZE is %s, and must be from 1 to %d bytes",
					input.Quote(value), 16<<10)
			}
			packet = quantity(float64(size), "B")
		default:
			if isOn && !slices.Contains(others, key) {
				others = append(others, key)
			}
		}
	}
	if topology == "" {
		return net, input.Place{Source: m.Network}.Errorf("it has no TOPOLOGY_FILE, and SimAI's never has; " +
			"pass the topology file itself as --network-topology beside this one, or as --network-configuration")
	}
	m.listByTopic(others)
	net, err = cabled(topology)
	net.packet = packet
	return net, err
}

func (m *importer) listByTopic(keys []string) {
	for _, topic := range ns3Topics {
		var given []string
		for key := range strings.FieldsSeq(topic.keys) {
			if i := slices.Index(keys, key); i >= 0 {
				given = append(given, key)
				keys = slices.Delete(keys, i, i+1)
			}
		}
		if topic.name != "" && given != nil {
			m.unmodelled = append(m.unmodelled, topic.name+" ("+strings.Join(given, " ")+")")
		}
	}
	m.unmodelled = append(m.unmodelled, keys...)
}

// findTopology looks from the working folder, as ns-3 does. That is seldom ns-3's own here, so it then looks for ever
// shorter ends of the path beside config.txt and in the folder above.
func (m *importer) findTopology(written string) (string, error) {
	dir := filepath.Dir(m.Network)
	tried := []string{written}
	for rest, more := filepath.ToSlash(written), true; more; _, rest, more = strings.Cut(rest, "/") {
		tried = append(tried, filepath.Join(dir, rest), filepath.Join(dir, "..", rest))
	}
	path, found := firstFile(tried...)
	if !found {
		return "", fmt.Errorf("TOPOLOGY_FILE: there is no %s from the working folder, no %s and no %s",
			written, tried[1], tried[len(tried)-2])
	}
	return path, nil
}

func firstFile(paths ...string) (path string, found bool) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return path, true
		}
	}
	return "", false
}

// cabled reads an ns-3 or SimAI topology.
func cabled(path string) (network, error) {
	graph, err := fabricfile.Load(path, "ns3")
	if err != nil {
		return network{}, err
	}
	first := graph.Links[0]
	var inFlight float64
	for _, link := range graph.Links {
		inFlight = max(inFlight, float64(link.Latency)/link.Rate.PicosecondsPerByte())
	}
	return network{source: path, hosts: graph.Endpoints, keys: networkKeys{
		Topology: topologyKeys{Family: "file", Path: absolute(path), Format: "ns3"},
		Switch:   switchSection(inFlight),
		Link:     linkKeys{Usual: tierKeys{Rate: first.Rate.String(), Latency: first.Latency.String()}},
	}}, nil
}
