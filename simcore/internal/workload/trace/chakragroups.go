package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/program"
)

// groups gives the members of each communicator by its name. No members means all ranks.
type groups struct {
	source  string
	members map[string]rankList
}

// rankList reads a list of ranks, also from a string that holds one, as some versions of PyTorch write it.
type rankList []int32

func (l *rankList) UnmarshalJSON(data []byte) error {
	var ranks []float64
	isNoRank := func(x float64) bool { return x != float64(int32(x)) }
	err := json.Unmarshal(bytes.ReplaceAll(data, []byte(`"`), nil), &ranks)
	if err != nil || bytes.Contains(data, []byte("null")) || slices.ContainsFunc(ranks, isNoRank) {
		return fmt.Errorf("%s is not a list of ranks", input.Quote(strings.Join(strings.Fields(string(data)), " ")))
	}
	for _, rank := range ranks {
		*l = append(*l, int32(rank))
	}
	return nil
}

func readGroups(path string) (groups, error) {
	text, err := input.ReadFile(path, maxRecord)
	if err != nil {
		return groups{}, err
	}
	g := groups{source: path}
	err = input.JSON(text, path, &g.members)
	return g, err
}

// defineGroups reads the process groups that PyTorch describes in a METADATA node.
func (f *chakraFile) defineGroups(n *node) error {
	const valuesField = 1 // of an IOInfo
	var values field
	inputs := n.inputs
	for ok := true; ok && values.id != valuesField; {
		inputs, ok = values.take(inputs)
	}
	// The JSON stands inside a Python list of one string.
	from := bytes.IndexByte(values.bytes, '{')
	to := bytes.LastIndexByte(values.bytes, '}')
	if from < 0 || to < from || !bytes.Contains(values.bytes, []byte("pg_name")) {
		return nil
	}
	var described []struct {
		Name  json.RawMessage `json:"pg_name"`
		Ranks rankList        `json:"ranks"`
	}
	list := "[" + strings.ReplaceAll(string(values.bytes[from:to+1]), `\"`, `"`) + "]"
	if err := json.Unmarshal([]byte(list), &described); err != nil {
		return fmt.Errorf("its process groups cannot be read: %w", err)
	}
	if f.defined.members == nil {
		f.defined = groups{source: f.source, members: map[string]rankList{}}
	}
	for _, group := range described {
		f.defined.members[strings.Trim(string(group.Name), `"`)] = group.Ranks
	}
	return nil
}

// resolveGroups turns the Group of each collective from a file's own number into the graph's. The file
// of groups counts before what the rank's trace says, and that before what other ranks' traces say.
func (t *Trace) resolveGroups(files []*chakraFile, given groups) error {
	elsewhere := groups{source: files[0].source, members: map[string]rankList{}}
	for _, f := range slices.Backward(files) {
		maps.Copy(elsewhere.members, f.defined.members)
	}
	r := groupResolver{trace: t, known: map[groupKey]int32{}}
	for _, f := range files {
		resolved := slices.Repeat([]int32{none}, len(f.groupNames.list))
		for i := range f.builder.Steps {
			step := &f.builder.Steps[i]
			if step.Kind != program.Collective {
				continue
			}
			if resolved[step.Group] == none {
				index, err := r.resolve(f.groupNames.list[step.Group], f.rank, given, f.defined, elsewhere)
				if err != nil {
					return f.errorf(int32(i), "%w", err)
				}
				resolved[step.Group] = index
			}
			step.Group = resolved[step.Group]
		}
	}
	return nil
}

// groupKey tells apart the groups to which different ranks give one name.
type groupKey struct {
	name        string
	first, size int32
}

// allRanks is the index of the group of all ranks.
const allRanks = 0

// groupResolver adds the groups that a trace's ranks name to its graph, each once.
type groupResolver struct {
	trace *Trace
	known map[groupKey]int32
}

// resolve returns the index of the group that a rank calls by a name. The first of the definitions that has the name
// counts, and the first of all is the file of groups.
func (r groupResolver) resolve(name string, rank int32, definitions ...groups) (int32, error) {
	i := slices.IndexFunc(definitions, func(g groups) bool {
		_, defines := g.members[name]
		return defines
	})
	switch {
	case name == "" || name == "0" && i < 0:
		return allRanks, nil
	case i >= 0 && r.trace.Replicated:
		return allRanks, definitions[i].checkReplicable(name)
	case i >= 0:
		return r.add(name, rank, definitions[i])
	case r.trace.Replicated:
		notef(&r.trace.Graph, "nothing lists the ranks of the trace's group %s, so it is taken to hold them all",
			input.Quote(name))
		return allRanks, nil
	case definitions[0].source != "":
		return 0, fmt.Errorf("its communicator group %s is not in %s", input.Quote(name), definitions[0].source)
	}
	return 0, fmt.Errorf("it names the communicator group %s, but no file of groups is given "+
		"(groups in a study, --comm-group-configuration on import)", input.Quote(name))
}

// checkReplicable returns an error if another group shows that the named one lacks some ranks.
func (g groups) checkReplicable(name string) error {
	size := len(g.members[name])
	for _, other := range g.members {
		if size > 0 && (len(other) == 0 || int(slices.Max(other)) >= size) {
			return fmt.Errorf("its group %s holds only some ranks, "+
				"so the job is not purely data-parallel and one rank cannot stand for all", input.Quote(name))
		}
	}
	return nil
}

// add returns the index of a defined group, which it adds to the graph unless another rank has named it.
func (r groupResolver) add(name string, rank int32, definition groups) (int32, error) {
	graph := &r.trace.Graph
	members := definition.members[name]
	key := groupKey{name: name, size: int32(len(members))}
	if len(members) > 0 {
		if !slices.Contains(members, rank) {
			return 0, fmt.Errorf("rank %d is no member of its group %s in %s", rank, input.Quote(name), definition.source)
		}
		key.first = members[0]
	}
	if index, met := r.known[key]; met {
		if listed := graph.Groups[index].Members; listed != nil && !slices.Equal(listed, members) {
			return 0, fmt.Errorf("the ranks disagree on the members of the group %s", input.Quote(name))
		}
		return index, nil
	}
	members, err := checkMembers(members, len(graph.Ranks))
	if err != nil {
		return 0, fmt.Errorf("its group %s in %s %w", input.Quote(name), definition.source, err)
	}
	r.known[key] = int32(len(graph.Groups))
	graph.Groups = append(graph.Groups, program.Group{Name: name, Members: members})
	return r.known[key], nil
}

// checkMembers returns a group's ranks, or nil if they are all ranks in their order.
func checkMembers(members []int32, ranks int) ([]int32, error) {
	sorted := slices.Sorted(slices.Values(members))
	for i, rank := range sorted {
		switch {
		case rank < 0 || int(rank) >= ranks:
			return nil, fmt.Errorf("lists rank %d, but the trace has ranks 0 to %d", rank, ranks-1)
		case i > 0 && rank == sorted[i-1]:
			return nil, fmt.Errorf("lists rank %d twice", rank)
		}
	}
	if len(members) == 0 || len(members) == ranks && slices.IsSorted(members) {
		return nil, nil
	}
	return members, nil
}
