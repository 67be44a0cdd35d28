package eval

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/netdse/netdse/simcore/model"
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
	if _, err := strconv.Atoi(strings.Join(s.Words[:min(1, len(s.Words))], "")); err == nil {
		return strings.Join(s.Words, "x")
	}
	return strings.Join(s.Words, " ")
}

// Settings returns a design's values by their dotted paths, such as "topology.k".
func Settings(design *spaces.Design) map[string]Setting {
	settings := map[string]Setting{}
	if design == nil {
		return settings
	}
	data, _ := json.Marshal(design) // a design holds nothing that JSON refuses
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var add func(path string, token json.Token)
	next := func() json.Token {
		token, _ := decoder.Token()
		return token
	}
	add = func(path string, token json.Token) {
		bracket, nested := token.(json.Delim)
		if !nested {
			settings[path[1:]] = Setting{Words: []string{fmt.Sprint(token)}}
			return
		}
		for i := 0; decoder.More(); i++ {
			item := next()
			if bracket == '{' {
				add(path+"."+fmt.Sprint(item), next())
			} else if _, nested := item.(json.Delim); nested {
				add(path+"."+strconv.Itoa(i), item)
			} else {
				settings[path[1:]] = Setting{Words: append(settings[path[1:]].Words, fmt.Sprint(item)), List: true}
			}
		}
		next()
	}
	add("", next())
	return settings
}

// VariedPaths returns the paths among a design's settings that came from a choice or an expression.
func VariedPaths(design *spaces.Design, settings map[string]Setting) (paths []string) {
	for _, varied := range design.Varied {
		// A choice may have stood for a section's main key, or for an item of a list.
		list := strings.TrimSuffix(strings.TrimRight(varied, "0123456789"), ".")
		for _, path := range []string{varied, varied + ".algorithm", varied + ".policy", varied + ".sizes", list, list + ".sizes"} {
			if _, ok := settings[path]; ok && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// choices returns Result.Choices. Fitting may have put other keys of the topology in place of those chosen.
func (c *Candidate) choices(settings map[string]Setting) map[string]string {
	if c.Design == nil {
		return nil
	}
	choices := map[string]string{"topology.family": c.Design.Topology.Family}
	maps.Copy(choices, c.Design.Variables)
	if c.Design.Variant != "" {
		choices["variant"] = c.Design.Variant
	}
	for _, path := range VariedPaths(c.Design, settings) {
		choices[path] = c.shown(path, settings)
	}
	if slices.ContainsFunc(c.Design.Varied, func(path string) bool { return strings.HasPrefix(path, "topology.") && choices[path] == "" }) {
		asked := Settings(c.asked)
		for _, path := range VariedPaths(c.asked, asked) {
			if strings.HasPrefix(path, "topology.") && choices[path] == "" {
				choices[path] = asked[path].String()
			}
		}
	}
	return choices
}

// shown writes a setting for a label or a choice, with a bandwidth in bytes a second if it was typed so.
func (c *Candidate) shown(path string, settings map[string]Setting) string {
	return cmp.Or(c.Design.ByteRates[path], settings[path].String())
}

// selfNaming lists the keys whose values need no name in a label.
var selfNaming = []string{"routing.algorithm", "power.policy", "power.profile", "workload.pattern", "link.rate", "qos.scheduler", "switch.preset", "switch.architecture"}

func (c *Candidate) label(settings map[string]Setting) string {
	d := c.Design
	if d == nil {
		return "no design"
	}
	var words []string
	if d.Variant != "" {
		words = append(words, d.Variant+":")
	}
	words = append(words, d.Topology.Family, c.shape)
	for _, path := range VariedPaths(d, settings) {
		word := shortName(path, settings) + "=" + c.shown(path, settings)
		switch {
		case path == "topology.family" || path == "switch.architecture" && d.Switch.Architecture != model.Hierarchical || strings.HasSuffix(path, ".load"):
		case path == "topology.radix" && !strings.Contains(c.shape, word):
			words = append(words, word)
		case strings.HasPrefix(path, "topology.") && c.err == nil:
		case slices.Contains(selfNaming, path):
			words = append(words, c.shown(path, settings))
		case !strings.Contains(c.shape, word):
			words = append(words, word)
		}
	}
	const longestWord = 60
	for i, word := range words {
		if runes := []rune(word); len(runes) > longestWord {
			words[i] = string(runes[:longestWord]) + "…"
		}
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

// shortName drops the section from a path, unless other sections have the same key.
func shortName(path string, settings map[string]Setting) string {
	if dot := strings.LastIndex(path, "."); dot > 0 && strings.Count(path, ".") > 1 { // of a class or a job
		if name, ok := settings[path[:dot]+".name"]; ok {
			return name.String() + path[dot:]
		}
	}
	if tier, ok := strings.CutPrefix(path, "link.tiers."); ok {
		return tier
	}
	_, key, _ := strings.Cut(strings.TrimSuffix(path, ".sizes"), ".")
	if key == "" || key == "latency" || key == "seed" {
		return path
	}
	return key
}
