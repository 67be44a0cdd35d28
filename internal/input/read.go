package input

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes r, which may start with a byte-order mark, into UTF-8.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Read returns the whole Text of r. It refuses more than limit bytes.
func Read(r io.Reader, source string, limit int64) (string, error) {
	text, err := io.ReadAll(io.LimitReader(Text(r), limit+1))
	if err != nil {
		return "", unreadable(source, err)
	}
	if int64(len(text)) > limit {
		return "", tooLarge(source, limit)
	}
	return string(text), nil
}

// ReadFile is Read for the named file.
func ReadFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return "", tooLarge(path, limit)
	}
	return Read(file, path, limit)
}

func tooLarge(source string, limit int64) error {
	return Place{Source: source}.Errorf("the file is larger than the limit of %d MiB", limit>>20)
}

func unreadable(source string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return Place{Source: source}.Errorf("cannot read the file: %w", err)
}
