package export_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit/ibsim"
)

func spelt(table []ibsim.Entry) string {
	var words []string
	for _, e := range table {
		words = append(words, fmt.Sprintf("%d:%d", e.VL, e.Weight))
	}
	if words == nil {
		return "0:0"
	}
	return strings.Join(words, ",")
}

// The design's own wiring comes up under OpenSM, whose ports take 8 entries. The shares are worked out from what the
// ports then hold.
func TestAnExportedTableReadsBackFromOpenSM(t *testing.T) {
	for name, c := range map[string]struct {
		qos     string
		packets []int
	}{
		"dtable": {packets: []int{256, 1024, 2048, 2048}, qos: `
  scheduler: dtable
  classes:
    - {name: control, share: 10%, distance: 2, mtu: 256B}
    - {name: video, share: 30%, distance: 4, mtu: 1KiB}
    - {name: bulk, share: 50%, distance: 8, mtu: 2KiB}
    - {name: backup, share: rest, distance: 16, mtu: 2KiB}`},
		"a tiny share": {packets: []int{4096, 4096}, qos: "{scheduler: sbt, classes: [{name: a, share: 99%}, b]}"},
		"a long table of its own": {packets: []int{4096, 4096, 4096},
			qos: "{classes: [a, b, c], low: [" + strings.Repeat("'a:64', 'b:128', ", 5) + "'c:64']}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			design := inspected(t, "topology: {family: fattree, radix: 4, levels: 2}\nqos: "+c.qos)
			network, _ := exported(t, "ibsim", design)
			options, warnings := exported(t, "opensm", design)
			fabric := ibsim.Start(t, network, options)
			if found := strings.Count(fabric.Run("ibnetdiscover"), "\nCa\t"); found != 8 {
				t.Errorf("ibnetdiscover finds %d adapters, want 8", found)
			}
			port := fabric.SwitchQoS()
			sl2vl := strings.ReplaceAll(strings.Trim(fmt.Sprint(port.SL2VL), "[]"), " ", ",")
			contains(t, options, "qos_vlarb_low "+spelt(port.Low)+"\n", "qos_vlarb_high "+spelt(port.High)+"\n",
				"qos_sl2vl "+sl2vl+"\n")
			sent := make([]int, len(c.packets))
			total := 0
			for _, e := range port.Low {
				for left := 64 * e.Weight; left > 0; left -= c.packets[e.VL] {
					sent[e.VL] += c.packets[e.VL]
					total += c.packets[e.VL]
				}
			}
			said := regexp.MustCompile(`" (\S+)% \(design`).FindAllStringSubmatch(warnings, -1)
			for vl, bytes := range sent {
				if share := fmt.Sprintf("%.2f", 100*float64(bytes)/float64(total)); bytes == 0 || share != said[vl][1] {
					t.Errorf("VL %d gets %s%%, and the warning says %s%%", vl, share, said[vl][1])
				}
			}
		})
	}
}
