package fabricfile

import (
	"strconv"

	"github.com/netdse/netdse/internal/input"
)

// portOptions holds what a file of ibsim enables on a port. Each is a mask of bits, as in InfiniBand's PortInfo.
type portOptions struct{ widths, speeds, extendedSpeeds uint64 }

// ibsimDefaults is 4xSDR.
var ibsimDefaults = portOptions{widths: 2, speeds: 1}

var (
	portOption    = input.Pattern(`(?:^|\s)([wse])=(\w+)`)
	defaultOption = input.Pattern(`^(width|speed|extspeed)\s*=\s*(\w+)`)
)

// setDefault reads a line such as "width=1", which holds for the records below it.
func (s *subnet) setDefault(text string, line int) error {
	match := defaultOption().FindStringSubmatch(text)
	return s.setOption(&s.defaults, match[1], match[2], line)
}

// setOptions reads those that follow the peer of a port, such as "w=1".
func (s *subnet) setOptions(o *portOptions, text string, line int) error {
	for _, match := range portOption().FindAllStringSubmatch(text, -1) {
		if err := s.setOption(o, match[1], match[2], line); err != nil {
			return err
		}
	}
	return nil
}

func (s *subnet) setOption(o *portOptions, name, value string, line int) error {
	const qdr = 4
	mask, err := strconv.ParseUint(value, 0, 8)
	valid := err == nil
	switch name[0] {
	case 'w':
		o.widths = mask
		valid = valid && mask >= 1 && mask <= 31
	case 's':
		o.speeds = mask
		if mask == 0 {
			o.speeds = qdr
		}
		valid = valid && mask <= 7
	default:
		o.extendedSpeeds = mask
		valid = valid && mask <= 15
	}
	if !valid {
		return s.errorf(line, "%s is no value of %s: ibsim takes widths from 1 to 31, speeds up to 7, "+
			"and extended speeds up to 15", input.Quote(value), name)
	}
	s.hasOptions = true
	return nil
}

// mode returns the widest and fastest that the port has enabled.
func (o portOptions) mode() (best LinkMode) {
	for bit, lanes := range []int{1, 4, 8, 12, 2} {
		if o.widths>>bit&1 == 1 {
			best.Lanes = max(best.Lanes, lanes)
		}
	}
	speeds := o.extendedSpeeds<<3 | o.speeds
	for bit, speed := range []string{"SDR", "DDR", "QDR", "FDR", "EDR", "HDR", "NDR"} {
		if speeds>>bit&1 == 1 {
			best.Speed = speed
		}
	}
	return best
}

// applyPortOptions gives the ports the rates that they have in ibsim, if the file sets any width or speed by options.
// A file that sets none leaves the rates to the study.
func (s *subnet) applyPortOptions() {
	if !s.hasOptions {
		return
	}
	for i, p := range s.plugs {
		if p.rate == 0 && !p.hasSpeed {
			s.plugs[i].rate = p.options.mode().Rate()
		}
	}
	s.notef("the file sets widths or speeds, so its links have the rates that ibsim gives them, which is 4xSDR, or " +
		"8 Gb/s, where it sets none; link.tiers can give other rates")
}
