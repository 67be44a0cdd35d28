package astra

import (
	"encoding/json"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

var (
	// startsWithKey tells a system file of ASTRA-sim 1.0 from JSON.
	startsWithKey = input.Pattern(`^(?:\s*(?:#|//).*\n)*\s*[\w-]+`)
	keyAndValue   = input.Pattern(`^([\w-]+)\s*[:=\s]\s*(\S.*)$`)
)

// readSystem reads a system file, which is JSON or has the "key: value" lines of ASTRA-sim 1.0.
func readSystem(path string) (*settings, error) {
	text, err := input.ReadFile(path, maxBytes)
	if err != nil {
		return nil, err
	}
	if !startsWithKey().MatchString(text) {
		return parseSettings(text, path)
	}
	s := &settings{source: path, given: map[string]json.RawMessage{}, used: map[string]bool{}, lines: map[string]int{}}
	place := input.Place{Source: path}
	for line := range strings.Lines(text) {
		place.Line++
		line, _, _ = strings.Cut(line, "#")
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		match := keyAndValue().FindStringSubmatch(line)
		if match == nil || strings.Trim(match[2], ":=") == "" {
			return nil, place.Errorf("%s is not of the form key: value; a system file has such lines, or is JSON",
				input.Quote(line))
		}
		key := match[1]
		s.lines[key] = place.Line
		if s.given[key], err = json.Marshal(valueWords(key, match[2])); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// valueWords splits the algorithms of the dimensions, as in ring_direct. Any other value is one word.
func valueWords(key, value string) []string {
	value = strings.Trim(value, `"'`)
	if strings.HasSuffix(input.Fold(key), "implementation") {
		return strings.Split(value, "_")
	}
	return []string{value}
}

// isOld reports whether the file is in the format of ASTRA-sim 1.0.
func (s *settings) isOld() bool { return s.lines != nil }
