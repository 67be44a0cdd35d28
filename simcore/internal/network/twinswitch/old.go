package twinswitch

type Plan = Partition

var NewPlan = ParsePartition
