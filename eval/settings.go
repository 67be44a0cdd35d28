package eval

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/spaces"
)

// Setting is one value of a design, as a study would write it.
type Setting struct {
	// Words holds the value, or the items of a list.
	Words []string
	List  bool
}

// String writes a list of numbers as "8x8", and any other list with spaces.
func (s Setting) String() string {
	if len(s.Words) == 0 {
		return ""
	}
	if _, err := strconv.Atoi(s.Words[0]); err == nil {
		return strings.Join(s.Words, "x")
	}
	return strings.Join(s.Words, " ")
}

// Settings returns a design's values by their dotted paths, such as "topology.k".
func Settings(design *spaces.Design) map[string]Setting {
	if design == nil {
		return map[string]Setting{}
	}
	return flatten("", design)
}

// flatten returns the values in the JSON of a design or of one section. The prefix is empty, or a dot and its name.
func flatten[T any](prefix string, section T) map[string]Setting {
	data, _ := json.Marshal(section) // a design holds nothing that JSON refuses
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	f := flattener{decoder: decoder, settings: map[string]Setting{}}
	f.add(prefix, f.next())
	return f.settings
}

// flattener reads valid JSON into settings.
type flattener struct {
	decoder  *json.Decoder
	settings map[string]Setting
}

func (f flattener) next() json.Token {
	token, _ := f.decoder.Token()
	return token
}

// add reads the value that starts with a token. Its path starts with a dot.
func (f flattener) add(path string, token json.Token) {
	switch token {
	case json.Delim('{'):
		for f.decoder.More() {
			key := fmt.Sprint(f.next())
			f.add(path+"."+key, f.next())
		}
		f.next()
	case json.Delim('['):
		for i := 0; f.decoder.More(); i++ {
			f.addItem(path, i, f.next())
		}
		f.next()
	default:
		f.settings[path[1:]] = Setting{Words: []string{fmt.Sprint(token)}}
	}
}

// addItem makes a plain item a word of its list, and gives any other a path of its own.
func (f flattener) addItem(path string, index int, token json.Token) {
	if _, nested := token.(json.Delim); nested {
		f.add(path+"."+strconv.Itoa(index), token)
		return
	}
	words := f.settings[path[1:]].Words
	words = append(words, fmt.Sprint(token))
	f.settings[path[1:]] = Setting{Words: words, List: true}
}

// VariedPaths returns the paths among a design's settings that came from a choice or an expression.
func VariedPaths(design *spaces.Design, settings map[string]Setting) (paths []string) {
	for _, varied := range design.Varied {
		// A choice may have stood for a section's main key, or for an item of a list.
		list := strings.TrimSuffix(strings.TrimRight(varied, "0123456789"), ".")
		meanings := []string{varied, varied + ".algorithm", varied + ".policy", varied + ".sizes", list, list + ".sizes"}
		for _, path := range meanings {
			if _, ok := settings[path]; ok && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
