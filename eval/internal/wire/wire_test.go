package wire

import (
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/model"
	"github.com/netdse/netdse/simcore/unit"
)

func copyOf[M Message](message M) M { return testkit.Must(Decode[M](testkit.Must(Encode(message)))) }

// fill gives every field that can be reached a value other than zero. A field that is not exported makes it panic.
func fill(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(-7)
	case v.CanUint():
		v.SetUint(7)
	case v.CanFloat():
		v.SetFloat(0.1)
	case kind == reflect.String:
		v.SetString("caf\xe9") // Latin-1
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem())
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			fill(field)
		}
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0))
	default:
		fill(v.Index(0))
	}
}

func checkEveryField[M Message](t *testing.T) {
	var want M
	fill(reflect.ValueOf(&want).Elem())
	if got := copyOf(want); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

// This fails when a type of the model gains a field that the encoding would leave out.
func TestEveryFieldOfAMessageArrives(t *testing.T) {
	checkEveryField[Task](t)
	checkEveryField[Answer](t)
}

func TestNothingIsTakenForNone(t *testing.T) {
	want := Task{Genome: []int{}, Trial: &Trial{
		Load: new(0.0), Simulation: model.Simulation{Warmup: new(unit.Time(0))},
		Routes: model.Routes{Limit: math.Inf(1), Weights: []float64{}},
	}}
	for _, want := range []Task{want, {}} {
		if got := copyOf(want); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestANumberKeepsItsBits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.Uint64().Draw(t, "bits")
		sent := Answer{Congestion: &model.Congestion{Load: math.Float64frombits(want)}}
		if got := math.Float64bits(copyOf(sent).Congestion.Load); got != want {
			t.Fatalf("got %x, want %x", got, want)
		}
	})
}

func TestAListMayBeAsLongAsALargeNetworkHasLinks(t *testing.T) {
	const links = 200_000
	if got := len(copyOf(Task{Genome: make([]int, links)}).Genome); got != links {
		t.Errorf("%d of %d items arrive", got, links)
	}
}

func TestAMessageThatIsCutShortIsRefused(t *testing.T) {
	data := testkit.Must(Encode(Answer{Failure: &Failure{Text: "why"}}))
	for length := range len(data) {
		if _, err := Decode[Answer](data[:length]); err == nil {
			t.Errorf("%d of %d bytes are accepted", length, len(data))
		}
	}
}
