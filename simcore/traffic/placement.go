package traffic

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/internal/random"
)

// Placement puts ranks on endpoints, by a rule or by a list.
type Placement struct {
	// Rule is "linear" (rank r on endpoint r), "spread" (evenly over the machine) or "random".
	Rule string
	// Endpoints lists the endpoint of each rank, in place of a rule.
	Endpoints []int
}

// Place returns the endpoint of each rank in a machine of the given size.
func (p Placement) Place(ranks, endpoints int) ([]int32, error) {
	list := p.Endpoints
	if p.Rule == "random" {
		var stream random.Stream // the same for every design
		list = rand.New(&stream).Perm(endpoints)[:ranks]
	}
	if list != nil && len(list) != ranks {
		return nil, fmt.Errorf("the placement lists %d endpoints for %d ranks", len(list), ranks)
	}
	placed, taken := make([]int32, ranks), make([]bool, endpoints)
	for rank := range placed {
		endpoint := rank
		if list != nil {
			endpoint = list[rank]
		} else if p.Rule == "spread" {
			endpoint = rank * endpoints / ranks
		}
		if endpoint < 0 || endpoint >= endpoints {
			return nil, fmt.Errorf("the placement names endpoint %d, but the endpoints are 0 to %d", endpoint, endpoints-1)
		}
		if taken[endpoint] {
			return nil, fmt.Errorf("the placement names endpoint %d twice", endpoint)
		}
		placed[rank], taken[endpoint] = int32(endpoint), true
	}
	return placed, nil
}

// UnmarshalText reads the name of a rule.
func (p *Placement) UnmarshalText(text []byte) error {
	rules := []string{"linear", "spread", "random"}
	i, err := input.Match("placement", string(text), rules)
	*p = Placement{Rule: rules[i]}
	return err
}

// MarshalJSON writes the rule or the list.
func (p Placement) MarshalJSON() ([]byte, error) {
	if p.Endpoints != nil {
		return json.Marshal(p.Endpoints)
	}
	return json.Marshal(p.Rule)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (p *Placement) UnmarshalJSON(data []byte) error {
	*p = Placement{}
	if data[0] == '[' {
		return json.Unmarshal(data, &p.Endpoints)
	}
	return json.Unmarshal(data, &p.Rule)
}
