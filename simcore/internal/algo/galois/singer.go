package galois

// Singer returns q+1 residues modulo q²+q+1, rising from 0, whose differences give every other residue once
// (Singer, 1938). They are the zeros of the first recurrence of order 3 over GF(q) that has such zeros.
func Singer(q int) []int32 {
	f := New(q)
	seen := make([]bool, q*q+q+1)
	for c0 := int32(1); c0 < f.q; c0++ {
		// c0 is the norm of the recurrence's root, and a cube generates at most a third of the residues.
		if (q-1)%3 == 0 && f.logarithms[c0]%3 == 0 {
			continue
		}
		for c1 := range f.q {
			for c2 := range f.q {
				if set := f.distinctZeros(c0, c1, c2, seen); len(set) == q+1 {
					return set
				}
			}
		}
	}
	panic("galois: every finite field has a Singer set")
}

// distinctZeros runs s[t+3] = c0 s[t] + c1 s[t+1] + c2 s[t+2] from 0, 0, 1 for as many steps as seen is long. It
// returns the times at which s is 0, or nil once two pairs of them have the same difference.
func (f *Field) distinctZeros(c0, c1, c2 int32, seen []bool) (zeros []int32) {
	clear(seen)
	n := int32(len(seen))
	s := [3]int32{0, 0, 1}
	for t := range n {
		if s[0] == 0 {
			for _, earlier := range zeros {
				if seen[t-earlier] {
					return nil
				}
				seen[t-earlier] = true
				seen[n-t+earlier] = true
			}
			zeros = append(zeros, t)
		}
		next := f.Add(f.Add(f.Mul(c0, s[0]), f.Mul(c1, s[1])), f.Mul(c2, s[2]))
		s = [3]int32{s[1], s[2], next}
	}
	return zeros
}
