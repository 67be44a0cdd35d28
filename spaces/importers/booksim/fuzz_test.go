package booksim_test

import (
	"path/filepath"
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
	f.Add("topology=cmesh;k=4;c=4;routing_function=xy_yx;use_read_write=1;sw_allocator=islip(2);", "buf_size=64")
	f.Add("topology=fly;k=2;n=3;internal_speedup=1.7;traffic=diagonal;", "vc_allocator=max_size")
	f.Add("topology=anynet;network_file=ring;st_final_delay=3;", "wait_for_tail_credit=1")
	folder := filepath.Dir(testkit.File(f, "ring", ring(5)))
	f.Fuzz(func(t *testing.T, text, override string) {
		if strings.Contains(strings.ReplaceAll(text, "//", "")+override, "/") {
			t.Skip("network_file could name a file outside the test's folder")
		}
		imported, err := booksim.Import(strings.NewReader(text), filepath.Join(folder, "run.cfg"), []string{override})
		if !testkit.Refused(t, err) {
			_, err = spaces.Read(strings.NewReader(imported.Study), "imported", spaces.Options{})
			testkit.Refused(t, err)
		}
	})
}
