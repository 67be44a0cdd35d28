package qos

import "math/big"

// Tables are built in exact fractions, since the error of a float could move a ceiling.

func whole(n int) *big.Rat { return big.NewRat(int64(n), 1) }

func times(x *big.Rat, numerator, denominator int) *big.Rat {
	return new(big.Rat).Mul(x, big.NewRat(int64(numerator), int64(denominator)))
}

func floor(x *big.Rat) int { return int(new(big.Int).Div(x.Num(), x.Denom()).Int64()) }

func ceil(x *big.Rat) int { return -floor(new(big.Rat).Neg(x)) }

func round(x *big.Rat) int { return floor(new(big.Rat).Add(x, big.NewRat(1, 2))) }

func float(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}
