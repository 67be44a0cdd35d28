package matrix_test

import (
	"testing"

	"github.com/netdse/netdse/internal/testkit"
	"github.com/netdse/netdse/spaces/internal/matrix"
)

func FuzzLoad(f *testing.F) {
	f.Add("0,1\n2,0\n")
	f.Add("Traffic\n\nbytes;dst;src\n1,5;0;1\n\"1.024,5\";1;0\n")
	f.Add("\ta\tb\na\t0\t1e9\nb\t3\t0")
	for _, text := range labelled {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := matrix.Load(testkit.File(t, "matrix.csv", text))
		if !testkit.Refused(t, err) && m.Digest() == "" {
			t.Error("the matrix has no digest")
		}
	})
}
