package input

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes r, which may start with a byte-order mark, into UTF-8.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))
}

// Read returns the whole Text of r. It refuses more than limit bytes.
func Read(r io.Reader, source string, limit int64) (string, error) {
	return read(r, source, limit, 0)
}

// ReadFile is Read for the named file.
func ReadFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", unreadable(path, err)
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", unreadable(path, err)
	}
	if info.Size() > limit {
		return "", tooLarge(path, limit)
	}
	return read(file, path, limit, int(info.Size()))
}

func read(r io.Reader, source string, limit int64, expected int) (string, error) {
	var text strings.Builder
	text.Grow(expected)
	switch size, err := io.Copy(&text, io.LimitReader(Text(r), limit+1)); {
	case err != nil:
		return "", unreadable(source, err)
	case size > limit:
		return "", tooLarge(source, limit)
	case strings.Contains(text.String(), "\x00"):
		return "", Place{Source: source}.Errorf("this is not a text file; save it as plain text or CSV, in UTF-8")
	}
	return strings.ReplaceAll(text.String(), "\u00a0", " "), nil // as web pages and word processors write spaces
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
