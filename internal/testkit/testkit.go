// Package testkit holds what the tests of several packages share.
package testkit

import (
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"
)

// Row is a row of a CSV file, by the names of its columns.
type Row map[string]string

// Number returns a cell as a number.
func (r Row) Number(column string) float64 {
	x, err := strconv.ParseFloat(r[column], 64)
	if err != nil {
		panic(column + ": " + err.Error())
	}
	return x
}

// Rows reads a CSV file with a header, in which # starts a comment. It must have a row.
func Rows(t testing.TB, path string) (rows []Row) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comment = '#'
	records, err := reader.ReadAll()
	if err != nil || len(records) < 2 {
		t.Fatalf("%s has no rows: %v", path, err)
	}
	for _, record := range records[1:] {
		row := Row{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

// JSON reads a file that holds a list of objects. It must have one.
func JSON[T any](t testing.TB, path string) (rows []T) {
	t.Helper()
	if err := json.Unmarshal(Must(os.ReadFile(path)), &rows); err != nil || len(rows) == 0 {
		t.Fatalf("%s has no rows: %v", path, err)
	}
	return rows
}

// File writes a file into a folder of the test's own, and returns its path.
func File(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// Near fails the test unless got is within an absolute tolerance of want.
func Near(t testing.TB, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %.3g", what, got, want, tolerance)
	}
}

// Must returns the value of a call that cannot fail in a test.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
