package traffic

// Replay makes a job the replay of a trace.
type Replay struct{}
