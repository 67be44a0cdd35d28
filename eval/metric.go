package eval

import (
	"cmp"
	"slices"
	"strings"
)

// Metric declares one figure of a result. Objectives, constraints and reports all look it up by name.
type Metric struct {
	Name string `json:"name"`
	// Title names it in a sentence; by default the words of Name.
	Title string `json:"title,omitempty"`
	Unit  string `json:"unit,omitempty"`
	// Maximise says that more is better.
	Maximise bool   `json:"maximise,omitempty"`
	Help     string `json:"help"`

	stage stage
	work  work
	ratio ratio
	// floor is the least that a metric which can be 0 counts as in a score.
	floor float64
	// whole names the metric that takes its place in the ranking of a job that ends: the same with the hosts.
	whole string
}

// Fraction is the unit of a metric that is read as a percentage.
const Fraction = "fraction"

// work is the kind of workload that a metric needs.
type work uint8

const (
	anyWork work = iota
	steady
	ending
)

// stage is what must be done to learn a metric.
type stage uint8

const (
	inspected stage = iota
	simulated
	swept // a series of simulations, run only if the metric is asked for
)

// Metrics returns the metrics in the order in which reports show them.
func Metrics() []Metric { return slices.Clone(metrics) }

var metrics = []Metric{
	{Name: "runtime_ns", Title: "run time", Unit: "ns", stage: simulated, work: ending, Help: "from the start of the first application to the end of the last"},
	{Name: "compute_ns", Title: "compute time", Unit: "ns", stage: simulated, work: ending, floor: 1, Help: "the time in which the busiest rank computes"},
	{Name: "exposed_communication_ns", Title: "exposed communication", Unit: "ns", stage: simulated, work: ending, floor: 1, Help: "the rest of the run time, in which even that rank waits for others; pauses and remote memory do not count"},
	{Name: "runtime_bound_ns", Title: "run time bound", Unit: "ns", stage: simulated, work: ending, floor: 1, Help: "the time that the busiest link needs for a job's bytes, below which its run time cannot fall"},
	{Name: "bytes_moved", Unit: "B", stage: simulated, work: ending, floor: halfOfOne, Help: "what the ranks send to each other, without headers"},
	{Name: "algorithm_bandwidth_gbps", Title: "algorithm bandwidth", Unit: "Gb/s", Maximise: true, stage: simulated, work: ending, Help: "the size of the collectives divided by their time, as in nccl-tests"},
	{Name: "bus_bandwidth_gbps", Title: "bus bandwidth", Unit: "Gb/s", Maximise: true, stage: simulated, work: ending, Help: "the algorithm bandwidth, scaled as in nccl-tests to compare with a rank's link"},
	{Name: "slowdown", Unit: Fraction, stage: simulated, work: ending, ratio: excess, Help: "the fraction by which runtime_ns exceeds that with links always on, and none held back by powar"},
	{Name: "latency_ns", Title: "latency", Unit: "ns", stage: simulated, Help: "mean time from a packet's or a message's creation to the arrival of its last byte"},
	{Name: "latency_p99_ns", Title: "p99 latency", Unit: "ns", stage: simulated, Help: "the 99th percentile of the latency"},
	{Name: "zero_load_latency_ns", Title: "zero-load latency", Unit: "ns", work: steady, Help: "the mean latency in an empty network whose links are awake"},
	{Name: "hops", stage: simulated, floor: 0.01, Help: "mean links between switches that a packet crosses"},
	{Name: "offered_load", Unit: Fraction, Maximise: true, work: steady, floor: 1e-6, Help: "what a sending endpoint offers, as a fraction of its link"},
	{Name: "accepted_load", Unit: Fraction, Maximise: true, stage: simulated, floor: 1e-6, Help: "what is delivered for each sending endpoint, as a fraction of its link"},
	{Name: "accepted_gbps", Title: "accepted rate", Unit: "Gb/s", Maximise: true, stage: simulated, Help: "the same as a rate"},
	{Name: "delivered_share", Title: "share", Unit: Fraction, Maximise: true, stage: simulated, floor: 1e-6, Help: "a class's or a job's part of the bytes delivered"},
	{Name: "throughput_bound", Unit: Fraction, Maximise: true, floor: 1e-6, Help: "the load at which the routing fills the busiest link"},
	{Name: "throughput_kept", Unit: Fraction, Maximise: true, floor: 1e-6, Help: "throughput_bound with the faults, divided by that without them"},
	{Name: "worst_link_load", floor: 0.01, Help: "the most that any permutation at full rate offers a link between switches, as a multiple of its capacity"},
	{Name: "bisection_gbps", Title: "bisection", Unit: "Gb/s", Maximise: true, Help: "the least capacity, one way, whose cut halves the endpoints; if an estimate, the least found"},
	{Name: "bisection_lower_gbps", Title: "bisection at least", Unit: "Gb/s", Maximise: true, Help: "a lower bound on the bisection, where it is not known exactly"},
	{Name: "bisection_upper_gbps", Title: "bisection at most", Unit: "Gb/s", Maximise: true, Help: "an upper bound on the bisection, where it is not known exactly"},
	{Name: "saturation_load", Unit: Fraction, Maximise: true, stage: swept, floor: 1e-6, Help: "the highest load that the simulated network carries for every sender, found by bisection"},
	{Name: "saturation_gbps", Title: "throughput", Unit: "Gb/s", Maximise: true, stage: swept, Help: "the same as a rate"},
	{Name: "energy_pj_per_bit", Title: "energy", Unit: "pJ/bit", stage: simulated, Help: "power_w divided by the bits delivered each second"},
	{Name: "power_w", Title: "power", Unit: "W", stage: simulated, Help: "the mean draw of switches, NICs and cables"},
	{Name: "peak_power_w", Title: "peak power", Unit: "W", Help: "the draw of switches, NICs and cables with every link awake"},
	{Name: "energy_saving", Unit: Fraction, Maximise: true, stage: simulated, ratio: saving, Help: "the fraction saved against links always on: of system_energy_j if there is one, else of power_w"},
	{Name: "network_energy_j", Title: "network energy", Unit: "J", stage: simulated, work: ending, Help: "power_w times the run time"},
	{Name: "network_energy_saving", Unit: Fraction, Maximise: true, stage: simulated, work: ending, ratio: saving, Help: "the fraction of network_energy_j saved against links always on"},
	{Name: "system_energy_j", Title: "system energy", Unit: "J", stage: simulated, work: ending, Help: "the energy of the network and the nodes"},
	{Name: "system_power_w", Title: "system power", Unit: "W", stage: simulated, work: ending, Help: "system_energy_j divided by the run time"},
	{Name: "cost_usd", Title: "cost", Unit: "USD", floor: 1, whole: "system_cost_usd", Help: "the price of switches, NICs, cables and optics"},
	{Name: "tco_usd", Title: "total cost", Unit: "USD", stage: simulated, floor: 1, whole: "system_tco_usd", Help: "cost_usd and the electricity over the catalogue's years"},
	{Name: "fabric_cost_usd", Title: "fabric cost", Unit: "USD", floor: 1, Help: "cost_usd less the links and switches inside hosts"},
	{Name: "system_cost_usd", Title: "system cost", Unit: "USD", floor: 1, Help: "cost_usd and the price of the hosts"},
	{Name: "system_tco_usd", Title: "total system cost", Unit: "USD", stage: simulated, work: ending, floor: 1, Help: "system_cost_usd, and the electricity of running the job for the catalogue's years"},
	{Name: "usd_per_run", Title: "cost of a run", Unit: "USD", stage: simulated, work: ending, Help: "the part of system_tco_usd that falls in the run time"},
	{Name: "endpoints", Maximise: true, Help: "endpoints built, idle ones included"},
	{Name: "switches", floor: halfOfOne, Help: "chips that route: an nD Twin card is one, a twin switch two, and an accelerator that forwards one"},
	{Name: "boxes", floor: halfOfOne, Help: "switches bought, of which one may hold several small ones"},
	{Name: "links", floor: halfOfOne, Help: "cables between switches"},
	{Name: "failed_links", floor: halfOfOne, Help: "cables between switches that the faults section fails"},
	{Name: "racks", Help: "racks of endpoints and of switches"},
	{Name: "radix", Help: "the ports bought on each chip"},
	{Name: "network_ports", floor: halfOfOne, Help: "the most ports that a switch uses for other switches"},
	{Name: "diameter", floor: halfOfOne, Help: "the longest shortest path between endpoints, in links between switches"},
	{Name: "mean_distance", floor: 0.01, Help: "the mean length of the shortest paths between distinct endpoints"},
	{Name: "vcs_needed", Title: "VCs needed", Help: "the fewest virtual channels with which the routing cannot deadlock, for all classes"},
	{Name: "table_bytes", Title: "table size", Unit: "B", floor: halfOfOne, Help: "the memory for arbitration at each switch port"},
}

// declared returns the metric of a name. One that this version does not know has only its name.
func declared(name string) Metric {
	if i := slices.IndexFunc(metrics, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return metrics[i]
	}
	return Metric{Name: name}
}

var ownerWords = strings.NewReplacer("scenario.", "", "class.", "", "job.", "", ".", " ")

// Describe returns the declaration of the metric that a path such as "class.voice.latency_ns" ends in, under the path's
// name and with a title. One that this version does not know has only those.
func Describe(path string) Metric {
	dot := strings.LastIndex(path, ".")
	m := declared(path[dot+1:])
	owners := ownerWords.Replace(path[:dot+1])
	m.Name, m.Title = path, owners+cmp.Or(m.Title, strings.ReplaceAll(m.Name, "_", " "))
	return m
}

func metricNames() []string {
	names := make([]string, len(metrics))
	for i, m := range metrics {
		names[i] = m.Name
	}
	return names
}

// Minimised returns a value of the metric so that less is better.
func (m Metric) Minimised(value float64) float64 {
	if m.Maximise {
		return -value
	}
	return value
}
