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
	"use_noc_latency": "1", "routing_function": "none", "network_file": "",

	"num_vcs": "16", "vc_buf_size": "8", "buf_size": "-1", "credit_delay": "0", "wait_for_tail_credit": "0",
	"speculative": "0", "routing_delay": "1", "st_prepare_delay": "0", "st_final_delay": "1",
	"input_speedup": "1", "output_speedup": "1", "internal_speedup": "1", "hold_switch_for_packet": "0",
	"vc_allocator": "islip", "sw_allocator": "islip", "vc_shuffle_requests": "0",

	"traffic": "uniform", "perm_seed": "0", "injection_rate": "0.1", "injection_rate_uses_flits": "0",
	"packet_size": "1", "packet_size_rate": "1",

	"use_read_write": "0", "write_fraction": "0.5",
	"read_request_size": "1", "read_request_begin_vc": "0", "read_request_end_vc": "5",
	"write_request_size": "1", "write_request_begin_vc": "2", "write_request_end_vc": "7",
	"read_reply_size": "1", "read_reply_begin_vc": "8", "read_reply_end_vc": "13",
	"write_reply_size": "1", "write_reply_begin_vc": "10", "write_reply_end_vc": "15",

	"sim_type": "latency", "sim_count": "1", "seed": "0",
	"warmup_periods": "3", "sample_period": "1000", "max_samples": "10", "stopping_thres": "0.05",
}

// fixedSetting is one that changes BookSim's results, and of which netdse has only the default. Any other value is
// refused.
type fixedSetting struct {
	key, value string
	// instead says what netdse has.
	instead string
	// harmless, if set, reports whether the value has no effect in this configuration.
	harmless func(*config) bool
}

const anyFreeVC = "a head takes any VC that is free, however full its buffer is"

var fixedSettings = []fixedSetting{
	{key: "router", value: "iq", instead: "its switches are input-queued"},
	{key: "subnets", value: "1", instead: "an imported study has one network"},
	{key: "physical_subnetworks", value: "1", instead: "an imported study has one network"}, // the older name
	{key: "classes", value: "1", instead: "an imported study has one class of traffic"},
	{key: "link_failures", value: "0", instead: "it draws its own failures; see the study's faults section"},
	{key: "include_queuing", value: "1", instead: "its latency includes the wait at the source"},
	{key: "buffer_policy", value: "private", instead: "each VC has a buffer of its own"},
	{key: "noq", value: "0", instead: "VCs are not assigned by the next output"},
	{key: "vc_alloc_delay", value: "1", instead: "its allocators decide in one cycle"},
	{key: "sw_alloc_delay", value: "1", instead: "its allocators decide in one cycle"},
	{key: "vc_busy_when_full", value: "0", instead: anyFreeVC, harmless: (*config).hasNoChoiceOfFullVCs},
	{key: "vc_prioritize_empty", value: "0", instead: anyFreeVC, harmless: (*config).hasNoChoiceOfFullVCs},
	{
		key: "injection_process", value: "bernoulli",
		instead: "its bursts have fixed lengths, not random ones; see the study's workload.burst",
	},
	{
		key: "priority", value: "none", instead: "its arbiters take turns, whatever a packet's age",
		harmless: func(c *config) bool { return c.text("priority") == "class" }, // there is one class
	},
	{
		key: "output_buffer_size", value: "-1", instead: "only credits limit an output's queue",
		harmless: (*config).neverFillsOutputs,
	},
}

// hasNoChoiceOfFullVCs reports whether every free VC is empty, or there is no other to take.
func (c *config) hasNoChoiceOfFullVCs() bool {
	return c.isSet("wait_for_tail_credit") || c.whole("num_vcs", 1, mostVCs) == 1
}

// neverFillsOutputs reports whether outputs have room for a flit, and get flits no faster than they send them.
func (c *config) neverFillsOutputs() bool {
	hasRoom := c.whole("output_buffer_size", -1, 1<<30) > 0
	return hasRoom && c.number("internal_speedup", 1, mostSpeedup) == 1 && c.whole("output_speedup", 1, mostSpeedup) == 1
}

// otherKeys are BookSim's remaining settings, none of which changes the latency of what can be imported. They control
// its output or its stopping, serve a feature that is refused, or are read by no part of its input-queued router, as
// alloc_iters, arb_type and output_delay are. Only older versions have limit, which some of its run files still set.
const otherKeys = `channel_file fail_seed in_ports out_ports vct reorder flit_timing split_packets limit
alloc_iters arb_type output_delay vc_priority_donation
spec_check_elig spec_check_cred spec_mask_by_reqs spec_sw_allocator private_bufs private_buf_size private_buf_start_vc
private_buf_end_vc max_held_slots feedback_aging_scale feedback_offset class_priority burst_alpha burst_beta burst_r1
batch_size batch_count max_outstanding_requests
read_request_subnet read_reply_subnet write_request_subnet write_reply_subnet
measure_stats pair_stats latency_thres warmup_thres acc_warmup_thres acc_stopping_thres deadlock_warn_timeout
print_activity print_csv_results viewer_trace watch_file watch_flits watch_packets watch_transactions watch_out
stats_out
injected_flits_out received_flits_out stored_flits_out sent_flits_out outstanding_credits_out ejected_flits_out
active_packets_out used_credits_out free_credits_out max_credits_out sent_packets_out
sim_power power_output_file tech_file channel_width channel_sweep`

var knownKeys = sync.OnceValue(func() []string {
	keys := slices.AppendSeq(strings.Fields(otherKeys), maps.Keys(defaults))
	for _, fixed := range fixedSettings {
		keys = append(keys, fixed.key)
	}
	slices.Sort(keys)
	return keys
})
