package param

import "sync"

// file holds what has been made of the contents of a path.
type file struct{ made sync.Map }

// Path returns the value of a PathKind parameter. Its copies share what Read makes of the file.
func Path(path string) Value { return Value{set: true, kind: PathKind, text: path, file: new(file)} }

// Read returns what read makes of the file that a value names. It calls read once for each key, however many designs
// of a study ask and whenever they do. Calls with equal keys must ask for the same type.
func Read[K comparable, T any](v Value, key K, read func(path string) (T, error)) (T, error) {
	if v.file == nil { // the text of a stored design
		return read(v.text)
	}
	once, _ := v.file.made.LoadOrStore(key, sync.OnceValues(func() (T, error) { return read(v.text) }))
	return once.(func() (T, error))()
}
