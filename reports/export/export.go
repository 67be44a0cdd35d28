// Package export writes one stored design in the formats of other tools. A format that cannot hold the design
// refuses it, or warns of what changed.
package export

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/netdse/netdse/eval"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore"
)

// Source is a design to export, with the study that it comes from.
type Source struct {
	// Result may have come back from JSON: the files that its design names are read again.
	Result     eval.Result
	Name       string
	Objectives []string
	// Registry is what the design may name; simcore.Builtin by default.
	Registry simcore.Registry
}

var formats = []struct {
	name  string
	write func(context.Context, *file, *design) error
}{
	{"study", writeStudy},
	{"booksim", writeBookSim},
	{"anynet", wired(working(writeAnynet))},
	{"ns3", wired(working(writeNS3))},
	{"opensm", wired(writeOpenSM)},
	{"slurm", wired(writeSlurm)},
	{"graphml", wired(working(writeGraphML))},
	{"dot", wired(working(writeDOT))},
	{"cables", writeCables},
}

// Formats returns the names that Write takes.
func Formats() (names []string) {
	for _, format := range formats {
		names = append(names, format.name)
	}
	return names
}

// Write writes a design in a format, and returns the ways in which the file differs from the design. An unknown
// format, and a design that the format cannot hold, are bad input; nothing is written then.
func Write(ctx context.Context, w io.Writer, format string, source Source) (warnings []string, err error) {
	i, err := input.Match("export format", format, Formats())
	if err != nil {
		return nil, input.Errorf("%w", err)
	}
	f := &file{format: formats[i].name}
	d, err := reread(f, source)
	if err != nil {
		return nil, err
	}
	if err := formats[i].write(ctx, f, d); err != nil {
		return nil, err
	}
	_, err = f.WriteTo(w)
	return f.warnings, err
}

// wired adapts a format that needs the built network, and no more.
func wired(write func(*file, *design, *simcore.Machine) error) func(context.Context, *file, *design) error {
	return func(_ context.Context, f *file, d *design) error {
		m, err := d.build(f)
		if err != nil {
			return err
		}
		return write(f, d, m)
	}
}

// working adapts a format that shows the network as it runs, without the cables that have failed.
func working(write func(*file, *design, *simcore.Machine) error) func(*file, *design, *simcore.Machine) error {
	return func(f *file, d *design, m *simcore.Machine) error {
		if failed := m.FailedCables(); failed > 0 {
			f.warnf("the file leaves out the cables that have failed, %d in all", failed)
		}
		return write(f, d, m.Working())
	}
}

// warnOfFaults is for a format that shows the network as it was bought.
func (f *file) warnOfFaults(m *simcore.Machine) {
	if failed := m.FailedCables(); failed > 0 {
		f.warnf("the file shows the network as it was bought, with the cables that have failed, %d in all", failed)
	}
}

// file is an export in the making.
type file struct {
	bytes.Buffer
	format   string
	warnings []string
}

func (f *file) linef(format string, args ...any) {
	f.WriteString(fmt.Sprintf(format, args...) + "\n")
}

func (f *file) warnf(format string, args ...any) {
	f.warnings = append(f.warnings, fmt.Sprintf(format, args...))
}

func (f *file) refusef(format string, args ...any) error {
	return input.Errorf("cannot export to %s: %s", f.format, fmt.Sprintf(format, args...))
}

// heading says where the file comes from. Users' text is quoted and cut short, since a newline would end the
// comment, and so would a line longer than a reader's buffer.
func (f *file) heading(comment string, d *design) {
	f.linef("%s Exported by netdse from the study %s.", comment, input.Quote(d.source.Name))
	f.linef("%s Design %s: %s", comment, d.id, input.Quote(d.source.Result.Label))
}

func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }
