package wire

import (
	"math"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/netdse/netdse/internal/testkit"
)

type assorted struct {
	Flag   bool
	Small  int8
	Large  uint64
	Text   string
	Single float32
	Double float64
	Pairs  [][2]int
	Maybe  *int
	Table  map[string][]byte
}

func TestACopyIsExact(t *testing.T) {
	t.Parallel()
	type hiding struct {
		hidden      assorted
		none, empty []int
		zero        *int
		bound       float64
	}
	rapid.Check(t, func(t *rapid.T) {
		want := hiding{hidden: rapid.Make[assorted]().Draw(t, "value"), none: nil, empty: []int{}, zero: new(0), bound: math.Inf(1)}
		data := testkit.Must(Pack(want))
		if got, err := Unpack[hiding](data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v", got, err)
		}
		if _, err := Unpack[hiding](data[:rapid.IntRange(0, len(data)-1).Draw(t, "cut")]); err == nil {
			t.Fatal("a message that was cut short is accepted")
		}
	})
}

func TestWhatCannotBeCopiedIsAnError(t *testing.T) {
	t.Parallel()
	if _, err := Pack(struct{ step func() }{}); err == nil {
		t.Error("a function is accepted")
	}
}
