package traffic

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"

	"github.com/netdse/netdse/simcore/internal/algo/random"
	"github.com/netdse/netdse/simcore/program"
)

// Entry is one cell of a traffic matrix.
type Entry struct {
	Src, Dst int32
	Bytes    float64
}

// Matrix is measured traffic between ranks. Only its proportions matter: a job's load sets the scale.
type Matrix struct {
	path   string
	digest string
	ranks  int
	// withSelf has what ranks send to themselves, and withoutSelf lacks it. Both are nil if only the path is known.
	withSelf, withoutSelf *weighted
}

// NewMatrix returns the matrix of the given entries, adding up those that repeat a pair. The path says where
// they came from.
func NewMatrix(path string, entries []Entry) (*Matrix, error) {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.Src, b.Src), cmp.Compare(a.Dst, b.Dst))
	})
	m := &Matrix{path: path}
	merged := entries[:0]
	for _, e := range entries {
		switch last := len(merged) - 1; {
		case e.Src < 0 || e.Dst < 0 || !(e.Bytes >= 0 && e.Bytes <= 1e30):
			return nil, fmt.Errorf("the entry from %d to %d is out of range", e.Src, e.Dst)
		case e.Bytes == 0:
		case last >= 0 && merged[last].Src == e.Src && merged[last].Dst == e.Dst:
			merged[last].Bytes += e.Bytes
		default:
			merged = append(merged, e)
			m.ranks = max(m.ranks, int(e.Src)+1, int(e.Dst)+1)
		}
	}
	if len(merged) == 0 {
		return nil, errors.New("the matrix holds no traffic")
	}
	m.digest = digest(merged)
	m.withSelf = newWeighted(merged, m.ranks)
	m.withoutSelf = m.withSelf
	offDiagonal := slices.DeleteFunc(merged, func(e Entry) bool { return e.Src == e.Dst })
	if len(offDiagonal) < len(merged) {
		m.withoutSelf = newWeighted(offDiagonal, m.ranks)
	}
	return m, nil
}

func digest(entries []Entry) string {
	hash := sha256.New()
	var record [16]byte
	for _, e := range entries {
		binary.LittleEndian.PutUint64(record[:], uint64(e.Src)<<32|uint64(e.Dst))
		binary.LittleEndian.PutUint64(record[8:], math.Float64bits(e.Bytes))
		hash.Write(record[:])
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Digest identifies the contents, whatever the layout or the name of the file.
func (m *Matrix) Digest() string { return m.digest }

// Bytes returns the sum of the entries, with or without what ranks send to themselves.
func (m *Matrix) Bytes(self bool) float64 {
	if self {
		return m.withSelf.total
	}
	return m.withoutSelf.total
}

// MarshalText writes the path.
func (m *Matrix) MarshalText() ([]byte, error) { return []byte(m.path), nil }

// UnmarshalText reads the path alone. Such a matrix names its file and cannot be simulated.
func (m *Matrix) UnmarshalText(path []byte) error {
	*m = Matrix{path: string(path)}
	return nil
}

// Pattern returns the matrix as a pattern. Ranks beyond the matrix are silent.
func (m *Matrix) Pattern(r program.Ranks) (Pattern, error) {
	switch {
	case m.withSelf == nil:
		return nil, fmt.Errorf("%s has not been read", m.path)
	case m.ranks > r.Count:
		return nil, fmt.Errorf("%s names rank %d, but there are only %d ranks", m.path, m.ranks-1, r.Count)
	case r.Self:
		return m.withSelf, nil
	}
	return m.withoutSelf, nil
}

// weighted keeps the entries twice: by source with running sums, to draw from, and by destination, to list.
type weighted struct {
	// rowStart indexes dst and upTo by source, and columnStart indexes flows by destination.
	rowStart, columnStart []int32
	dst                   []int32
	upTo                  []float64
	flows                 []Flow
	total                 float64
}

func newWeighted(sorted []Entry, ranks int) *weighted {
	w := &weighted{
		rowStart: make([]int32, ranks+1), columnStart: make([]int32, ranks+1),
		dst: make([]int32, len(sorted)), upTo: make([]float64, len(sorted)), flows: make([]Flow, len(sorted)),
	}
	var senders float64
	for _, e := range sorted {
		w.rowStart[e.Src+1]++
		if w.rowStart[e.Src+1] == 1 {
			senders++
		}
		w.columnStart[e.Dst+1]++
		w.total += e.Bytes
	}
	for r := range ranks {
		w.rowStart[r+1] += w.rowStart[r]
		w.columnStart[r+1] += w.columnStart[r]
	}
	filled := slices.Clone(w.columnStart)
	for i, e := range sorted {
		weight := e.Bytes / w.total * senders
		w.dst[i] = e.Dst
		w.upTo[i] = weight
		if int32(i) > w.rowStart[e.Src] {
			w.upTo[i] += w.upTo[i-1]
		}
		w.flows[filled[e.Dst]] = Flow{First: e.Src, End: e.Src + 1, Weight: weight}
		filled[e.Dst]++
	}
	return w
}

func (w *weighted) Sends(src int32) float64 {
	if int(src)+1 >= len(w.rowStart) || w.rowStart[src] == w.rowStart[src+1] {
		return 0
	}
	return w.upTo[w.rowStart[src+1]-1]
}

func (w *weighted) Draw(src int32, bits uint64) int32 {
	first := w.rowStart[src]
	last := w.rowStart[src+1] - 1
	drawn := random.Fraction(bits) * w.upTo[last]
	return w.dst[int(first)+sort.SearchFloat64s(w.upTo[first:last], drawn)]
}

func (w *weighted) Into(flows []Flow, dst int32) []Flow {
	if int(dst)+1 >= len(w.columnStart) {
		return flows
	}
	return append(flows, w.flows[w.columnStart[dst]:w.columnStart[dst+1]]...)
}
