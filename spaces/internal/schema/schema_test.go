package schema

import (
	"reflect"
	"testing"

	"github.com/netdse/netdse/simcore/param"
)

type inner struct {
	Kind string `json:"kind" words:"kinds" shorthand:"true" required:"true"`
}

type outer struct {
	inner
	Hidden int          `json:"-"`
	Params param.Values `json:"-"`
	Count  *int         `json:"the_count,omitempty" default:"2" min:"1" max:"9" options:"2,4" help:"how many"`
	Items  []inner      `json:"items"`
}

func TestTagsDeclareTheKeysOfASection(t *testing.T) {
	got := SectionOf(reflect.TypeFor[*outer]())
	kind := Field{
		Name: "kind", Index: []int{0, 0}, Type: reflect.TypeFor[string](),
		Options: []string{}, Words: "kinds", Required: true, Shorthand: true,
	}
	count := Field{
		Name: "the_count", Index: []int{3}, Type: reflect.TypeFor[*int](),
		Default: "2", Min: "1", Max: "9", Options: []string{"2", "4"}, Help: "how many",
	}
	items := Field{Name: "items", Index: []int{4}, Type: reflect.TypeFor[[]inner](), Options: []string{}}
	want := Section{Fields: []Field{kind, count, items}, Params: []int{2}, BeforeParams: 1, Kinds: []Field{kind}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
	if kinds := SectionOf(reflect.TypeFor[inner]()).Kinds; kinds != nil {
		t.Errorf("a section without Params has the kinds %+v", kinds)
	}
}

func TestChildFollowsKeysInAnySpellingAndIndices(t *testing.T) {
	section := reflect.TypeFor[outer]()
	if got := Child(section, "The-Count").Name; got != "the_count" {
		t.Errorf("got %q", got)
	}
	if item := Child(Child(section, "items").Type, "0").Type; Shorthand(item) != "kind" {
		t.Errorf("an item is a %v", item)
	}
	if Child(section, "hidden").Type != nil || Child(nil, "kind").Type != nil || Fields(reflect.TypeFor[int]()) != nil {
		t.Error("a key is found where there is none")
	}
}
