package families

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/topology"
)

func fromFiles() []topology.Family { return []topology.Family{fileFamily} }

// fileTier holds the links between switches, unless the file names their tiers.
const fileTier = "fabric"

var fileFamily = topology.Family{
	Name: "file", Help: "a network that a file lists cable by cable", Explicit: true,
	Params: []param.Decl{
		{Name: "path", Kind: param.PathKind, Help: "the file, relative to the study"},
		{
			Name: "format", Kind: param.TextKind, Check: func(v param.Value) error { return fabricfile.CheckFormat(v.String()) },
			Help: "one of " + strings.Join(fabricfile.Formats(), ", ") + "; by default the extension tells, or else the contents",
		},
		{
			Name: "p", Min: 1, Max: 65536,
			Help: "makes each node of a graph that marks no endpoints a switch with so many; in a graph of switches alone, by default as few as reach endpoints",
		},
	},
	Tiers: []string{fileTier},
	Fit:   fitFile,
}

// fileKey tells apart the networks that one file gives.
type fileKey struct {
	format    string
	perSwitch int
}

func fitFile(r topology.Request) (topology.Shape, error) {
	if !r.Params.Has("path") {
		return topology.Shape{}, paramErrorf("", "the family file needs a path")
	}
	path := r.Params["path"]
	format := r.Params.Text("format")
	perSwitch := r.Params.Int("p")
	graph, err := param.Read(path, format, func(path string) (*fabricfile.Graph, error) { return fabricfile.Load(path, format) })
	if err != nil {
		return topology.Shape{}, badFile(err)
	}
	if graph.Bare && perSwitch == 0 {
		perSwitch = max(1, ceilDiv(r.Endpoints, graph.Switches()))
	}
	shape, err := param.Read(path, fileKey{format, perSwitch}, func(string) (topology.Shape, error) { return fileShape(graph, perSwitch) })
	if err != nil {
		return topology.Shape{}, err
	}
	shape.Params = param.Values{"path": path, "format": param.Text(graph.Format)}
	shape.Label = filepath.Base(path.String())
	if perSwitch > 0 {
		shape.Params["p"], shape.Label = param.Int(perSwitch), fmt.Sprintf("%s p=%d", shape.Label, perSwitch)
	}
	return shape, nil
}

// badFile makes the fault of a file a ParamError too, and keeps its place.
func badFile(err error) error {
	fault := &input.Error{Cause: err}
	errors.As(err, &fault)
	return &input.Error{Place: fault.Place, Cause: paramErrorf("path", "%v", fault.Cause)}
}

func fileShape(graph *fabricfile.Graph, perSwitch int) (shape topology.Shape, err error) {
	if perSwitch > 0 {
		if graph, err = graph.Populate(perSwitch); err != nil {
			return topology.Shape{}, paramErrorf("p", "%v", err)
		}
	}
	w, err := newFileWiring(graph)
	if err != nil {
		return topology.Shape{}, paramErrorf("path", "%v", err)
	}
	shape = topology.Shape{
		Identity: "file " + graph.Digest(), Endpoints: graph.Endpoints, Chips: len(w.chips), Links: w.links, Radix: w.radix(),
		Tiers: w.tiers, Notes: w.notes(), Names: w.names(), Build: w.build,
	}
	shape.EndpointRate, _ = w.endpointRate()
	if s := graph.Server; s != nil {
		shape.Host = &topology.Host{XPUs: s.Endpoints, Bandwidth: s.Rate, Latency: new(s.Latency)}
	}
	return shape, nil
}
