package catalogue_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/simcore/unit"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/catalogue"
)

// read returns the catalogue of a study with the given value of that key.
func read(value string) catalogue.Catalogue {
	text := "topology: {family: mesh, dims: [2]}\ncatalogue: " + value
	study := testkit.Must(spaces.Read(strings.NewReader(text), "study", spaces.Options{}))
	return testkit.Must(study.Only()).Catalogue
}

func TestTheBuiltInFileServesAsAUsersOwn(t *testing.T) {
	own := read(testkit.File(t, "parts.yaml", catalogue.BuiltInText()))
	own.Origin = catalogue.DefaultName
	if want := spaces.DefaultCatalogue(); !reflect.DeepEqual(own, want) {
		t.Errorf("got %+v, want %+v", own, want)
	}
}

func TestTheBuiltInPartsHaveTheirPublishedFigures(t *testing.T) {
	c := spaces.DefaultCatalogue()
	qm9700 := c.Switches[2]
	testkit.Near(t, "the draw of a 400G switch of 64 ports", qm9700.Watts+64*qm9700.WattsPerPort, 747, 0.5)
	h100 := testkit.Must(c.Accelerator("H100"))
	testkit.Near(t, "an H100's NVLink, in Gb/s", float64(h100.Bandwidth/unit.Gbps), 8*450, 0)
	testkit.Near(t, "what it sustains in training", h100.TrainingTFLOPS(), 400, 0)
	testkit.Near(t, "a link inside a host, for each GB/s", 8*c.Inside.LinkUSD, 4, 0)
	if plain := (catalogue.Node{}).Draw(); plain.IdleWatts != c.Endpoint.IdleWatts ||
		plain.BusyWatts != c.Endpoint.BusyWatts {
		t.Errorf("a node without figures draws %+v, and the built-in endpoint %+v", plain, c.Endpoint)
	}
}

func TestChangingACopyLeavesTheBuiltInCatalogueAlone(t *testing.T) {
	changed := spaces.DefaultCatalogue()
	changed.Switches[0].USD = 0
	changed.NICs[0].USD = 0
	changed.Cables[0].USD = 0
	changed.Accelerators[0].USD = 0
	c := spaces.DefaultCatalogue()
	if min(c.Switches[0].USD, c.NICs[0].USD, c.Cables[0].USD, c.Accelerators[0].USD) == 0 {
		t.Errorf("the change shows in %+v", c)
	}
}

func TestALevelMovesEveryPriceOnce(t *testing.T) {
	part := catalogue.Part{USD: 100, Watts: 7, Low: 0.5, High: 3}
	computer := catalogue.Computer{USD: 100, Low: 0.5, High: 3}
	c := catalogue.Catalogue{
		Switches:     []catalogue.SwitchPart{{Part: part, USDPerPort: 100}},
		NICs:         []catalogue.NICPart{{Part: part}},
		Cables:       []catalogue.CablePart{{Part: part, USDPerMetre: 100}},
		Accelerators: []catalogue.AcceleratorPart{{USD: 100, Low: 0.5, High: 3}},
		HostShare:    computer,
		Endpoint:     computer,
	}
	for level, want := range map[string]float64{"low": 50, "high": 300} {
		at, differs := c.At(level)
		for i, got := range []float64{
			at.Switches[0].USD, at.Switches[0].USDPerPort, at.NICs[0].USD, at.Cables[0].USD, at.Cables[0].USDPerMetre,
			at.Accelerators[0].USD, at.HostShare.USD, at.Endpoint.USD,
		} {
			if got != want {
				t.Errorf("at %s, price %d is %v, want %v", level, i, got, want)
			}
		}
		if _, again := at.At(level); !differs || again || at.NICs[0].Watts != 7 {
			t.Errorf("at %s the prices differ: %v, and a second time: %v; the NIC is %+v",
				level, differs, again, at.NICs)
		}
	}
	withoutRange := catalogue.Catalogue{NICs: []catalogue.NICPart{{Part: catalogue.Part{USD: 100}}}}
	if at, differs := withoutRange.At("low"); differs || at.NICs[0].USD != 100 {
		t.Errorf("a part without a range costs %v", at.NICs[0].USD)
	}
}

func TestAUsersCatalogueTakesWhatItLeavesOutFromTheBuiltInOne(t *testing.T) {
	builtIn := spaces.DefaultCatalogue()
	c := read("{nics: [{name: mine, rate: 1Tbps, usd: 1, watts: 2}], extras: {vcs: 2}, " +
		"accelerators: [{name: H100, usd: 9, watts: 500, tflops: 993.125}]}")
	if len(c.NICs) != 1 || !reflect.DeepEqual(c.Cables, builtIn.Cables) || c.Extras.PerVC != builtIn.Extras.PerVC {
		t.Errorf("got %+v, want its own NIC with the built-in cables and extras", c)
	}
	if len(c.Accelerators) != len(builtIn.Accelerators) {
		t.Errorf("it has %d accelerators, want its own H100 and the other built-in ones", len(c.Accelerators))
	}
	own := testkit.Must(c.Accelerator("h100"))
	testkit.Near(t, "training, where 80% of the peak is an H100's best", own.TrainingTFLOPS(), 400, 1e-9)
	hosted := c.Hosted(own)
	testkit.Near(t, "the price with a share of a host", hosted.USD, 9+5000, 0)
	testkit.Near(t, "the draw while it waits", hosted.IdleWatts, 500/5+450, 0)
	testkit.Near(t, "the draw while it computes", hosted.BusyWatts, 500+450, 0)
}

func TestACatalogueIsStoredAsTheStudyGaveIt(t *testing.T) {
	if got := string(testkit.Must(json.Marshal(read("Low")))); got != `"low"` {
		t.Errorf("a built-in catalogue is stored as %s", got)
	}
	own := read("{years: 3}")
	var back catalogue.Catalogue
	testkit.Must(0, json.Unmarshal(testkit.Must(json.Marshal(own)), &back))
	if !reflect.DeepEqual(back, own) {
		t.Errorf("%+v comes back as %+v", own, back)
	}
	if own.IsZero() || !read("default").IsZero() || !read("{}").IsZero() {
		t.Error("only the default catalogue may be left out of a stored design")
	}
}
