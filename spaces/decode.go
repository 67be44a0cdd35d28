package spaces

import (
	"cmp"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/netdse/netdse/internal/formula"
	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/traffic"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces/internal/document"
	"github.com/netdse/netdse/spaces/internal/schema"
)

// decode fills v, the value of field f at the given path, from a node. An empty node leaves the default.
func (d *decoder) decode(n *document.Node, v reflect.Value, f schema.Field, path string) error {
	computedBefore := d.computed
	n, err := d.resolve(n, path)
	if err == nil && path == d.altered && path != "" {
		n = d.study.another(n, f)
	}
	switch {
	case err != nil:
		return err
	case n.Kind == document.Null:
		return d.absent(n.Place, v, f, path)
	}
	if d.places != nil {
		d.places[path] = n.Place
	}
	err = d.fill(n, v, f, path)
	if err != nil && !input.IsError(err) {
		err = n.Place.Errorf("%s: %w", path, err)
	}
	if err != nil && d.computed > computedBefore && n.Kind != document.Map {
		return combination{err}
	}
	return err
}

func (d *decoder) absent(place input.Place, v reflect.Value, f schema.Field, path string) error {
	switch {
	case f.Required:
		return place.Errorf("%s is missing", path)
	case f.Default != "" || d.defaults[path] != "":
		f.Min = ""
		f.Max = ""
		return d.fill(&document.Node{Kind: document.Scalar, Place: place, Text: cmp.Or(d.defaults[path], f.Default)}, v, f, path)
	case f.Name == "":
		return place.Errorf("%s is empty", path)
	case v.Kind() == reflect.Struct:
		return d.fill(&document.Node{Kind: document.Map, Place: place}, v, f, path)
	}
	return nil
}

func (d *decoder) fill(n *document.Node, v reflect.Value, f schema.Field, path string) (err error) {
	switch target := v.Addr().Interface().(type) {
	case **traffic.Matrix:
		*target, err = d.study.files.matrix(n)
		return err
	case *traffic.Trace: // read once the job's other keys are known
		file, err := d.study.files.path(n)
		return cmp.Or(err, target.UnmarshalText([]byte(file)))
	case *traffic.Path:
		file, err := d.study.files.path(n)
		*target = traffic.Path(file)
		return err
	case *Catalogue:
		*target, err = d.catalogue(n, path)
		return err
	case *model.Profile:
		if n.Listed {
			d.listedProfiles = withEntry(d.listedProfiles, path, n.Place)
		}
	case *unit.Rate:
		if _, suffix, _ := unit.Split(n.Text); unit.CountsBytes(suffix) {
			d.byteRates = withEntry(d.byteRates, path, strings.ReplaceAll(n.Text, " ", ""))
		}
	case *Phrase:
		target.place = n.Place
		return d.fill(n, reflect.ValueOf(&target.Text).Elem(), f, path)
	case *traffic.Workload:
		return d.workload(n, target, path)
	case *model.Entry:
		if n.Kind == document.Map && len(n.Entries) == 1 { // "voice: 7" is a mapping in YAML
			var weight string
			err = d.decode(n.Entries[0].Value, reflect.ValueOf(&weight).Elem(), schema.Field{}, path)
			return cmp.Or(err, target.UnmarshalText([]byte(n.Entries[0].Key+":"+weight)))
		}
	case *traffic.Placement:
		if n.Kind == document.List {
			return d.fill(n, reflect.ValueOf(&target.Endpoints).Elem(), schema.Field{Min: "0"}, path)
		}
	}
	switch _, textual := v.Addr().Interface().(encoding.TextUnmarshaler); {
	case v.Kind() == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return d.fill(n, v.Elem(), f, path)
	case schema.Fields(v.Type()) != nil && (n.Kind == document.Map || !textual):
		return d.section(n, v, path)
	case v.Kind() == reflect.Slice:
		return d.list(n, v, f, path)
	case v.Kind() == reflect.Map:
		return d.mapping(n, v, path)
	case n.Kind != document.Scalar:
		return notOneValue(n)
	}
	if err := d.scalar(n.Text, v, f); err != nil {
		return err
	}
	return checkRange(n.Text, f.Min, f.Max)
}

// withEntry adds to a map that most designs leave nil.
func withEntry[T any](m map[string]T, path string, value T) map[string]T {
	if m == nil {
		m = map[string]T{}
	}
	m[path] = value
	return m
}

func notOneValue(n *document.Node) error {
	if n.Kind == document.List {
		return fmt.Errorf("it takes one value, not a list; to try several write {choose: [...]}")
	}
	for _, e := range n.Entries {
		return e.Place.Errorf("%w", input.Unknown("key", e.Key, document.Keywords))
	}
	return fmt.Errorf("it takes one value, not %s", n.Describe())
}

func (d *decoder) list(n *document.Node, v reflect.Value, f schema.Field, path string) error {
	items := n.Items
	if n.Kind != document.List {
		items = []*document.Node{n}
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := d.decode(item, v.Index(i), schema.Field{Min: f.Min, Max: f.Max}, path+"."+strconv.Itoa(i)); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) mapping(n *document.Node, v reflect.Value, path string) error {
	if n.Kind != document.Map {
		return fmt.Errorf("it takes a mapping, not %s", n.Describe())
	}
	v.Set(reflect.MakeMap(v.Type()))
	for _, e := range n.Entries {
		key := strings.ToLower(e.Key)
		value := reflect.New(v.Type().Elem()).Elem()
		if err := d.decode(e.Value, value, schema.Field{Name: key}, path+"."+key); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(key), value)
		if d.places != nil {
			d.places[path+"."+key] = e.Place
		}
	}
	return nil
}

var booleans = []string{"false", "true", "no", "yes", "off", "on"}

func (d *decoder) scalar(text string, v reflect.Value, f schema.Field) (err error) {
	switch target := v.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return target.UnmarshalText([]byte(text))
	case *time.Duration:
		text = strings.NewReplacer(" ", "", "min", "m").Replace(strings.ToLower(text))
		if *target, err = time.ParseDuration(text); err != nil || *target <= 0 {
			return fmt.Errorf("%s is not a time such as 90s, 10min or 2h", input.Quote(text))
		}
	case *int:
		*target, err = unit.ParseInt(text)
	case *float64:
		*target, err = unit.ParseNumber(text)
	case *bool:
		var i int
		if i, err = input.Match("truth value", text, booleans); err == nil {
			*target = i%2 == 1
		}
	default:
		if text, err = d.study.canonicalWord(text, f); err == nil {
			v.SetString(text)
		}
	}
	return err
}

func (s *Study) canonicalWord(text string, f schema.Field) (string, error) {
	if f.Name == "algorithm" && len(f.Options) == 0 {
		algorithm, err := s.Registry.Routing(text)
		return algorithm.Name, err
	}
	return canonicalOption(text, f)
}

func canonicalOption(text string, f schema.Field) (string, error) {
	if len(f.Options) == 0 || slices.Contains(f.Options, text) {
		return text, nil
	}
	i, err := input.Match(f.Name, text, f.Options)
	return f.Options[i], err
}

func checkRange(text, low, high string) error {
	if low == "" && high == "" {
		return nil
	}
	value, _ := formula.ParseQuantity(text)
	if value.Value < limitOf(low) {
		return fmt.Errorf("%s is below the least allowed, %s", text, low)
	}
	if value.Value > limitOf(high) {
		return fmt.Errorf("%s is above the limit of %s", text, high)
	}
	return nil
}

// limits holds the few that are declared, since each design of a space reads them all.
var limits sync.Map

// limitOf returns NaN, which no value is beyond, if there is no limit.
func limitOf(text string) float64 {
	if known, ok := limits.Load(text); ok {
		return known.(float64)
	}
	limit, err := formula.ParseQuantity(text)
	if err != nil {
		limit.Value = math.NaN()
	}
	limits.Store(text, limit.Value)
	return limit.Value
}
