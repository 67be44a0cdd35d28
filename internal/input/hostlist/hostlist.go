// Package hostlist expands Slurm's lists of hosts into their names.
package hostlist

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

const mostHosts = 1 << 18

var errTooMany = fmt.Errorf("the list names more than %d hosts", mostHosts)

// item matches the first name of a list, with its ranges.
var item = input.Pattern(`^\s*((?:[^\[\],\s]|\[[^\[\]]*\])+)\s*(,|$)`)

// Expand returns the names of a list such as "rack[1-2]-n[01-03,12],login", in the order written. There is at least
// one.
func Expand(list string) (names []string, _ error) {
	const longestName = 255
	for more := true; more; {
		match := item().FindStringSubmatch(list)
		if match == nil || len(ranges().ReplaceAllString(match[1], "0")) > longestName {
			return nil, fmt.Errorf("%s is not a host such as n20, or hosts such as n[01-03,12]", input.Quote(list))
		}
		expanded, err := expand(match[1])
		if err != nil {
			return nil, err
		}
		names = append(names, expanded...)
		if len(names) > mostHosts {
			return nil, errTooMany
		}
		list = list[len(match[0]):]
		more = match[2] == ","
	}
	return names, nil
}

var ranges = input.Pattern(`\[[^\[\]]*\]`)

func expand(pattern string) ([]string, error) {
	prefix, rest, ranged := strings.Cut(pattern, "[")
	if !ranged {
		return []string{pattern}, nil
	}
	spans, rest, _ := strings.Cut(rest, "]")
	suffixes, err := expand(rest)
	if err != nil {
		return nil, err
	}
	var names []string
	for span := range strings.SplitSeq(spans, ",") {
		from, to, isRange := strings.Cut(strings.TrimSpace(span), "-")
		if !isRange {
			to = from
		}
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(to, 10, 32)
		if firstErr != nil || lastErr != nil || last < first || len(from) > 20 {
			return nil, fmt.Errorf("%s is not a number, or a rising range of them", input.Quote(span))
		}
		if len(names)+int(last-first+1)*len(suffixes) > mostHosts {
			return nil, errTooMany
		}
		for number := first; number <= last; number++ {
			for _, suffix := range suffixes {
				names = append(names, fmt.Sprintf("%s%0*d%s", prefix, len(from), number, suffix))
			}
		}
	}
	return names, nil
}
