package traffic

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// hosts matches the first item of a host list: a name, and then a number or ranges in brackets.
var hosts = input.Pattern(`^\s*([A-Za-z][\w.-]*?)(?:(\d+)|\[([^\[\]]*)\])\s*(,|$)`)

// hostList returns the numbers of the hosts in a Slurm host list, in the order written.
func hostList(text string) (endpoints []int, err error) {
	var name string
	for more := true; more; {
		item := hosts().FindStringSubmatch(text)
		if item == nil {
			return nil, fmt.Errorf("%s is not a host such as node20, or hosts such as node[0-3,12]",
				input.Quote(text))
		}
		own := item[1]
		numbers := item[2] + item[3] // only one of the two has matched
		name = cmp.Or(name, own)
		if own != name {
			return nil, fmt.Errorf("its hosts are named both %s and %s, but only their numbers tell endpoints apart",
				input.Quote(name), input.Quote(own))
		}
		for span := range strings.SplitSeq(numbers, ",") {
			if endpoints, err = appendSpan(endpoints, strings.TrimSpace(span)); err != nil {
				return nil, err
			}
		}
		text = text[len(item[0]):]
		more = item[4] == ","
	}
	sorted := slices.Sorted(slices.Values(endpoints))
	for i, endpoint := range sorted[1:] {
		if endpoint == sorted[i] {
			return nil, fmt.Errorf("it names endpoint %d twice", endpoint)
		}
	}
	return endpoints, nil
}

// appendSpan appends a number, or a range such as 0-3.
func appendSpan(endpoints []int, span string) ([]int, error) {
	// A design is stored with its endpoints listed, and that many still fit in a study file.
	const endpointBits, mostHosts = 24, 1 << 18
	from, to, isRange := strings.Cut(span, "-")
	if !isRange {
		to = from
	}
	first, err := strconv.ParseUint(from, 10, endpointBits)
	last, lastErr := strconv.ParseUint(to, 10, endpointBits)
	switch {
	case err != nil || lastErr != nil:
		return nil, fmt.Errorf("%s is not an endpoint from 0 to %d, or a range of them",
			input.Quote(span), 1<<endpointBits-1)
	case last < first:
		return nil, fmt.Errorf("the range %s runs backwards", input.Quote(span))
	case len(endpoints)+int(last-first) >= mostHosts:
		return nil, fmt.Errorf("it names more than %d hosts", mostHosts)
	}
	for endpoint := first; endpoint <= last; endpoint++ {
		endpoints = append(endpoints, int(endpoint))
	}
	return endpoints, nil
}
