package booksim_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces"
	"github.com/netdse/netdse/spaces/importers/booksim"
)

func FuzzImport(f *testing.F) {
	f.Add("topology = torus; k = 4; n = 2; // a comment\nrouting_function = dim_order; packet_size = {{1,4}}; "+
		"traffic = hotspot({1,2});", "num_vcs=4")
	f.Add("topology=dragonflynew;k=2;n=1;routing_function=ugal;"+
		"injection_process=on_off;burst_alpha=0.1;burst_beta=0.2;", "injection_rate=0.2")
	f.Fuzz(func(t *testing.T, text, override string) {
		imported, err := booksim.Import(strings.NewReader(text), "run.cfg", []string{override})
		if !testkit.Refused(t, err) {
			_, err = spaces.Read(strings.NewReader(imported.Study), "imported", spaces.Options{})
			testkit.Refused(t, err)
		}
	})
}
