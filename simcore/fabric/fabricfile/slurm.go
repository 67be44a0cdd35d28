package fabricfile

import (
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/input/hostlist"
)

var (
	slurmRecord  = input.Pattern(`^(?i:SwitchName|BlockName|RingName)\s*=`)
	slurmSetting = input.Pattern(`^\s*(\w+)\s*=\s*(?:"([^"]*)"|(\S*))`)
)

func isSlurm(text string) bool {
	const titleLines = 5
	return slices.ContainsFunc(firstLines(text, titleLines), slurmRecord().MatchString)
}

// slurmReader reads the topology.conf of Slurm's tree plugin, or what "scontrol show topology" prints of it.
type slurmReader struct {
	*draft
	defined map[int32]bool // the switches that have a line
	// listed counts the names in all lists, which bounds the work.
	listed int
	speeds tally
}

// hostMark keeps the names of hosts apart from those of switches, as Slurm does. No name has a space.
const hostMark = "host "

func readSlurm(d *draft, text string) error {
	r := slurmReader{draft: d, defined: map[int32]bool{}}
	var record strings.Builder
	start := 0
	for number, line := range lines(text) {
		if record.Len() == 0 {
			start = number
		}
		line, _, _ = strings.Cut(line, "#")
		line, continues := strings.CutSuffix(strings.TrimSpace(line), `\`)
		record.WriteString(line)
		if continues {
			continue
		}
		if err := r.record(record.String(), start); err != nil {
			return err
		}
		record.Reset()
	}
	if record.Len() > 0 {
		return d.errorf(start, "the line ends with a backslash, and no other follows")
	}
	for i := range d.nodes {
		n := &d.nodes[i]
		if name, isHost := strings.CutPrefix(n.Name, hostMark); isHost {
			n.Name = name
			n.makeEndpoint()
		} else if !r.defined[int32(i)] {
			return d.errorf(n.line, "the switch %s has no line of its own", input.Quote(n.Name))
		}
	}
	d.compare = d.byName
	if slices.ContainsFunc(d.links, func(l Link) bool { return !d.nodes[l.A].endpoint }) {
		d.notef("topology.conf names no cables, so each switch has one to each host and switch below it; " +
			"if there are more between the switches, set link.tiers.fabric.parallel")
	} else if len(r.defined) > 1 {
		d.guessf("no line has Switches, so nothing joins the switches")
	}
	d.noteTally(r.speeds, "LinkSpeed has no unit and is left out, as in Slurm; switches that have one")
	return nil
}

// settings returns the values of a line by their keys, in lower case.
func (r *slurmReader) settings(text string, line int) (map[string]string, error) {
	values := map[string]string{}
	for strings.TrimSpace(text) != "" {
		match := slurmSetting().FindStringSubmatch(text)
		if match == nil {
			return nil, r.errorf(line, `%s is not a setting of topology.conf, as in "SwitchName=s0 Nodes=n[01-16]"`,
				input.Quote(strings.TrimSpace(text)))
		}
		key := strings.ToLower(match[1])
		if strings.HasPrefix(key, "block") || key == "ringname" {
			return nil, r.errorf(line, "this is a topology.conf of blocks or rings, which says nothing of switches; "+
				"only that of the tree plugin, with SwitchName, is read")
		}
		keys := []string{"SwitchName", "Nodes", "Switches", "LinkSpeed", "Level"}
		if _, err := input.Match("key", key, keys); err != nil {
			return nil, r.errorf(line, "%w", err)
		}
		if _, twice := values[key]; twice {
			return nil, r.errorf(line, "the line sets %s twice", match[1])
		}
		values[key] = match[2] + match[3]
		text = text[len(match[0]):]
	}
	return values, nil
}

func (r *slurmReader) record(text string, line int) error {
	values, err := r.settings(text, line)
	if err != nil {
		return err
	}
	name := values["switchname"]
	if name == "" || strings.ContainsAny(name, "[, ") {
		return r.errorf(line, "the line needs SwitchName, with the name of one switch")
	}
	parent, err := r.named(name, line)
	if err != nil {
		return err
	}
	if r.defined[parent] {
		return r.errorf(line, "the switch %s is on line %d already", input.Quote(name), r.nodes[parent].line)
	}
	r.defined[parent] = true
	r.nodes[parent].line = line
	if _, has := values["linkspeed"]; has && values["level"] == "" {
		r.speeds.add(line)
	}
	// scontrol gives a level, and lists under an upper switch all the hosts that are anywhere below it.
	if values["switches"] != "" && values["nodes"] != "" && values["level"] == "" {
		return r.errorf(line, "a switch has Nodes or Switches, and Slurm refuses both")
	}
	if values["switches"] != "" {
		return r.attach(parent, "", values["switches"], line)
	}
	return r.attach(parent, hostMark, values["nodes"], line)
}

// attach cables a switch to each name of a list, once.
func (r *slurmReader) attach(parent int32, mark, list string, line int) error {
	if list == "" {
		return nil
	}
	names, err := hostlist.Expand(strings.TrimSuffix(list, ","))
	if err != nil {
		return r.errorf(line, "%w", err)
	}
	r.listed += len(names)
	if r.listed > MaxLinks {
		return r.tooManyLinks(line)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		child, err := r.named(mark+name, line)
		if err != nil {
			return err
		}
		if err := r.connect(Link{A: child, B: parent, Latency: Unstated}, line); err != nil {
			return err
		}
	}
	return nil
}
