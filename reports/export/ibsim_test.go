package export_test

import (
	"strings"
	"testing"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/internal/testkit/ibsim"
	"github.com/netdse/netdse/reports/export"
	"github.com/netdse/netdse/simcore/fabric/fabricfile"
)

func TestInfiniBandsToolsFindTheDesignUnderARealSubnetManager(t *testing.T) {
	text, _ := exported(t, "ibsim", inspected(t, "topology: {family: xgft, m: [3, 3]}\n"+
		"link: {tiers: {endpoint: {rate: 100Gbps, parallel: 2}, level1: {parallel: 2}}}"))
	want := testkit.Must(fabricfile.Parse(text, "export", ""))
	subnet := ibsim.Start(t, text, "")
	for _, command := range []string{
		"ibnetdiscover", "ibnetdiscover -p", "iblinkinfo", "iblinkinfo --line", "iblinkinfo --switches-only",
	} {
		words := strings.Fields(command)
		got, err := fabricfile.Parse(subnet.Run(words[0], words[1:]...), command, "")
		if err != nil || got.Digest() != want.Digest() {
			t.Errorf("%s gives another network, or the error %v", command, err)
		}
	}
}

func TestIBSimIsToldOfWhatInfiniBandCannotHold(t *testing.T) {
	_, warnings := exported(t, "ibsim", inspected(t,
		"topology: {family: mesh, dims: [257]}\nlink: {rate: 800Gbps, tiers: {dim0: {rate: 390Gbps}}}"))
	contains(t, warnings, "ibsim with -S 257", "does not know XDR",
		"no link of 390Gbps, so those links are written as 8xHDR")
	_, err := export.Write(t.Context(), new(strings.Builder), "ibsim",
		inspected(t, "topology: {family: mesh, dims: [2], p: 254}"))
	if !input.IsError(err) || !strings.Contains(err.Error(), "s0 has 255 cables") {
		t.Errorf("a switch of 255 ports gives %v", err)
	}
}
