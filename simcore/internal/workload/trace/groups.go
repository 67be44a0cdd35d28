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
	var values field
	for inputs, ok := n.inputs, true; ok && values.id != 1; {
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
	known := map[groupKey]int32{}
	for _, f := range files {
		resolved := slices.Repeat([]int32{none}, len(f.groupNames.list))
		for i := range f.Steps {
			step := &f.Steps[i]
			if step.Kind != program.Collective {
				continue
			}
			if resolved[step.Group] == none {
				var err error
				if resolved[step.Group], err = t.group(f.groupNames.list[step.Group], f.rank, known, given, f.defined, elsewhere); err != nil {
					return f.errorf(int32(i), "%w", err)
				}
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

// group returns the index of the group that a rank calls by a name.
func (t *Trace) group(name string, rank int32, known map[groupKey]int32, definitions ...groups) (int32, error) {
	i := slices.IndexFunc(definitions, func(g groups) bool {
		_, defines := g.members[name]
		return defines
	})
	switch {
	case name == "" || name == "0" && i < 0:
		return 0, nil
	case i < 0 && t.Replicated:
		notef(&t.Graph, "nothing lists the ranks of the trace's group %s, so it is taken to hold them all", input.Quote(name))
		return 0, nil
	case i < 0 && definitions[0].source != "":
		return 0, fmt.Errorf("its communicator group %s is not in %s", input.Quote(name), definitions[0].source)
	case i < 0:
		return 0, fmt.Errorf("it names the communicator group %s, but no file of groups is given "+
			"(groups in a study, --comm-group-configuration on import)", input.Quote(name))
	}
	members := definitions[i].members[name]
	source := definitions[i].source
	if t.Replicated {
		for _, other := range definitions[i].members {
			if len(members) > 0 && (len(other) == 0 || int(slices.Max(other)) >= len(members)) {
				return 0, fmt.Errorf("its group %s holds only some ranks, so the job is not purely data-parallel and one rank cannot stand for all", input.Quote(name))
			}
		}
		return 0, nil
	}
	if len(members) > 0 && !slices.Contains(members, rank) {
		return 0, fmt.Errorf("rank %d is no member of its group %s in %s", rank, input.Quote(name), source)
	}
	key := groupKey{name: name, size: int32(len(members))}
	if len(members) > 0 {
		key.first = members[0]
	}
	if index, met := known[key]; met {
		if listed := t.Graph.Groups[index].Members; listed != nil && !slices.Equal(listed, members) {
			return 0, fmt.Errorf("the ranks disagree on the members of the group %s", input.Quote(name))
		}
		return index, nil
	}
	members, err := checkMembers(members, len(t.Graph.Ranks))
	if err != nil {
		return 0, fmt.Errorf("its group %s in %s %w", input.Quote(name), source, err)
	}
	known[key] = int32(len(t.Graph.Groups))
	t.Graph.Groups = append(t.Graph.Groups, program.Group{Name: name, Members: members})
	return known[key], nil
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
