package astra

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/simcore/unit"
)

// settings is one of ASTRA-sim's files of keys. Its getters keep the first error, and note which keys have been used.
type settings struct {
	source, text string
	given        map[string]json.RawMessage
	used         map[string]bool
	// lines holds the line of each key; it is nil for JSON.
	lines map[string]int
	err   error
}

func readSettings(path string) (*settings, error) {
	text, err := input.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return parseSettings(text, path)
}

func parseSettings(text, path string) (*settings, error) {
	s := &settings{source: path, text: text, used: map[string]bool{}}
	if err := input.JSON(text, path, &s.given); err != nil {
		return nil, err
	}
	maps.DeleteFunc(s.given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return s, nil
}

func (s *settings) failf(key, format string, args ...any) {
	place := input.Place{Source: s.source, Line: s.lines[s.spelling(key)]}
	if before, _, found := strings.Cut(s.text, `"`+s.spelling(key)+`"`); found {
		place.Line = 1 + strings.Count(before, "\n")
	}
	if s.err == nil {
		s.err = place.Errorf("%s: %w", key, fmt.Errorf(format, args...))
	}
}

// spelling returns the key as the file has it.
func (s *settings) spelling(key string) string {
	for _, written := range slices.Sorted(maps.Keys(s.given)) {
		if s.given[key] == nil && input.Fold(written) == input.Fold(key) {
			return written
		}
	}
	return key
}

func (s *settings) has(key string) bool { return s.given[s.spelling(key)] != nil }

// words returns a list, or one value as a list of one; nil if the key is absent.
func (s *settings) words(key string) (words []string) {
	key = s.spelling(key)
	s.used[key] = true
	var items []json.RawMessage
	if value := s.given[key]; value != nil && json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	for _, item := range items {
		word := string(item)
		_ = json.Unmarshal(item, &word) // what is no string stays as it is written
		words = append(words, word)
	}
	return words
}

func (s *settings) number(key string, absent, least, most float64) float64 {
	words := s.words(key)
	if words == nil {
		return absent
	}
	x, err := parseNumber(strings.Join(words, " "), least, most)
	if err != nil {
		s.failf(key, "%w", err)
	}
	return x
}

func (s *settings) positive(key string, absent, most int) int {
	x := s.number(key, float64(absent), 1, float64(most))
	if x != float64(int(x)) {
		s.failf(key, "%v is not a whole number", x)
	}
	return int(x)
}

// required is number for a key that must be there. The reason says why.
func (s *settings) required(key, reason string, least, most float64) float64 {
	if !s.has(key) {
		s.failf(key, "it is missing, and %s", reason)
	}
	return s.number(key, least, least, most)
}

// meaning is a value that a key may have, and what the importer makes of it.
type meaning[T any] struct {
	written string
	means   T
}

// option returns the meaning of a key's value. The first of the options is the default.
func option[T any](s *settings, key string, options []meaning[T]) T {
	words := s.words(key)
	if words == nil {
		return options[0].means
	}
	means, err := lookUp("value", strings.Join(words, " "), options)
	if err != nil {
		s.failf(key, "%w", err)
	}
	return means
}

// lookUp returns the meaning of a word. With an error, that is the meaning of the first option.
func lookUp[T any](noun, word string, options []meaning[T]) (T, error) {
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = o.written
	}
	i, err := input.Match(noun, word, names)
	return options[i].means, err
}

// ignore marks keys as used, so that they draw no warning.
func (s *settings) ignore(keys ...string) {
	for _, key := range keys {
		s.used[s.spelling(key)] = true
	}
}

// unused returns the keys that no getter has asked for, less those that are switched off.
func (s *settings) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.given)), func(key string) bool {
		return s.used[key] || slices.Contains([]string{"0", "0.0", "false", `["0"]`}, string(s.given[key]))
	})
}

func parseNumber(text string, least, most float64) (float64, error) {
	x, err := unit.ParseNumber(text)
	if err == nil && (x < least || x > most) {
		err = fmt.Errorf("%s is outside the range from %s to %s", text, output.Decimal(least), output.Decimal(most))
	}
	if err != nil {
		return least, err
	}
	return x, nil
}
