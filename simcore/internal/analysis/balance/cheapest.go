package balance

// solver sends every trip its cheapest way.
type solver struct {
	routes *Routes
	width  []float64 // by link

	tolls        []float64 // by link: what a unit of traffic pays
	cost         []float64 // by node: of the rest of the route
	cheapestStep []int32   // by node, if the routes are adaptive
	flow         []float64 // by node
	utilisation  []float64 // by link
}

func newSolver(r *Routes, width []float64) *solver {
	return &solver{
		routes:       r,
		width:        width,
		tolls:        make([]float64, len(width)),
		cost:         make([]float64, r.Nodes),
		cheapestStep: make([]int32, r.Nodes),
		flow:         make([]float64, r.Nodes),
		utilisation:  make([]float64, len(width)),
	}
}

// cheapestSpread returns the utilisation of each link, given the price of filling it. It is valid until the next call.
func (s *solver) cheapestSpread(prices []float64) []float64 {
	for link, price := range prices {
		s.tolls[link] = price / s.width[link]
	}
	s.findCosts()
	s.startTrips()
	s.carry()
	return s.utilisation
}

// findCosts goes backwards from the ends of the routes.
func (s *solver) findCosts() {
	clear(s.cost)
	steps := s.routes.Steps
	lastNode := int32(-1)
	for i := len(steps) - 1; i >= 0; i-- {
		step := &steps[i]
		cost := s.tolls[step.Link] + s.cost[step.To]
		if !s.routes.Adaptive {
			s.cost[step.From] += float64(float64(step.Share) * cost)
		} else if step.From != lastNode || cost < s.cost[step.From] {
			s.cost[step.From] = cost
			s.cheapestStep[step.From] = int32(i)
			lastNode = step.From
		}
	}
}

func (s *solver) startTrips() {
	clear(s.flow)
	for _, trip := range s.routes.Trips {
		if trip.Detours && s.cost[trip.Legs[0]]+s.cost[trip.Legs[1]] < s.cost[trip.Direct] {
			s.flow[trip.Legs[0]] += float64(trip.Rate)
			s.flow[trip.Legs[1]] += float64(trip.Rate)
		} else {
			s.flow[trip.Direct] += float64(trip.Rate)
		}
	}
}

// carry passes the flow of each node on to the ends of the routes.
func (s *solver) carry() {
	clear(s.utilisation)
	for i, step := range s.routes.Steps {
		flow := s.flow[step.From]
		if !s.routes.Adaptive {
			flow = float64(flow * float64(step.Share))
		} else if s.cheapestStep[step.From] != int32(i) {
			continue
		}
		s.flow[step.To] += flow
		s.utilisation[step.Link] += flow
	}
	for link, width := range s.width {
		if width > 0 {
			s.utilisation[link] /= width
		}
	}
}
