package param

import (
	"encoding/json"
	"reflect"
	"strings"
)

// MarshalInline returns one JSON object with a section's fixed keys and then its declared parameters in name order,
// as the study file has them.
func MarshalInline[T any](fixed T, params Values) ([]byte, error) {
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

// UnmarshalInline fills the struct fixed and returns the keys that are none of its fields.
func UnmarshalInline[T any](data []byte, fixed *T) (Values, error) {
	var keys map[string]json.RawMessage
	if err := json.Unmarshal(data, &keys); err != nil {
		return nil, err
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[T]()) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		delete(keys, name)
	}
	params := Values{}
	for name, raw := range keys {
		var value Value
		if err := json.Unmarshal(raw, &value); err != nil {
			return nil, err
		}
		params[name] = value
	}
	return params, json.Unmarshal(data, fixed)
}
