package booksim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/simcore/unit"
)

// config is a BookSim configuration. Its getters keep the first error, and note which keys have been used.
type config struct {
	source string
	given  map[string]setting
	used   map[string]bool
	err    error
}

type setting struct {
	value string
	place input.Place
}

var assignment = input.Pattern(`^\s*(\w+)\s*=\s*([^=]*?)\s*$`)

func parse(text, source string, overrides []string) (*config, error) {
	c := &config{source: source, given: map[string]setting{}, used: map[string]bool{}}
	var statement string
	var start input.Place
	for i, line := range strings.Split(input.PlainSpaces(text), "\n") {
		line, _, _ = strings.Cut(line, "//")
		line, _, _ = strings.Cut(line, "#") // BookSim has no use for the sign, and people type it
		for part := range strings.SplitAfterSeq(line, ";") {
			if strings.TrimSpace(part) == "" {
				continue
			}
			if statement == "" {
				start = input.Place{Source: source, Line: i + 1}
			} else if strings.Contains(part, "=") {
				return nil, c.unfinished(statement, start)
			}
			body, ended := strings.CutSuffix(part, ";")
			statement += body
			if !ended {
				continue
			}
			if err := c.assign(statement, start); err != nil {
				return nil, err
			}
			statement = ""
		}
	}
	if err := c.assign(statement, start); err != nil {
		return nil, err
	}
	if len(c.given) == 0 {
		return nil, input.Place{Source: source}.Errorf("the file holds no setting of the form key = value;")
	}
	for _, override := range overrides {
		place := input.Place{Source: "argument " + input.Quote(override)}
		if err := c.assign(strings.TrimSuffix(override, ";"), place); err != nil {
			return nil, err
		}
	}
	return c, nil
}

func (c *config) unfinished(statement string, place input.Place) error {
	if err := c.assign(statement, place); err != nil {
		return err
	}
	return place.Errorf("a semicolon is missing after %s", input.Quote(strings.TrimSpace(statement)))
}

func (c *config) assign(statement string, place input.Place) error {
	if strings.TrimSpace(statement) == "" {
		return nil
	}
	parts := assignment().FindStringSubmatch(statement)
	if parts == nil {
		return place.Errorf("%s is not of the form key = value;", input.Quote(strings.TrimSpace(statement)))
	}
	keys := knownKeys()
	i, err := input.Match("BookSim setting", parts[1], keys)
	if err != nil {
		return place.Errorf("%w", err)
	}
	c.given[keys[i]] = setting{value: strings.Trim(parts[2], `"`), place: place}
	return nil
}

func (c *config) failf(key, format string, args ...any) {
	place := input.Place{Source: c.source}
	if s, ok := c.given[key]; ok {
		place = s.place
	}
	if c.err == nil {
		c.err = place.Errorf(key+": "+format, args...)
	}
}

// text returns a value in lower case.
func (c *config) text(key string) string { return strings.ToLower(c.verbatim(key)) }

func (c *config) verbatim(key string) string {
	c.used[key] = true
	if s, ok := c.given[key]; ok {
		return s.value
	}
	return defaults[key]
}

func (c *config) number(key string, least, most float64) float64 {
	first, _, _ := strings.Cut(strings.Trim(c.text(key), "{}"), ",") // of the first class
	x, err := unit.ParseNumber(first)
	if err == nil && (x < least || x > most) {
		err = fmt.Errorf("%s is outside the range from %s to %s", first, output.Decimal(least), output.Decimal(most))
	}
	if err != nil {
		c.failf(key, "%w", err)
		return least
	}
	return x
}

func (c *config) whole(key string, least, most int) int {
	x := c.number(key, float64(least), float64(most))
	if x != float64(int(x)) {
		c.failf(key, "%v is not a whole number", x)
	}
	return int(x)
}

// isSet reads a setting that is 0 or 1.
func (c *config) isSet(key string) bool { return c.whole(key, 0, 1) == 1 }

// list reads whole numbers, in braces or not.
func (c *config) list(key, text string, least int) (list []int) {
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("{}, ", r) }) {
		n, err := unit.ParseInt(word)
		if err != nil || n < least || n > 1<<24 {
			c.failf(key, "%s is not a whole number from %d to %d", input.Quote(word), least, 1<<24)
			n = least
		}
		list = append(list, n)
	}
	return list
}

// pick returns what a table makes of a key's value.
func pick[T any](c *config, key, value string, table map[string]T) T {
	found, ok := table[value]
	if !ok {
		known := strings.Join(slices.Sorted(maps.Keys(table)), ", ")
		c.failf(key, "%s cannot be imported; here netdse has the equal of: %s", input.Quote(value), known)
	}
	return found
}
