package fabricfile

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

var (
	recordHeader = input.Pattern(`^(?i:(Switch|Ca|Hca|Rt))\s+(\d+)\s+"([^"]+)"`)
	// portsLine is a line of "ibnetdiscover -p": a port, and its peer if it has one.
	portsLine = input.Pattern(`^(CA|SW|RT)\s+\d+\s+(\d+)\s+(0x\w+)\s+(\S+)\s+(\S+)\s+(?:-\s+(CA|SW|RT)\s+\d+\s+(\d+)\s+(0x\w+)\s+\(\s*'(.*)' - '(.*)'\s*\)|'(.*)')`)
	// heading matches the lines that "ibnetdiscover -g" adds, and the commands of ibsim.
	heading = input.Pattern(`^(Chassis |Non-Chassis Nodes|Hostname:|do )`)
)

// read takes the records of ibnetdiscover and ibsim, and the lines of "ibnetdiscover -p".
func (s *subnet) read(text string) error {
	current, system := int32(-1), ""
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
		case strings.HasPrefix(line, "include "):
			err = s.errorf(number, "the file includes another; join them into one")
		default:
			if header := recordHeader().FindStringSubmatch(line); header != nil {
				current, err = s.record(header, line[len(header[0]):], system, number)
				system = ""
			} else if port := portsLine().FindStringSubmatch(line); port != nil {
				err = s.listedPort(port, adapters, number)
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
	rest, opened := strings.CutPrefix(strings.TrimSpace(rest), "[")
	far, comment, closed := strings.Cut(rest, "]")
	if id == "" || !opened || !closed {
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
	p := plug{at: devicePort{current, port}, peer: devicePort{peer, farPort}, line: line}
	description, after := quoted(comment)
	p.unknown = description != ""
	for word := range strings.FieldsSeq(after) {
		if x := strings.IndexAny(word, "xX"); x > 0 && p.rate == 0 {
			p.rate = widthRate(word[:x], word[x+1:])
		}
	}
	return s.add(p)
}

// listedPort reads a match of portsLine.
func (s *subnet) listedPort(match []string, adapters map[string]int32, line int) error {
	at, err := s.listedEnd(match[1], match[2], match[3], match[9]+match[11], adapters, line)
	if err != nil || match[6] == "" {
		return err
	}
	peer, err := s.listedEnd(match[6], match[7], match[8], match[10], adapters, line)
	if err != nil {
		return err
	}
	return s.add(plug{at: at, peer: peer, rate: widthRate(match[4], match[5]), unknown: true, line: line})
}

// listedEnd finds a port of "ibnetdiscover -p". Each port of an adapter has a GUID of its own there, so that only a description
// which names a host shows two ports to be of one adapter.
func (s *subnet) listedEnd(kind, number, guid, description string, adapters map[string]int32, line int) (devicePort, error) {
	port, err := s.portNumber(number, line)
	if err != nil {
		return devicePort{}, err
	}
	_, known := s.index[guid]
	otherPort := 3 - int(port) // of ports 1 and 2
	if twin, ok := adapters[description]; !known && ok && kind == "CA" && s.devices[twin].ports == otherPort {
		s.index[guid] = twin
	}
	node, err := s.device(guid, line)
	if err != nil {
		return devicePort{}, err
	}
	if kind == "CA" && !known && !namesNoHost(description) {
		adapters[description] = node
	}
	s.describe(node, deviceKinds[strings.ToLower(kind)], description)
	s.devices[node].ports = max(s.devices[node].ports, int(port))
	return devicePort{node, port}, nil
}
