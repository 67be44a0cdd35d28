package spaces_test

func init() {
	claims["collectives"] = below(
		claim{"runtime_ns", "4x4x4 algorithm=ring dimensions=4x4x4 splits=4", "4x4x4 algorithm=halving-doubling dimensions=4x4x4 splits=4"},
		claim{"runtime_ns", "=16 algorithm=halving-doubling dimensions=64 splits=1", "=16 algorithm=ring dimensions=64 splits=1"},
		claim{"runtime_ns", "=16 algorithm=double-binary-tree dimensions=64 splits=4", "=16 algorithm=double-binary-tree dimensions=64 splits=1"},
	)
	claims["llm-training"] = below(
		claim{"runtime_ns", "400Gbps tensor_parallel=8 pipeline_parallel=1", "400Gbps tensor_parallel=16 pipeline_parallel=1"},
		claim{"exposed_communication_ns", "400Gbps tensor_parallel=1 pipeline_parallel=1", "100Gbps tensor_parallel=1 pipeline_parallel=1"},
	)
}
