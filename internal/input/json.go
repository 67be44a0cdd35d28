package input

import (
	"encoding/json"
	"errors"
	"strings"
)

// JSON reads a text that holds an object into a map.
func JSON[Value any](text, source string, object *map[string]Value) error {
	place := Place{Source: source}
	err := json.Unmarshal([]byte(text), object)
	var syntax *json.SyntaxError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &syntax):
		place.Line = 1 + strings.Count(text[:min(int(syntax.Offset), len(text))], "\n")
		return place.Errorf("this is not valid JSON: %w", err)
	case errors.As(err, new(*json.UnmarshalTypeError)):
		return place.Errorf("the file must hold a JSON object, with its keys between { and }")
	}
	return place.Errorf("%w", err)
}
