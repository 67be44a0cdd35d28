package opensm

import (
	"fmt"
	"slices"

	"github.com/netdse/netdse/internal/output"
)

// section holds the keys that an import writes, in their order.
type section struct {
	QoS qosKeys `yaml:"qos"`
}

type qosKeys struct {
	Scheduler string                      `yaml:"scheduler"`
	Classes   []output.OneLine[classKeys] `yaml:"classes"`
	Switches  tableKeys                   `yaml:",inline"`
	NIC       *tableKeys                  `yaml:"nic,omitempty"`
}

type classKeys struct {
	Name          string `yaml:"name"`
	ServiceLevels []int  `yaml:"sls"`
}

type tableKeys struct {
	High      []output.Quoted `yaml:"high,flow"`
	Low       []output.Quoted `yaml:"low,flow"`
	HighLimit int             `yaml:"high_limit"`
}

// newSection makes a class of each of so many VLs. The NICs get tables of their own only if those differ.
func newSection(switches, nics port, classes int) section {
	qos := qosKeys{Scheduler: "vlarb", Switches: switches.tables()}
	for lane := range classes {
		class := classKeys{Name: className(lane)}
		for sl, vl := range switches.sl2vl {
			if vl == lane {
				class.ServiceLevels = append(class.ServiceLevels, sl)
			}
		}
		qos.Classes = append(qos.Classes, output.OneLine[classKeys]{Value: class})
	}
	sameTables := slices.Equal(nics.high, switches.high) && slices.Equal(nics.low, switches.low)
	if !sameTables || nics.highLimit != switches.highLimit {
		qos.NIC = new(nics.tables())
	}
	return section{QoS: qos}
}

func className(vl int) string { return fmt.Sprint("vl", vl) }

func (p port) tables() tableKeys {
	list := func(entries []entry) (words []output.Quoted) {
		for _, e := range entries {
			words = append(words, output.Quoted(fmt.Sprintf("%s:%d", className(e.vl), e.weight)))
		}
		return words
	}
	return tableKeys{High: list(p.high), Low: list(p.low), HighLimit: p.highLimit}
}
