// Package galois does arithmetic in the finite fields GF(p^m), and finds Singer's difference sets over them.
package galois

// Factor returns the prime p and the exponent m of a prime power, or zeros for any other number.
func Factor(q int) (p, m int) {
	if q < 2 {
		return 0, 0
	}
	for p = 2; q%p != 0; p++ {
		if p*p > q {
			return q, 1
		}
	}
	for ; q%p == 0; q /= p {
		m++
	}
	if q != 1 {
		return 0, 0
	}
	return p, m
}

// IsOrder reports whether there is a field of q elements.
func IsOrder(q int) bool {
	p, _ := Factor(q)
	return p != 0
}

// Field is GF(q). An element is the number whose digits in base p are the coefficients of its polynomial.
type Field struct {
	q          int32
	sums       []int32 // q by q
	negatives  []int32
	powers     []int32 // of the generator, twice round
	logarithms []int32
}

// New returns the field of q elements, which must be a prime power. Its generator is x, modulo the first x^m = c in
// which x has order q-1; for a prime that is the least primitive root.
func New(q int) *Field {
	prime, _ := Factor(q)
	p := int32(prime)
	f := &Field{q: int32(q), sums: make([]int32, q*q), negatives: make([]int32, q), logarithms: make([]int32, q)}
	f.fillSums(p)
	for c := int32(1); len(f.powers) != q-1; c++ {
		f.powers = f.powersOfX(p, c)
	}
	for exponent, element := range f.powers {
		f.logarithms[element] = int32(exponent)
	}
	f.powers = append(f.powers, f.powers...)
	return f
}

// fillSums adds digit by digit, with no carry. The sum of the higher digits is that of two smaller elements, and so is
// known already.
func (f *Field) fillSums(p int32) {
	for a := range f.q {
		for b := range f.q {
			sum := (a + b) % p
			if a >= p || b >= p {
				sum += p * f.Add(a/p, b/p)
			}
			f.sums[a*f.q+b] = sum
			if sum == 0 {
				f.negatives[a] = b
			}
		}
	}
}

// powersOfX lists the powers of x modulo x^m = c until they return to 1, or nil if they never do.
func (f *Field) powersOfX(p, c int32) (powers []int32) {
	multiples := make([]int32, p)
	for i := int32(1); i < p; i++ {
		multiples[i] = f.Add(multiples[i-1], c)
	}
	top := f.q / p // the value of the highest digit, which x times an element turns into a multiple of c
	for element := int32(1); len(powers) < int(f.q); {
		powers = append(powers, element)
		element = f.Add(element%top*p, multiples[element/top])
		if element == 1 {
			return powers
		}
	}
	return nil
}

// Add returns a + b.
func (f *Field) Add(a, b int32) int32 { return f.sums[a*f.q+b] }

// Sub returns a - b.
func (f *Field) Sub(a, b int32) int32 { return f.Add(a, f.negatives[b]) }

// Mul returns a times b.
func (f *Field) Mul(a, b int32) int32 {
	if a == 0 || b == 0 {
		return 0
	}
	return f.powers[f.logarithms[a]+f.logarithms[b]]
}

// Div returns a over b, which must not be 0.
func (f *Field) Div(a, b int32) int32 {
	if a == 0 {
		return 0
	}
	return f.powers[f.logarithms[a]+f.q-1-f.logarithms[b]]
}

// Power returns the generator raised to an exponent that is not negative.
func (f *Field) Power(exponent int) int32 { return f.powers[exponent%int(f.q-1)] }
