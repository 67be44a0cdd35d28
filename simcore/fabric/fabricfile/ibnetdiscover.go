package fabricfile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

var (
	recordHeader = input.Pattern(`^(?i:(Switch|Ca|Hca|Rt))\s+(\d+)\s+"([^"]+)"`)
	// portsLine is a line of "ibnetdiscover -p": a port with its width and speed, and then either its peer and the
	// descriptions of both, or its own description alone.
	portsLine = input.Pattern(`^` + listedPort + `\s+(\S+)\s+(\S+)\s+` +
		`(?:-\s+` + listedPort + `\s+\(\s*'(.*)' - '(.*)'\s*\)|'(.*)')`)
	// heading matches the lines that "ibnetdiscover -g" adds.
	heading = input.Pattern(`^(Chassis |Non-Chassis Nodes|Hostname:)`)
)

// listedPort matches the kind of a device, its LID, the number of a port and its GUID.
const listedPort = `(CA|SW|RT)\s+\d+\s+(\d+)\s+(0x\w+)`

// listedEnd is one end of a cable, as "ibnetdiscover -p" writes it.
type listedEnd struct{ kind, port, guid, description string }

// read takes the records of ibnetdiscover and ibsim, and the lines of "ibnetdiscover -p".
func (s *subnet) read(text string) error {
	current := int32(-1) // the device whose record is open
	system := ""
	adapters := map[string]int32{}
	for number, line := range lines(text) {
		var err error
		key, value, _ := strings.Cut(line, "=")
		switch {
		case line[0] == '[' && current >= 0:
			err = s.portLine(current, line, number)
		case key == "sysimgguid":
			system, _, _ = strings.Cut(strings.ReplaceAll(value, "\t", " "), " ")
		case key == "vendid", key == "devid", key == "switchguid", key == "caguid", key == "rtguid":
			current = -1
		case defaultOption().MatchString(line):
			err = s.setDefault(line, number)
		case strings.HasPrefix(line, "include "):
			err = s.errorf(number, "the file includes another; join them into one")
		default:
			if header := recordHeader().FindStringSubmatch(line); header != nil {
				current, err = s.record(header, line[len(header[0]):], system, number)
				system = ""
			} else if port := portsLine().FindStringSubmatch(line); port != nil {
				err = s.listedCable(port, adapters, number)
			} else if line[0] == '[' && strings.Contains(line, `"`) {
				err = s.errorf(number, "the port stands under no Switch or Ca line")
			} else if !heading().MatchString(line) {
				s.skipped.add(number)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// quoted returns what stands between the first and the last quote of a comment, and what follows.
func quoted(comment string) (inside, after string) {
	first := strings.IndexByte(comment, '"')
	last := strings.LastIndexByte(comment, '"')
	if first == last {
		return "", comment
	}
	return comment[first+1 : last], comment[last+1:]
}

func (s *subnet) record(header []string, comment, system string, line int) (int32, error) {
	node, err := s.device(header[3], line)
	if err != nil {
		return 0, err
	}
	if s.devices[node].kind != unrecorded {
		return 0, s.errorf(line, "%s has a record on line %d already", input.Quote(header[3]), s.nodes[node].line)
	}
	ports, err := s.portNumber(header[2], line)
	description, _ := quoted(comment)
	s.describe(node, deviceKinds[strings.ToLower(header[1])], description)
	s.devices[node].ports = int(ports)
	s.nodes[node].line = line
	if strings.Trim(system, "0x") != "" {
		s.devices[node].system = strings.Clone(system)
	}
	return node, err
}

func (s *subnet) portNumber(text string, line int) (uint8, error) {
	port, err := strconv.ParseUint(text, 10, 8)
	if err != nil {
		return 0, s.errorf(line, "%s is not a port: InfiniBand numbers them up to 255", input.Quote(text))
	}
	return uint8(port), nil
}

// portLine reads `[1](guid) "peer"[2] # "description" lid 7 4xNDR`. More may follow either port, and the speed.
func (s *subnet) portLine(current int32, text string, line int) error {
	own, rest, _ := strings.Cut(text[1:], "]")
	_, rest, _ = strings.Cut(rest, `"`)
	id, rest, _ := strings.Cut(rest, `"`)
	rest = strings.TrimSpace(rest)
	if !strings.HasPrefix(rest, "[") {
		rest = "[1] " + rest // ibsim's default
	}
	far, comment, closed := strings.Cut(rest[1:], "]")
	if id == "" || !closed || strings.Count(text, `"`) < 2 {
		return s.errorf(line, `%s is not a port and its peer, such as [1] "S-2c5eab0300b87b40"[35]`, input.Quote(text))
	}
	port, ownErr := s.portNumber(own, line)
	farPort, farErr := s.portNumber(far, line)
	peer, err := s.device(id, line)
	if err = cmp.Or(ownErr, farErr, err); err != nil {
		return err
	}
	if ports := s.devices[current].ports; int(port) > ports {
		return s.errorf(line, "%s has %d ports, so it has no port %d", input.Quote(s.nodes[current].Name), ports, port)
	}
	p := plug{at: devicePort{device: current, port: port}, peer: devicePort{device: peer, port: farPort}, line: line}
	description, after := quoted(comment)
	p.hasSpeed = description != ""
	for word := range strings.FieldsSeq(after) {
		if x := strings.IndexAny(word, "xX"); x > 0 && p.rate == 0 {
			p.rate = widthRate(word[:x], word[x+1:])
		}
	}
	p.options = s.defaults
	if p.rate == 0 && !p.hasSpeed {
		if err := s.setOptions(&p.options, comment, line); err != nil {
			return err
		}
	}
	return s.add(p)
}

// listedCable reads a match of portsLine.
func (s *subnet) listedCable(match []string, adapters map[string]int32, line int) error {
	near := listedEnd{kind: match[1], port: match[2], guid: match[3], description: match[9] + match[11]}
	far := listedEnd{kind: match[6], port: match[7], guid: match[8], description: match[10]}
	at, err := s.findEnd(near, adapters, line)
	if err != nil || far.kind == "" {
		return err
	}
	peer, err := s.findEnd(far, adapters, line)
	if err != nil {
		return err
	}
	return s.add(plug{at: at, peer: peer, rate: widthRate(match[4], match[5]), hasSpeed: true, line: line})
}

// findEnd finds a port of "ibnetdiscover -p". Each port of an adapter has a GUID of its own there, so that only a
// description which names a host shows two ports to be of one adapter.
func (s *subnet) findEnd(end listedEnd, adapters map[string]int32, line int) (devicePort, error) {
	port, err := s.portNumber(end.port, line)
	if err != nil {
		return devicePort{}, err
	}
	_, known := s.index[end.guid]
	isNewAdapter := end.kind == "CA" && !known
	otherPort := 3 - int(port) // of ports 1 and 2
	if same, ok := adapters[end.description]; ok && isNewAdapter && s.devices[same].ports == otherPort {
		s.index[end.guid] = same
	}
	node, err := s.device(end.guid, line)
	if err != nil {
		return devicePort{}, err
	}
	if isNewAdapter && !namesNoHost(end.description) {
		adapters[end.description] = node
	}
	s.describe(node, deviceKinds[strings.ToLower(end.kind)], end.description)
	s.devices[node].ports = max(s.devices[node].ports, int(port))
	return devicePort{device: node, port: port}, nil
}
