package model

// Faults says which links have failed.
type Faults struct {
	Fraction float64 `json:"fraction,omitempty" min:"0" max:"1" help:"the share of the cables between switches that fail"`
}
