// Package inline writes declared parameters in the same JSON object as a section's fixed keys, as the study
// file has them.
package inline

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/netdse/netdse/simcore/param"
)

// Marshal returns the object for the struct fixed, followed by the parameters in name order.
func Marshal[T any](fixed T, params param.Values) ([]byte, error) {
	object, err := json.Marshal(fixed)
	if err != nil || len(params) == 0 {
		return object, err
	}
	rest, err := json.Marshal(params)
	if err != nil || len(object) == len("{}") {
		return rest, err
	}
	object[len(object)-1] = ','
	return append(object, rest[1:]...), nil
}

// Unmarshal fills the struct fixed and returns the keys that are none of its fields.
func Unmarshal[T any](data []byte, fixed *T) (param.Values, error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(data, &keys); err != nil {
		return nil, err
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		delete(keys, name)
	}
	params := param.Values{}
	for name, raw := range keys {
		var value param.Value
		if err := json.Unmarshal(raw, &value); err != nil {
			return nil, err
		}
		params[name] = value
	}
	return params, json.Unmarshal(data, fixed)
}
