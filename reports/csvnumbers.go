package reports

import (
	"slices"
	"strconv"

	"github.com/netdse/netdse/simcore/unit"
)

// numericForm is a way to give a quantity, such as 50GB/s, as a bare number in a column whose name has the unit.
type numericForm struct {
	suffix string
	parse  func(text string) (float64, error)
}

// quantityForms returns the forms of times, sizes and rates.
func quantityForms() []numericForm {
	return []numericForm{
		{suffix: "_ns", parse: inNanoseconds}, {suffix: "_bytes", parse: inBytes}, {suffix: "_gbps", parse: inGbps},
	}
}

// allForms adds the form of numbers that stand among words, or are written as 5%.
func allForms() []numericForm {
	return append(quantityForms(), numericForm{suffix: "_number", parse: unit.ParseNumber})
}

func inNanoseconds(text string) (float64, error) {
	var time unit.Time
	err := time.UnmarshalText([]byte(text))
	return time.Nanoseconds(), err
}

func inBytes(text string) (float64, error) {
	var size unit.Bytes
	err := size.UnmarshalText([]byte(text))
	return float64(size), err
}

func inGbps(text string) (float64, error) {
	var rate unit.Rate
	err := rate.UnmarshalText([]byte(text))
	return float64(rate / unit.Gbps), err
}

// settingColumn holds a key's values as a study writes them, and the forms in which they may be numbers.
type settingColumn struct {
	path  string
	cells []string
	forms []numericForm
}

func (s *sheet) addSetting(c settingColumn) {
	s.grid.addColumn(c.path, func(row int) string { return c.cells[row] })
	s.settings = append(s.settings, c)
}

// addNumbers adds, for each setting that is not all bare numbers, a column for each form that some of its values have.
// The others leave it empty. Called last, it moves no column that a script may pick by its position.
func (s *sheet) addNumbers() {
	for _, c := range s.settings {
		if !slices.ContainsFunc(c.cells, isText) {
			continue
		}
		for _, form := range c.forms {
			name := c.path + form.suffix
			numbers := form.column(c.cells)
			if slices.Max(numbers) != "" && !slices.Contains(s.grid.header, name) {
				s.grid.addColumn(name, func(row int) string { return numbers[row] })
			}
		}
	}
}

func isText(cell string) bool {
	_, err := strconv.ParseFloat(cell, 64)
	return cell != "" && err != nil
}

// column converts some cells. It reads each distinct one once, since a column may have 20,000 rows of a few values.
func (f numericForm) column(cells []string) []string {
	converted := map[string]string{}
	return mapped(cells, func(cell string) string {
		if _, known := converted[cell]; !known {
			converted[cell] = f.convert(cell)
		}
		return converted[cell]
	})
}

func (f numericForm) convert(cell string) string {
	number, err := f.parse(cell)
	if err != nil {
		return ""
	}
	return strconv.FormatFloat(number, 'f', -1, 64)
}
