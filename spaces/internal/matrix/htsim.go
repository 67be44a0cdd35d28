package matrix

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
)

var connectionsLine = input.Pattern(`(?im)^[ \t]*connections[ \t]+\d+[ \t]*$`)

func isConnectionMatrix(text string) bool {
	const headerBytes = 1 << 12
	return connectionsLine().MatchString(text[:min(len(text), headerBytes)])
}

// readConnections reads a connection matrix of htsim: its counts, and then flows such as "0->2 start 0 size 50000".
// Only the sizes count, and not when the flows start.
func readConnections(text, source string) (entries []traffic.Entry, _ error) {
	counts := map[string]int{}
	place := input.Place{Source: source}
	for line := range strings.Lines(strings.ToLower(text)) {
		place.Line++
		line, _, _ = strings.Cut(line, "#")
		words := strings.Fields(line)
		var err error
		switch {
		case len(words) == 0, words[0] == "trigger":
		case len(words) == 2 && slices.Contains([]string{"nodes", "connections", "triggers", "failures"}, words[0]):
			counts[words[0]], err = unit.ParseInt(words[1])
		case words[0] == "failure":
			err = errors.New("a matrix holds no failures; remove the line, and describe them in the study's faults")
		default:
			var e traffic.Entry
			e, err = parseFlow(words, counts["nodes"])
			entries = append(entries, e)
		}
		if err != nil {
			return nil, place.Errorf("%w", err)
		}
	}
	if announced := counts["connections"]; announced != len(entries) {
		return nil, input.Place{Source: source}.Errorf("the file announces %d connections, and has %d",
			announced, len(entries))
	}
	return entries, nil
}

// parseFlow reads the words of a flow among so many nodes, or among any if that is 0.
func parseFlow(words []string, nodes int) (e traffic.Entry, _ error) {
	from, to, _ := strings.Cut(words[0], "->")
	src, srcErr := strconv.ParseUint(from, 10, 24)
	dst, dstErr := strconv.ParseUint(to, 10, 24)
	size := slices.Index(words, "size") + 1
	if srcErr != nil || dstErr != nil || size == 0 || size == len(words) {
		return e, fmt.Errorf(`%s is not a flow of htsim with its size, such as "0->2 start 0 size 50000"`,
			input.Quote(strings.Join(words, " ")))
	}
	if nodes > 0 && int(max(src, dst)) >= nodes {
		return e, fmt.Errorf("there is no node %d among the %d that the file announces", max(src, dst), nodes)
	}
	bytes, err := unit.ParseInt(words[size])
	if err == nil && bytes <= 0 {
		err = errors.New("the flow needs a size above 0, by which it is weighed against the others")
	}
	return traffic.Entry{Src: int32(src), Dst: int32(dst), Bytes: float64(bytes)}, err
}
