package fabricfile

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

var (
	infoHeading = input.Pattern(`^(?i:(Switch|CA|Router)):? +(?:(0x[0-9a-fA-F]+):? *)?(.*?):?$`)
	// infoLine matches a port: the near end, the state of the link, and the rest, which infoPeer reads.
	infoLine = input.Pattern(`^(?:(0x\w+)\s+)?(?:"(.*)"\s+)?(\d+)\s+(\d+)\[[ \d]*\]\s*==\((.*)\)==>\s*(.*)$`)
	infoPeer = input.Pattern(`^(?:(0x\w+)\s+)?(\d+)\s+(\d+)\[[ \d]*\]\s*(?:"(.*)")?`)
	infoMode = input.Pattern(`^\s*(\d+)[xX]\s+([\d.]+) Gbps( \(FDR10\))?`)
)

// infoEnd is one end of a cable, as iblinkinfo writes it. Without --line, a far end has no GUID.
type infoEnd struct{ guid, description, lid, port string }

// hasLID reports whether a subnet manager has given the port an address.
func (e infoEnd) hasLID() bool { return e.lid != "0" && e.lid != "65535" }

// infoPort is a line of iblinkinfo. Its far end has no port if the link is down.
type infoPort struct {
	near, far infoEnd
	// kind is that of its heading, as in deviceKinds; the output of --line has none. record numbers the headings.
	kind   string
	record int
	rate   unit.Rate
	line   int
}

func isLinkInfo(text string) bool {
	const afterErrors = 1000
	return slices.ContainsFunc(firstLines(text, afterErrors), func(line string) bool {
		return strings.Contains(line, ")==>") && infoLine().MatchString(line)
	})
}

func readLinkInfo(d *draft, text string) error {
	s := &subnet{draft: d}
	ports, err := s.infoPorts(text)
	if err != nil {
		return err
	}
	if len(ports) == 0 {
		return d.errorf(0, "the file has no line of iblinkinfo, such as: "+
			`2 1[  ] ==( 4X 25.78125 Gbps Active/  LinkUp)==> 5 1[  ] "n1 HCA-1" ( )`)
	}
	if err := s.findPeers(ports); err != nil {
		return err
	}
	if err := s.plugAll(ports); err != nil {
		return err
	}
	return s.assemble()
}

func (s *subnet) infoPorts(text string) (ports []infoPort, _ error) {
	var heading infoPort
	for number, line := range lines(text) {
		match := infoLine().FindStringSubmatch(line)
		if match == nil {
			if h := infoHeading().FindStringSubmatch(line); h != nil {
				kind := map[string]string{"switch": "SW", "ca": "CA", "router": "RT"}[strings.ToLower(h[1])]
				heading = infoPort{near: infoEnd{guid: h[2], description: h[3]}, kind: kind, record: number}
			} else if strings.Contains(line, "==(") {
				return nil, s.errorf(number, "%s is not a whole line of iblinkinfo", input.Quote(line))
			} else {
				s.skipped.add(number)
			}
			continue
		}
		p := heading
		p.line = number
		p.near.guid = cmp.Or(match[1], heading.near.guid)
		p.near.description = cmp.Or(strings.TrimSpace(match[2]), heading.near.description)
		p.near.lid = match[3]
		p.near.port = match[4]
		if p.near.guid == "" {
			return nil, s.errorf(number, "the port stands under no Switch or CA line")
		}
		if peer := infoPeer().FindStringSubmatch(match[6]); peer != nil && !strings.Contains(match[5], "Down/") {
			p.far = infoEnd{guid: peer[1], lid: peer[2], port: peer[3], description: strings.TrimSpace(peer[4])}
			p.rate = infoRate(match[5])
		} else if !strings.Contains(match[5], "Down/") {
			s.skipped.add(number) // the link is up, and its far end did not answer
		}
		if len(ports) == 2*MaxLinks {
			return nil, s.tooManyLinks(number)
		}
		ports = append(ports, p)
	}
	return ports, nil
}

// infoRate returns the data rate of a link such as "4X 25.78125 Gbps", which gives the signalling rate of one lane. It
// is 0 if that is of no known speed.
func infoRate(state string) unit.Rate {
	const rounding = 0.01
	match := infoMode().FindStringSubmatch(state)
	if match == nil {
		return 0
	}
	if match[3] != "" {
		return widthRate(match[1], "FDR10")
	}
	signal, _ := strconv.ParseFloat(match[2], 64)
	for _, speed := range laneSpeeds {
		if math.Abs(signal/speed.signal-1) < rounding {
			return widthRate(match[1], speed.name)
		}
	}
	return 0
}

// findPeers gives each far end a GUID, by its LID or by the line that lists the cable from there. An adapter that has
// no line of its own, as with --switches-only, is known by its LID alone.
func (s *subnet) findPeers(ports []infoPort) error {
	const advice = "so the cables cannot be followed; run iblinkinfo with --line, or run ibnetdiscover"
	owners := map[string][]infoPort{} // by LID, one line of each GUID
	leadsTo := map[[2]string]string{} // the GUID of the port whose cable leads to a LID and a port
	for _, p := range ports {
		if p.far.port == "" {
			continue // a port that is down may keep a LID that another has been given since
		}
		if known := owners[p.near.lid]; len(known) == 0 || len(known) == 1 && known[0].near.guid != p.near.guid {
			owners[p.near.lid] = append(known, p)
		}
		leadsTo[[2]string{p.far.lid, p.far.port}] = p.near.guid
	}
	for i, p := range ports {
		far := &ports[i].far
		known := owners[far.lid]
		switch {
		case far.port == "" || far.guid != "":
		case !far.hasLID() && !p.near.hasLID():
			return s.errorf(p.line, "neither end has a LID, as when no subnet manager runs, %s", advice)
		case !far.hasLID():
			far.guid = cmp.Or(leadsTo[[2]string{p.near.lid, p.near.port}], "at "+p.near.guid+" port "+p.near.port)
		case len(known) > 1:
			return s.errorf(p.line, "the devices on lines %d and %d both have the LID %s, %s",
				known[0].line, known[1].line, far.lid, advice)
		case len(known) == 1:
			far.guid = known[0].near.guid
		default:
			far.guid = "lid " + far.lid
		}
	}
	return nil
}

// infoKinds returns the kind of each GUID that is not an adapter's. Where no heading tells, a switch is what has
// several ports under one GUID, or more than an adapter has. A switch without a line of its own has an empty kind.
func infoKinds(ports []infoPort) map[string]string {
	const mostOfAnAdapter = 4
	kinds := map[string]string{}
	firstPort := map[string]string{}
	for _, p := range ports {
		for _, end := range []infoEnd{p.near, p.far} {
			firstPort[end.guid] = cmp.Or(firstPort[end.guid], end.port)
			if number, _ := strconv.Atoi(end.port); number > mostOfAnAdapter || firstPort[end.guid] != end.port {
				kinds[end.guid] = ""
			}
		}
	}
	for _, p := range ports {
		if _, isSwitch := kinds[p.near.guid]; isSwitch || p.kind != "" {
			kinds[p.near.guid] = cmp.Or(p.kind, "SW")
		}
	}
	return kinds
}

func (s *subnet) plugAll(ports []infoPort) error {
	kinds := infoKinds(ports)
	adapters := map[string]int32{}
	find := func(end infoEnd, line int) (devicePort, error) {
		kind, known := kinds[end.guid]
		if !known {
			kind = "CA"
		}
		listed := listedEnd{kind: kind, port: end.port, guid: end.guid, description: end.description}
		return s.findEnd(listed, adapters, line)
	}
	// The near ends come first, since only a heading shows which ports are those of one adapter.
	near := make([]devicePort, len(ports))
	for i, p := range ports {
		if i > 0 && p.record > 0 && p.record == ports[i-1].record {
			s.index[p.near.guid] = near[i-1].device
		}
		var err error
		if near[i], err = find(p.near, p.line); err != nil {
			return err
		}
	}
	for i, p := range ports {
		if p.far.port == "" {
			continue
		}
		if node, known := s.index[p.far.guid]; known {
			p.far.description = s.devices[node].description
		}
		far, err := find(p.far, p.line)
		if err != nil {
			return err
		}
		if err := s.add(plug{at: near[i], peer: far, rate: p.rate, hasSpeed: true, line: p.line}); err != nil {
			return err
		}
	}
	return nil
}
