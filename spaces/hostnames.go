package spaces

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/input/hostlist"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// hostDirectory looks the host lists of placements up in the fabrics that a study reads from files. A list stands for
// the same endpoints in every design, so that all carry equal work.
type hostDirectory struct {
	study *Study
	// fabrics holds the endpoints of each host, for each file that has names.
	fabrics map[*topology.Names]map[string][]int
	// sharedNICs says that a rank's place may not be its endpoint.
	sharedNICs bool
}

// lookUpHosts replaces each host list, in the space and in the baseline that it returns, by the endpoints of those
// hosts if a file names them. The baseline may be nil.
func (s *Study) lookUpHosts(baseline *document.Node) (_ *document.Node, err error) {
	directory := hostDirectory{study: s, fabrics: map[*topology.Names]map[string][]int{}}
	directory.collect(s.root)
	if baseline != nil {
		directory.collect(baseline)
	}
	if len(directory.fabrics) == 0 {
		return baseline, nil
	}
	if s.root, err = directory.replace(s.root, false); err != nil || baseline == nil {
		return nil, err
	}
	return directory.replace(baseline, false)
}

// collect reads every fabric file that is named under a node.
func (h *hostDirectory) collect(n *document.Node) {
	if family, path := n.Get("family"), n.Get("path"); family != nil && path != nil {
		h.open(family.Text, path, n.Get("format"))
	}
	h.sharedNICs = h.sharedNICs || n.Get("nics") != nil
	for _, item := range n.Items {
		h.collect(item)
	}
	for _, e := range n.Entries {
		h.collect(e.Value)
	}
}

// open passes over any fault, which probing reports with its design.
func (h *hostDirectory) open(familyName string, path, format *document.Node) {
	for _, option := range path.Items {
		h.open(familyName, option, format)
	}
	family, familyErr := h.study.Registry.Family(familyName)
	value, pathErr := h.study.newDecoder(nil).path(path, "")
	if familyErr != nil || pathErr != nil || !slices.ContainsFunc(family.Params, isPath) {
		return
	}
	given := param.Values{"path": value}
	if format != nil {
		given["format"] = param.Text(format.Text)
	}
	shape, err := family.Fit(topology.Request{Params: param.WithDefaults(family.Params, given)})
	if err != nil || shape.Names == nil || h.fabrics[shape.Names] != nil {
		return
	}
	hosts := map[string][]int{}
	for endpoint, host := range shape.Names.Hosts {
		if host != "" {
			hosts[host] = append(hosts[host], endpoint)
		}
	}
	if len(hosts) > 0 {
		h.fabrics[shape.Names] = hosts
	}
}

// replace returns a node with endpoints in place of its host lists. Placement says that it is the value of that key.
func (h *hostDirectory) replace(n *document.Node, placement bool) (*document.Node, error) {
	switch {
	case n.Kind == document.Map:
		return n.EachEntry(func(e document.Entry) (*document.Node, error) {
			return h.replace(e.Value, schema.Same(e.Key, "placement"))
		})
	case n.Kind != document.Scalar:
		return n.EachItem(func(item *document.Node) (*document.Node, error) {
			return h.replace(item, placement && n.Kind == document.Choice)
		})
	}
	var rule traffic.Placement
	if !placement || rule.UnmarshalText([]byte(n.Text)) == nil && rule.Rule != "" {
		return n, nil
	}
	endpoints, err := h.endpoints(n.Text)
	if err != nil {
		return nil, n.Place.Errorf("placement: %w", err)
	}
	if endpoints == nil {
		return n, nil
	}
	list := &document.Node{Kind: document.List, Place: n.Place, Chosen: n.Chosen}
	for _, endpoint := range endpoints {
		item := &document.Node{Kind: document.Scalar, Place: n.Place, Text: strconv.Itoa(endpoint)}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

// endpoints returns nil for a list that gives endpoints by their numbers, as "node[0-3]" does where no host is named
// so.
func (h *hostDirectory) endpoints(list string) ([]int, error) {
	names, err := hostlist.Expand(list)
	if err != nil {
		return nil, err
	}
	var found []int
	for i, hosts := range slices.Collect(maps.Values(h.fabrics)) {
		endpoints, err := endpointsOf(names, hosts)
		if err != nil && len(h.fabrics) == 1 {
			return nil, err
		}
		if err != nil || i > 0 && !slices.Equal(endpoints, found) {
			return nil, errors.New("the hosts are not the same endpoints in all the study's files; " +
				"list the endpoints by number, as [0, 1, 2]")
		}
		found = endpoints
	}
	if found != nil && h.sharedNICs {
		return nil, errors.New("with host.nics the ranks' places are not the file's endpoints; " +
			"list the places by number, as [0, 1, 2]")
	}
	return found, nil
}

func endpointsOf(names []string, hosts map[string][]int) (endpoints []int, _ error) {
	numbered := func(name string) bool { return strings.HasPrefix(name, "node") }
	known := slices.Sorted(maps.Keys(hosts))
	if numbered(names[0]) && !slices.ContainsFunc(known, numbered) {
		return nil, nil
	}
	taken := map[string]bool{}
	for _, name := range names {
		if hosts[name] == nil {
			return nil, input.Unknown("host", name, known)
		}
		if taken[name] {
			return nil, fmt.Errorf("the host %s is listed twice", input.Quote(name))
		}
		taken[name] = true
		endpoints = append(endpoints, hosts[name]...)
	}
	return endpoints, nil
}
