package opensm_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces/importers/opensm"
)

func FuzzImport(f *testing.F) {
	f.Add("qos TRUE\nmax_op_vls 2\nqos_high_limit 4 # a comment\nqos_vlarb_high 0:4\nqos_ca_vlarb_low 0:0,1:64\n" +
		"qos_max_vls 1\nqos_sl2vl 0,1,15\n")
	f.Fuzz(func(t *testing.T, text string) {
		_, err := opensm.Import(strings.NewReader(text), "opensm.conf", opensm.Options{})
		testkit.Refused(t, err)
	})
}
