package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// MaxClasses is the most traffic classes that a network has.
const MaxClasses = 32

// The schedulers.
const (
	RoundRobin = "round-robin"
	Priority   = "priority"
	SBT        = "sbt"
	DTable     = "dtable"
	VLArb      = "vlarb"
)

// QoS divides traffic into classes, each with its own virtual channels.
type QoS struct {
	Scheduler string     `json:"scheduler" default:"round-robin" options:"round-robin,priority,sbt,dtable,vlarb" help:"how every NIC and switch output picks a class"`
	Classes   []Class    `json:"classes" required:"true" help:"the classes; under priority, the most urgent first"`
	Header    unit.Bytes `json:"header,omitempty" default:"0B" max:"64KiB" help:"what each further packet adds when a packet or a message is cut to fit"`

	Entries    int   `json:"entries,omitempty" default:"128" min:"1" max:"4096" help:"the size of a table built from shares and distances"`
	MaxWeight  int   `json:"max_weight,omitempty" default:"8" min:"1" max:"256" help:"the most that may be asked of one entry, in packets of the largest MTU (the papers' w)"`
	MeanWeight int   `json:"mean_weight,omitempty" default:"2" min:"1" max:"256" help:"the mean weight of an entry, in packets of the largest MTU (the papers' k)"`
	Correction *bool `json:"correction,omitempty" default:"true" help:"whether to correct the built table's rounding"`

	Table []Entry `json:"table,omitempty" help:"the Deficit Table, in place of a built one: entries of the form class:weight, with weights in credits of 64 B"`
	Arbitration
	NIC *Arbitration `json:"nic,omitempty" help:"other vlarb tables for the NICs"`
}

// Arbitration is InfiniBand's pair of tables.
type Arbitration struct {
	High      []Entry `json:"high,omitempty" help:"vlarb's high-priority table, as class:weight"`
	Low       []Entry `json:"low,omitempty" help:"vlarb's low-priority table; if neither table is given, it is the one built from shares"`
	HighLimit int     `json:"high_limit,omitempty" default:"0" min:"0" max:"255" help:"how many times 4 KiB the high table sends before the low one gets a packet; 255 is no limit"`
}

// Class is one kind of traffic.
type Class struct {
	Name     string     `json:"name" shorthand:"true" required:"true" help:"names the class in jobs, tables, results and constraints"`
	Share    Share      `json:"share,omitempty" help:"the class's part of a full link, or rest (the default), which is an equal part of what the others leave"`
	Distance int        `json:"distance,omitempty" min:"1" max:"4096" help:"the number of table entries from one of the class's turns to the next, a power of two; by default about 1/share"`
	MTU      unit.Bytes `json:"mtu" default:"4KiB" min:"1B" max:"1MiB" help:"the class's largest packet; larger ones are cut"`
	SLs      []int      `json:"sls,omitempty" min:"0" max:"31" help:"the InfiniBand service levels that map to the class; a job names one as class: sl3"`
}

// Count returns the number of classes; 1 if q is nil.
func (q *QoS) Count() int {
	if q == nil {
		return 1
	}
	return len(q.Classes)
}

// Find returns the index of the class that a name or a service level stands for. No name means the first.
func (q *QoS) Find(name string) (int, error) {
	if name == "" {
		return 0, nil
	}
	if q == nil {
		return 0, fmt.Errorf("there is no class %s, since the study has no qos section", input.Quote(name))
	}
	var names []string
	var classes []int
	for i, c := range q.Classes {
		names = append(names, c.Name)
		classes = append(classes, i)
	}
	for i, c := range q.Classes {
		for _, sl := range c.SLs {
			names = append(names, "sl"+strconv.Itoa(sl))
			classes = append(classes, i)
		}
	}
	i, err := input.Match("class", name, names)
	return classes[i], err
}

// Validate reports keys that contradict each other. Whether a table can be built is a matter of feasibility.
func (q QoS) Validate() error {
	const mostEntries = 4096
	if len(q.Classes) == 0 || len(q.Classes) > MaxClasses {
		return fmt.Errorf("there are %d classes, and there must be 1 to %d", len(q.Classes), MaxClasses)
	}
	var levels []int
	for i, c := range q.Classes {
		sameName := func(other Class) bool { return input.Fold(other.Name) == input.Fold(c.Name) }
		if slices.ContainsFunc(q.Classes[:i], sameName) {
			return fmt.Errorf("two classes are named %s", input.Quote(c.Name))
		}
		if c.MTU <= q.Header {
			return fmt.Errorf("the mtu of %s, %s, leaves no room beside the header of %s", input.Quote(c.Name), c.MTU, q.Header)
		}
		for _, sl := range c.SLs {
			if slices.Contains(levels, sl) {
				return fmt.Errorf("the service level %d is listed twice", sl)
			}
			levels = append(levels, sl)
		}
	}
	tables := [][]Entry{q.Table, q.High, q.Low}
	if q.NIC != nil {
		tables = append(tables, q.NIC.High, q.NIC.Low)
		if len(q.NIC.High)+len(q.NIC.Low) == 0 {
			return errors.New("nic needs a high or a low table")
		}
	}
	for _, table := range tables {
		if len(table) > mostEntries {
			return fmt.Errorf("a table has %d entries, and the limit is %d", len(table), mostEntries)
		}
		for _, e := range table {
			if _, err := q.Find(e.Class); err != nil {
				return fmt.Errorf("in the table entry %s: %w", input.Quote(e.String()), err)
			}
		}
	}
	return nil
}

// Share is a class's part of a link. The zero Share is "rest".
type Share float64

// UnmarshalText reads "0.3", "30%" or "rest".
func (s *Share) UnmarshalText(text []byte) error {
	*s = 0
	if input.Fold(string(text)) == "rest" {
		return nil
	}
	x, err := unit.ParseNumber(string(text))
	*s = Share(x)
	if err != nil || x < 1e-6 || x > 1 {
		return fmt.Errorf("a share is a fraction above 0 and up to 1, a percentage such as 30%%, or rest; %s is not",
			input.Quote(string(text)))
	}
	return nil
}

// UnmarshalJSON reads a number.
func (s *Share) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, (*float64)(s)) }

// Entry is one turn of an arbitration table.
type Entry struct {
	Class string
	// Weight is in credits of 64 bytes. An entry of weight 0 is passed over.
	Weight int
}

func (e Entry) String() string { return e.Class + ":" + strconv.Itoa(e.Weight) }

// MarshalText writes "class:weight".
func (e Entry) MarshalText() ([]byte, error) { return []byte(e.String()), nil }

// UnmarshalText reads "class:weight".
func (e *Entry) UnmarshalText(text []byte) error {
	const heaviest = 1 << 22
	colon := strings.LastIndex(string(text), ":")
	weight, err := unit.ParseInt(strings.TrimSpace(string(text[colon+1:])))
	if colon < 1 || err != nil || weight < 0 || weight > heaviest {
		return fmt.Errorf("an entry is class:weight, with a whole weight from 0 to %d, and %s is not",
			heaviest, input.Quote(string(text)))
	}
	*e = Entry{Class: strings.TrimSpace(string(text[:colon])), Weight: weight}
	return nil
}
