package fabricfile

import (
	"cmp"
	"slices"

	"github.com/netdse/netdse/internal/input"
)

func isDOT(text string) bool {
	r := newDOTReader(new(draft), text)
	return r.header()
}

// dotSetting is one key and value of a node or an edge.
type dotSetting struct{ key, value string }

// dotScope holds the defaults of a graph or a subgraph.
type dotScope struct {
	node, edge []dotSetting
	depth      int
}

// dotEnd is one side of an edge: a node, perhaps with a port, or all the nodes of a subgraph.
type dotEnd struct {
	nodes []int32
	port  string
}

// dotReader reads a graph in Graphviz's language.
type dotReader struct {
	*draft
	scanner    dotScanner
	token      dotToken // the next one
	attributes attributes
	marks      *nodeMarks
	// joined holds the pairs that have an edge, in a strict graph; it is nil in any other.
	joined map[[2]int32]bool
	// edges counts them all, with those that are left out, which bounds the work.
	edges int
}

func newDOTReader(d *draft, text string) *dotReader {
	r := &dotReader{draft: d, scanner: dotScanner{rest: text}, attributes: attributes{}, marks: newNodeMarks(d)}
	r.advance()
	return r
}

func readDOT(d *draft, text string) error {
	r := newDOTReader(d, text)
	if !r.header() {
		return r.unexpected(`"graph {"`)
	}
	if _, err := r.body(dotScope{}); err != nil {
		return err
	}
	if r.token.text != "" {
		return r.unexpected("the end of the file")
	}
	d.compare = d.byName
	d.noteIgnored(r.attributes)
	return cmp.Or(d.checkSpellings(), r.marks.settle(), d.mergeRepeats())
}

func (r *dotReader) advance() dotToken {
	taken := r.token
	r.token = r.scanner.next()
	return taken
}

// accept takes the next token if it is one of some marks or keywords.
func (r *dotReader) accept(texts ...string) bool {
	found := slices.ContainsFunc(texts, r.token.is)
	if found {
		r.advance()
	}
	return found
}

func (r *dotReader) unexpected(wanted string) error {
	if r.token.text == "" && !r.token.isID {
		return r.errorf(r.token.line, "the file ends where DOT needs %s", wanted)
	}
	return r.errorf(r.token.line, "%s stands where DOT needs %s", input.Quote(r.token.text), wanted)
}

func (r *dotReader) id() (string, error) {
	if !r.token.isID {
		return "", r.unexpected("a name or a value")
	}
	return r.advance().text, nil
}

// header reads up to the first brace, and reports whether it is that of a graph.
func (r *dotReader) header() bool {
	if r.accept("strict") {
		r.joined = map[[2]int32]bool{}
	}
	if !r.accept("graph", "digraph") {
		return false
	}
	if r.token.isID {
		r.advance()
	}
	return r.accept("{")
}

// body reads statements up to the closing brace, and returns the nodes that they name.
func (r *dotReader) body(scope dotScope) (nodes []int32, _ error) {
	const deepest = 100
	scope.depth++
	if scope.depth > deepest {
		return nil, r.errorf(r.token.line, "the subgraphs are nested deeper than the limit of %d", deepest)
	}
	for !r.accept("}") {
		var err error
		switch {
		case r.accept(";", ","):
		case r.accept("node"):
			scope.node, err = r.settings(scope.node)
		case r.accept("edge"):
			scope.edge, err = r.settings(scope.edge)
		case r.accept("graph"):
			_, err = r.settings(nil)
		default:
			nodes, err = r.statement(scope, nodes)
		}
		if err != nil {
			return nil, err
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes), nil
}

// settings returns the defaults with the lists in brackets that follow.
func (r *dotReader) settings(defaults []dotSetting) ([]dotSetting, error) {
	all := slices.Clone(defaults)
	for r.accept("[") {
		for !r.accept("]") {
			key, err := r.id()
			if err != nil {
				return nil, err
			}
			if !r.accept("=") {
				return nil, r.unexpected(`"=", or quotes round a value with a unit`)
			}
			value, err := r.id()
			if err != nil {
				return nil, err
			}
			all = slices.DeleteFunc(all, func(s dotSetting) bool { return s.key == key })
			all = append(all, dotSetting{key: key, value: value})
			if len(all) > maxKeys {
				return nil, r.errorf(r.token.line, "the statement has more than the limit of %d keys", maxKeys)
			}
			r.accept(",", ";")
		}
	}
	return all, nil
}

// statement reads a node, a subgraph, a chain of edges or a setting of the graph, and appends the nodes that it names.
func (r *dotReader) statement(scope dotScope, nodes []int32) ([]int32, error) {
	line := r.token.line
	ahead := r.scanner
	if r.token.isID && ahead.next().is("=") {
		r.advance()
		r.advance()
		_, err := r.id()
		return nodes, err
	}
	var ends []dotEnd
	for more := true; more; more = r.accept("--", "->") {
		end, err := r.end(scope)
		if err != nil {
			return nil, err
		}
		ends = append(ends, end)
		nodes = append(nodes, end.nodes...)
	}
	if len(ends) == 1 {
		own, err := r.settings(nil)
		return nodes, cmp.Or(err, r.describe(ends[0].nodes, own, line))
	}
	settings, err := r.settings(scope.edge)
	for i := 1; i < len(ends) && err == nil; i++ {
		err = r.join(ends[i-1], ends[i], settings, line)
	}
	return nodes, err
}

func (r *dotReader) end(scope dotScope) (end dotEnd, err error) {
	line := r.token.line
	if r.accept("subgraph") && r.token.isID {
		r.advance()
	}
	if r.accept("{") {
		end.nodes, err = r.body(scope)
		return end, err
	}
	name, err := r.id()
	if err != nil {
		return end, err
	}
	known := len(r.nodes)
	node, err := r.named(name, line)
	if err != nil {
		return end, err
	}
	end.nodes = []int32{node}
	if len(r.nodes) > known {
		err = r.describe(end.nodes, scope.node, line)
	}
	for err == nil && r.accept(":") { // a port, and then a point of the compass
		var part string
		part, err = r.id()
		end.port = cmp.Or(end.port, part)
	}
	return end, err
}

func (r *dotReader) describe(nodes []int32, settings []dotSetting, line int) error {
	for _, node := range nodes {
		for _, s := range settings {
			if err := r.marks.set(node, input.Fold(s.key), s.value, line); err != nil {
				return r.errorf(line, "%w", err)
			}
		}
	}
	return nil
}

func (r *dotReader) join(from, to dotEnd, settings []dotSetting, line int) error {
	c := newCable()
	c.ports = [2]string{from.port, to.port}
	for _, s := range settings {
		if s.key == "style" && s.value == "invis" { // it only arranges the drawing
			return nil
		}
		if err := r.attributes.named(s.key).apply(&c, s.value); err != nil {
			return r.errorf(line, "%w", err)
		}
	}
	r.edges += len(from.nodes) * len(to.nodes)
	if r.edges > MaxLinks {
		return r.tooManyLinks(line)
	}
	for _, c.A = range from.nodes {
		for _, c.B = range to.nodes {
			pair := [2]int32{min(c.A, c.B), max(c.A, c.B)}
			if r.joined[pair] {
				continue
			}
			if r.joined != nil {
				r.joined[pair] = true
			}
			if err := r.plug(c, line); err != nil {
				return err
			}
		}
	}
	return nil
}
