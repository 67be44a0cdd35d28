package param

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"sync"
)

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

// FileDigests identifies the contents of the files that the values name, by parameter, so that a changed file is a new
// design. It is nil if they name none. A path that is no readable, regular file has an empty digest, and is left to
// its reader to report.
func (vs Values) FileDigests() (digests map[string]string) {
	type digestKey struct{}
	for name, value := range vs {
		if value.kind != PathKind {
			continue
		}
		if digests == nil {
			digests = map[string]string{}
		}
		digests[name], _ = Read(value, digestKey{}, digestOf)
	}
	return digests
}

func digestOf(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)), nil
}
