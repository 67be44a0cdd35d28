package booksim

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// defaults holds BookSim 2's own defaults for the settings that the importer reads.
var defaults = map[string]string{
	"topology": "torus", "k": "8", "n": "2", "c": "1", "x": "8", "y": "8", "xr": "1", "yr": "1",
	"use_noc_latency": "1", "routing_function": "none",

	"num_vcs": "16", "vc_buf_size": "8", "credit_delay": "0", "speculative": "0", "routing_delay": "1",
	"vc_alloc_delay": "1", "sw_alloc_delay": "1", "st_prepare_delay": "0", "st_final_delay": "1", "input_speedup": "1",
	"internal_speedup": "1", "hold_switch_for_packet": "0", "vc_allocator": "islip", "sw_allocator": "islip",

	"traffic": "uniform", "perm_seed": "0", "injection_rate": "0.1", "injection_rate_uses_flits": "0",
	"packet_size": "1", "packet_size_rate": "1",

	"sim_type": "latency", "sim_count": "1", "seed": "0",
	"warmup_periods": "3", "sample_period": "1000", "max_samples": "10", "stopping_thres": "0.05",
}

// assumption is a setting of which netdse has only one value.
type assumption struct{ key, value, instead string }

const (
	allocation = "a free output takes the packet that has waited longest; " +
		"in the flit model, allocators are separable and round-robin"
	channelChoice = "a packet takes a VC that has room for all of it; in the flit model, any that is free"
)

var assumptions = []assumption{
	{key: "router", value: "iq", instead: "switches are input-queued"},
	{key: "subnets", value: "1", instead: "there is one network, so the results will differ widely"},
	{key: "classes", value: "1", instead: "only the first class is imported, so the results will differ widely"},
	{key: "use_read_write", value: "0", instead: "no replies are sent, so the results will differ widely"},
	{key: "injection_process", value: "bernoulli", instead: "arrivals are Bernoulli trials; see workload.burst"},
	{key: "link_failures", value: "0", instead: "no link fails"},
	{key: "include_queuing", value: "1", instead: "latency includes the wait at the source"},
	{key: "vc_allocator", value: "separable_input_first", instead: allocation},
	{key: "sw_allocator", value: "separable_input_first", instead: allocation},
	{key: "arb_type", value: "round_robin", instead: allocation},
	{key: "alloc_iters", value: "1", instead: "allocation has one iteration"},
	{key: "priority", value: "none", instead: "packets have no priorities"},
	{key: "output_speedup", value: "1", instead: "an output takes one packet at a time"},
	{key: "output_delay", value: "0", instead: "outputs add no delay"},
	{key: "output_buffer_size", value: "-1", instead: "outputs have no buffers"},
	{key: "buffer_policy", value: "private", instead: "each VC has its own buffer of vc_buf_size"},
	{key: "buf_size", value: "-1", instead: "each VC has its own buffer of vc_buf_size"},
	{key: "wait_for_tail_credit", value: "0", instead: "a VC is free again once a packet's tail is sent"},
	{key: "vc_busy_when_full", value: "0", instead: channelChoice},
	{key: "vc_prioritize_empty", value: "0", instead: channelChoice},
	{key: "vc_priority_donation", value: "0", instead: "packets have no priorities"},
	{key: "vc_shuffle_requests", value: "0", instead: allocation},
	{key: "noq", value: "0", instead: "VCs are not assigned by the next output"},
	{key: "sim_power", value: "0", instead: "power comes from the parts catalogue"},
}

// otherKeys are BookSim's remaining settings. They control its output or its stopping, or serve a feature above.
const otherKeys = `channel_file network_file fail_seed in_ports out_ports vct reorder flit_timing split_packets
spec_check_elig spec_check_cred spec_mask_by_reqs spec_sw_allocator private_bufs private_buf_size private_buf_start_vc
private_buf_end_vc max_held_slots feedback_aging_scale feedback_offset class_priority burst_alpha burst_beta burst_r1
batch_size batch_count max_outstanding_requests write_fraction
read_request_begin_vc read_request_end_vc read_request_subnet read_request_size
read_reply_begin_vc read_reply_end_vc read_reply_subnet read_reply_size
write_request_begin_vc write_request_end_vc write_request_subnet write_request_size
write_reply_begin_vc write_reply_end_vc write_reply_subnet write_reply_size
measure_stats pair_stats latency_thres warmup_thres acc_warmup_thres acc_stopping_thres deadlock_warn_timeout
print_activity print_csv_results viewer_trace watch_file watch_flits watch_packets watch_transactions watch_out
stats_out
injected_flits_out received_flits_out stored_flits_out sent_flits_out outstanding_credits_out ejected_flits_out
active_packets_out used_credits_out free_credits_out max_credits_out sent_packets_out
power_output_file tech_file channel_width channel_sweep`

var knownKeys = sync.OnceValue(func() []string {
	keys := slices.AppendSeq(strings.Fields(otherKeys), maps.Keys(defaults))
	for _, a := range assumptions {
		keys = append(keys, a.key)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
})
