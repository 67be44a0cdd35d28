package spaces

import "github.com/netdse/netdse/simcore/unit"

// DefaultCatalogue returns the built-in catalogue. Every price is an estimate: public figures for one part differ
// by a factor of 3 to 6.
func DefaultCatalogue() Catalogue {
	const estimate = "estimate"
	// Each kind of part has the range that public figures give for its 400G version, as multiples of our price.
	type priceRange struct{ low, high float64 }
	box := priceRange{0.73, 1.6}
	adapter := priceRange{0.86, 1.14}
	passive := priceRange{0.59, 1.47}
	active := priceRange{0.7, 1.57}
	optical := priceRange{0.74, 1.32}
	fibre := priceRange{0.31, 1.2}
	part := func(name string, r priceRange, gbps unit.Rate, usd, watts float64, source string) Part {
		return Part{Name: name, Rate: gbps * unit.Gbps, USD: usd, Watts: watts, Low: r.low, High: r.high, Source: source}
	}
	return Catalogue{
		Name: defaultCatalogueName, Date: "2026-12", origin: defaultCatalogueName,
		Switches: []SwitchPart{ // then the most ports, the stages, and the price and draw of each
			{part("100G switch", box, 100, 1500, 40, estimate), 512, 1, 130, 4},
			{part("200G switch", box, 200, 1500, 40, estimate), 256, 1, 230, 6.6},
			{part("400G switch", box, 400, 1500, 40,
				"draw at 64 ports: NVIDIA QM9700 manual, typical with passive cables; its split and the price: estimate"), 128, 1, 406, 11.05},
			{part("800G switch", box, 800, 1500, 40,
				"draw at 64 ports: IP Infusion, Tomahawk 5 switch without optics; its split and the price: estimate"), 64, 1, 797, 13.64},
			{part("400G chassis", box, 400, 15000, 400,
				"estimate: three chip ports for each port"), 2048, 3, 1218, 33.15},
			{part("800G chassis", box, 800, 15000, 400,
				"estimate: three chip ports for each port"), 2048, 3, 2391, 40.92},
		},
		NICs: []NICPart{
			{part("100G NIC", adapter, 100, 650, 13, estimate)},
			{part("200G NIC", adapter, 200, 1100, 18, estimate)},
			{part("400G NIC", adapter, 400, 1750, 24.9, "draw: NVIDIA ConnectX-7, typical; price: estimate")},
			{part("800G NIC", adapter, 800, 3000, 45, estimate)},
		},
		Cables: []CablePart{ // then the reach, and the price of a metre
			{part("100G passive copper", passive, 100, 30, 0.1, estimate), 5, 10},
			{part("100G active optical", optical, 100, 180, 5, estimate), 30, 3},
			{part("100G optics and fibre", fibre, 100, 450, 7, estimate), 500, 2},
			{part("200G passive copper", passive, 200, 60, 0.1, estimate), 3, 20},
			{part("200G active optical", optical, 200, 360, 9, estimate), 30, 4},
			{part("200G optics and fibre", fibre, 200, 850, 11, estimate), 500, 2},
			{part("400G passive copper", passive, 400, 100, 0.1,
				"reach and draw: NVIDIA cable manuals; price: estimate"), 3, 35},
			{part("400G active copper", active, 400, 400, 3,
				"reach and draw of 1.5 W an end: NVIDIA cable manuals; price: estimate"), 5, 35},
			{part("400G active optical", optical, 400, 620, 16, estimate), 30, 6},
			{part("400G optics and fibre", fibre, 400, 1450, 17,
				"draw of 8.5 W an end: NVIDIA transceiver manuals; reach: DR4; price: estimate"), 500, 2},
			{part("800G passive copper", passive, 800, 140, 0.1,
				"draw: NVIDIA cable manuals; reach and price: estimate"), 2, 50},
			{part("800G active copper", active, 800, 650, 3,
				"reach and draw of 1.5 W an end: NVIDIA cable manuals; price: estimate"), 5, 50},
			{part("800G active optical", optical, 800, 1700, 28, estimate), 30, 10},
			{part("800G optics and fibre", fibre, 800, 2450, 30,
				"draw of 15 W an end: NVIDIA transceiver manuals; reach and price: estimate"), 500, 2},
		},
		Extras: Extras{VCs: 8, Buffer: 256 * unit.KiB, PerVC: 0.005, PerBuffer: 0.05, PerSpeedup: 0.15},
		Inside: Inside{
			LinkUSD: 4.0 / 8, SwitchUSD: 13.0 / 8, LinkWatts: 0.004, SwitchWatts: 0.01, BoardXPUs: 8, SwitchXPUs: 72,
			Source: "price: LIBRA's cost model, $4 and $13 for each GB/s; draw: estimate",
		},
		Accelerators: builtInAccelerators(),
		// With this share and its network, a host of eight H100s comes to about the 10 kW at which such hosts are rated.
		HostShare: Computer{USD: 5000, Low: 0.6, High: 1.6, IdleWatts: 450, BusyWatts: 450, Source: estimate},
		Endpoint:  Computer{USD: 15000, Low: 0.4, High: 2.5, IdleWatts: nodeIdleWatts, BusyWatts: nodeBusyWatts, Source: estimate},
		PortShare: 0.65, USDPerKWh: 0.15, Years: 5,
	}
}

// The draw of a plain node, an estimate.
const nodeIdleWatts, nodeBusyWatts = 800, 1200

// builtInAccelerators has data-sheet figures, and the best measured matrix product, as Stas Bekman's "Machine Learning
// Engineering" gathers them; the links of TPUs are from "How to Scale Your Model" by Austin and others.
func builtInAccelerators() []AcceleratorPart {
	const (
		sheet     = "rates and draw: data sheet; price: estimate"
		ratesOnly = "rates: data sheet; draw and price: estimate"
		low, high = 0.7, 1.4
	)
	part := func(name string, xpus int, gigabytes unit.Rate, peak, best, watts, usd float64, source string) AcceleratorPart {
		return AcceleratorPart{
			Name: name, XPUs: xpus, Bandwidth: 8 * gigabytes * unit.Gbps, TFLOPS: peak, BestTFLOPS: best,
			Watts: watts, USD: usd, Low: low, High: high, Source: source,
		}
	}
	return []AcceleratorPart{
		part("a100", 8, 300, 312, 271.2, 400, 15000, sheet),
		part("h100", 8, 450, 989, h100BestTFLOPS, 700, 28000, sheet),
		part("h200", 8, 450, 989, h100BestTFLOPS, 700, 32000, sheet),
		part("gh200", 4, 450, 989, h100BestTFLOPS, 700, 35000, "rates and draw: those of its GPU, an H100; price: estimate"),
		part("b200", 8, 900, 2250, 1745, 1000, 40000, sheet),
		part("gb200", 72, 900, 2500, 1822, 1200, 45000, sheet),
		part("mi300x", 8, 448, 1307, 668.4, 750, 15000, sheet),
		part("tpu-v4", 4, 270, 275, 0, 192, 10000, ratesOnly),
		part("tpu-v5p", 4, 540, 459, 0, 450, 18000, ratesOnly),
	}
}
