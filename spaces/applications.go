package spaces

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

func keysOf[Section any]() []string { return names(schema.Fields(reflect.TypeFor[Section]())) }

// refuseKeys returns an error for the first of the keys that a job gives. The owner says whose they are.
func refuseKeys(n *document.Node, keys []string, owner string) error {
	for _, key := range keys {
		if value := n.Get(key); value != nil && value.Kind != document.Null {
			return value.Place.Errorf("%s is a key of %s", key, owner)
		}
	}
	return nil
}

func gives(n *document.Node, key string) bool {
	value := n.Get(key)
	return value != nil && value.Kind != document.Null
}

// finishApplication checks a job that ends, and clears the values that it does not use, which are no part of its id.
func finishApplication(n *document.Node, job *traffic.Job) error {
	if err := refuseForeignKeys(n, job); err != nil {
		return err
	}
	if len(job.Packet.Sizes) != 1 {
		return n.Get("packet").Place.Errorf("an application's packet is one size, to which its messages are cut")
	}
	job.Load = traffic.Load{}
	job.Arrivals = ""
	job.Slot = 0
	if job.Application != "oldi" {
		job.Fanout = 0
		job.Request = 0
		job.Think = nil
	}
	if job.Application != "transformer" {
		job.Transformer, job.Parallelism = traffic.Transformer{}, traffic.Parallelism{}
	}
	if !hasOwnCollectives(job) {
		if !gives(n, "repeat") {
			job.Repeat = 1
		}
		if !gives(n, "compute") || *job.Compute == 0 {
			job.Compute = nil
		}
		if job.Collective == "" || job.Collective == "barrier" {
			job.Size = 0
		}
	}
	if !slices.Contains([]string{"broadcast", "reduce", "gather", "scatter"}, job.Collective) {
		job.Root = 0
	}
	const longest = 10_000 * unit.Second
	if round := job.ComputeTime() + *cmp.Or(job.Think, new(unit.Time)); round > longest/unit.Time(job.Repeat) {
		return combination{n.Place.Errorf("%d rounds of this application last longer than the limit of %s", job.Repeat, longest)}
	}
	return finishCollectives(n, job)
}

// hasOwnCollectives reports whether the job is an application whose messages are fixed.
func hasOwnCollectives(job *traffic.Job) bool {
	return job.Application != "" && job.Application != "transformer"
}

func refuseForeignKeys(n *document.Node, job *traffic.Job) error {
	if job.Application != "" && job.Collective != "" {
		return n.Get("collective").Place.Errorf("give either an application or a collective")
	}
	for _, foreign := range []struct {
		applies bool
		keys    []string
		owner   string
	}{
		{true, []string{"pattern", "matrix", "load", "arrivals", "slot", "burst", "self"}, "steady traffic, and this job is an application"},
		{job.Application != "transformer", append(keysOf[traffic.Transformer](), keysOf[traffic.Parallelism]()...), "application: transformer"},
		{job.Collective == "", []string{"root"}, "a collective, and this job names none"},
		{hasOwnCollectives(job), keysOf[traffic.Collectives](), "a collective, a transformer or a trace; write, for example, collective: all-reduce"},
		{job.Collective == "" && !hasOwnCollectives(job), []string{"size", "compute"}, "other jobs: a transformer or a trace has its own sizes and times"},
	} {
		if err := refuseKeys(n, foreign.keys, foreign.owner); err != nil && foreign.applies {
			return err
		}
	}
	return nil
}

func finishCollectives(n *document.Node, job *traffic.Job) error {
	const mostDimensions = 16
	c := &job.Collectives
	switch {
	case hasOwnCollectives(job):
		*c = traffic.Collectives{}
		return nil
	case len(c.Algorithm) == 0:
		return n.Get("algorithm").Place.Errorf("algorithm needs at least one value")
	case len(c.Dimensions) > mostDimensions:
		return n.Get("dimensions").Place.Errorf("there are %d dimensions, and the limit is %d", len(c.Dimensions), mostDimensions)
	}
	if gives(n, "rings") && !gives(n, "algorithm") {
		c.Algorithm = []traffic.Algorithm{traffic.Ring}
	}
	collectives := schema.Child(reflect.TypeFor[traffic.Program](), "collective").Options
	if job.Collective != "" {
		collectives = []string{job.Collective}
		c.Algorithm = c.AlgorithmOf(job.Collective)
		c.Algorithms = nil
		c.Scheduling = ""
	}
	uses := func(algorithm traffic.Algorithm) bool {
		return slices.ContainsFunc(collectives, func(name string) bool { return slices.Contains(c.AlgorithmOf(name), algorithm) })
	}
	picks := uses(traffic.Auto)
	for key, value := range map[string]*int{"rings": &c.Rings, "splits": &c.Splits, "active_chunks": &c.ActiveChunks} {
		if picks && !gives(n, key) {
			*value = 0
		}
	}
	if job.Collective != "" && c.Splits > 0 {
		c.ActiveChunks = min(c.ActiveChunks, c.Splits)
	}
	if !picks && !uses(traffic.Direct) {
		c.Window = 0
	}
	if !picks && !uses(traffic.Ring) {
		c.Rings = 0
	}
	if !slices.Contains(collectives, "all-reduce") {
		c.Optimization = ""
	}
	return nil
}
