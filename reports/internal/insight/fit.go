package insight

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// fit is a least-squares problem with a column for each level of each parameter, those of the first leading.
type fit struct {
	parameters []Parameter
	rows       []int        // the designs
	first      []int        // each parameter's column
	normal     mat.Cholesky // of the normal equations
}

func newFit(parameters []Parameter, rows []int) *fit {
	const ridge = 1e-6 // the levels of each companion add up to a constant, which would leave the system singular
	f := &fit{parameters: parameters, rows: rows}
	columns := 0
	for _, p := range parameters {
		f.first = append(f.first, columns)
		columns += len(p.Levels)
	}
	normal := mat.NewSymDense(columns, nil)
	for _, design := range rows {
		for i := range parameters {
			for j := range i + 1 {
				a := f.column(i, design)
				b := f.column(j, design)
				normal.SetSym(a, b, normal.At(a, b)+1)
			}
		}
	}
	for column := range columns {
		normal.SetSym(column, column, normal.At(column, column)+ridge)
	}
	f.normal.Factorize(normal) // the ridge makes it positive definite
	return f
}

func (f *fit) column(parameter, design int) int {
	return f.first[parameter] + f.parameters[parameter].Of[design]
}

// rough reports whether several parameters are fitted from fewer than three designs for every two unknowns.
func (f *fit) rough() bool {
	unknowns := f.normal.SymmetricDim() - len(f.parameters)
	return len(f.parameters) > 1 && 2*len(f.rows) < 3*unknowns
}

// means returns an objective at each level of the first parameter, given its value in each design.
func (f *fit) means(values []float64) []float64 {
	y := make([]float64, len(f.rows))
	for i, design := range f.rows {
		y[i] = values[design]
	}
	positive := floats.Min(y) > 0
	if positive {
		for i := range y {
			y[i] = math.Log(y[i])
		}
	}
	mean := stat.Mean(y, nil)
	sums := make([]float64, f.normal.SymmetricDim())
	for i, design := range f.rows {
		for p := range f.parameters {
			sums[f.column(p, design)] += y[i] - mean
		}
	}
	var solution mat.VecDense
	// The error only warns of the condition, which the ridge bounds.
	_ = f.normal.SolveVecTo(&solution, mat.NewVecDense(len(sums), sums))
	means := slices.Clone(solution.RawVector().Data[:len(f.parameters[0].Levels)])
	offset := mean
	for _, design := range f.rows {
		offset -= means[f.column(0, design)] / float64(len(f.rows))
	}
	for level := range means {
		means[level] += offset
		if positive {
			means[level] = math.Exp(means[level])
		}
	}
	return means
}
