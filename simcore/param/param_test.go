package param_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/param"
	"github.com/netdse/netdse/simcore/unit"
)

type section struct {
	Name string `json:"name,omitempty"`
}

func inline(name string, values param.Values) string {
	return string(testkit.Must(param.MarshalInline(section{Name: name}, values)))
}

func TestEveryKindSurvivesJSONWithoutItsDeclaration(t *testing.T) {
	const want = `{"name":"n","b":true,"f":0.25,"i":16777216,"l":[4,2],"p":"/x","s":"1536B","t":"1.5us","w":"word"}`
	given := param.Values{
		"i": param.Int(1 << 24), "f": param.Float(0.25), "l": param.Ints(4, 2), "w": param.Text("word"),
		"p": param.Path("/x"), "b": param.Bool(true), "t": param.Time(1500 * unit.Nanosecond), "s": param.Bytes(1536),
	}
	if got := inline("n", given); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	var fixed section
	stored := testkit.Must(param.UnmarshalInline([]byte(want), &fixed))
	if got := inline(fixed.Name, stored); got != want {
		t.Errorf("read back it is %s", got)
	}
	for _, vs := range []param.Values{given, stored} {
		numbers := vs.Int("i") == 1<<24 && vs.Float("f") == 0.25 && slices.Equal(vs.Ints("l"), []int{4, 2})
		quantities := vs.Time("t") == 1500*unit.Nanosecond && vs.Bytes("s") == 1536
		if !numbers || !quantities || !vs.Bool("b") || vs.Text("l") != "4x2" || vs.Text("p") != "/x" {
			t.Errorf("the getters misread %v", vs)
		}
	}
}

func TestAnAbsentValueReadsAsZero(t *testing.T) {
	var vs param.Values
	if vs.Has("x") || vs.Int("x") != 0 || vs.Text("x") != "" || vs.Bool("x") || vs.Time("x") != 0 || vs.Bytes("x") != 0 {
		t.Error("an absent value is not zero")
	}
}

func TestKeysKeepTheOrderThatTheyAreGiven(t *testing.T) {
	one := param.Int(1)
	ordered := param.Values{"a": one, "b": one, "y": one, "z": one}.InOrder([]string{"z", "absent", "y"})
	changed := ordered.With("z", param.Int(2)).With("c", one)
	const want = `{"z":2,"y":1,"a":1,"b":1,"c":1}`
	if got := inline("", changed); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if ordered.Int("z") != 1 || ordered.Has("c") {
		t.Errorf("With has changed the original: %v", ordered)
	}
	keys := testkit.Must(param.KeysOf(json.RawMessage(`{"z": {"inner": [1]}, "a": "}"}`)))
	if !slices.Equal(keys, []string{"z", "a"}) {
		t.Errorf("got the keys %q", keys)
	}
}

func TestCanonicalValuesHaveDefaultsAndNothingWithoutEffect(t *testing.T) {
	decls := []param.Decl{
		{Name: "experts", Default: param.Int(1)},
		{Name: "top", Default: param.Int(2), Unused: func(vs param.Values) bool { return vs.Int("experts") == 1 }},
		{Name: "skew"},
	}
	for want, given := range map[string]param.Values{
		`{"experts":1}`:                  {"top": param.Int(4), "undeclared": param.Int(1), "skew": {}},
		`{"experts":8,"top":2}`:          {"experts": param.Int(8)},
		`{"experts":8,"skew":0,"top":4}`: {"experts": param.Int(8), "top": param.Int(4), "skew": param.Int(0)},
	} {
		if got := inline("", param.Canonical(decls, given)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestARangeIsSpeltInTheUnitOfItsKind(t *testing.T) {
	for want, decl := range map[string]param.Decl{
		"1 to 16777216": {Min: 1, Max: 1 << 24},
		"0.001 to ":     {Kind: param.FloatKind, Min: 0.001},
		"0ns to 10s":    {Kind: param.TimeKind, Max: float64(10 * unit.Second)},
		"1B to 4KiB":    {Kind: param.BytesKind, Min: 1, Max: 4096},
		" to ":          {Kind: param.TextKind},
	} {
		if low, high := decl.Range(); low+" to "+high != want {
			t.Errorf("got %s to %s, want %s", low, high, want)
		}
	}
}

func TestAFileIsReadOnceForEachKey(t *testing.T) {
	reads := 0
	read := func(path string) (string, error) {
		reads++
		return "of " + path, nil
	}
	value := param.Path("f")
	copied := param.Values{}.With("path", value)["path"]
	for _, key := range []string{"a", "a", "b"} {
		if got := testkit.Must(param.Read(copied, key, read)); got != "of f" {
			t.Errorf("got %q", got)
		}
		testkit.Must(param.Read(value, key, read))
	}
	if reads != 2 {
		t.Errorf("the file was read %d times for 2 keys", reads)
	}
}

func TestFilesCountByTheirContents(t *testing.T) {
	const ofABC = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // the example of FIPS 180
	values := param.Values{"file": param.Path(testkit.File(t, "f", "abc")), "folder": param.Path(t.TempDir())}
	if got := values.FileDigests(); len(got) != 2 || got["file"] != ofABC || got["folder"] != "" {
		t.Errorf("got %v", got)
	}
	if got := (param.Values{"word": param.Text("f")}).FileDigests(); got != nil {
		t.Errorf("a word has the digests %v", got)
	}
}
