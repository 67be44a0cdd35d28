package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text decodes r, which may start with a byte-order mark, into UTF-8 in which every line ends with LF alone.
func Text(r io.Reader) io.Reader {
	return &lineFeedReader{text: transform.NewReader(r, unicode.BOMOverride(unicode.UTF8.NewDecoder()))}
}

// lineFeedReader turns each CRLF, and each CR alone, into LF.
type lineFeedReader struct {
	text    io.Reader
	afterCR bool // the last byte that was read is a CR
}

func (r *lineFeedReader) Read(p []byte) (int, error) {
	n, err := r.text.Read(p)
	if !r.afterCR && bytes.IndexByte(p[:n], '\r') < 0 {
		return n, err
	}
	kept := p[:0]
	for _, c := range p[:n] {
		switch {
		case c == '\r':
			kept = append(kept, '\n')
		case c != '\n' || !r.afterCR:
			kept = append(kept, c)
		}
		r.afterCR = c == '\r'
	}
	return len(kept), err
}

// Read returns the whole Text of r, and refuses more than limit bytes. The source names it in messages. A no-break
// space, which web pages and word processors write, becomes a plain one unless it stands between quotes, where it may
// be part of a path.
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
	size, err := io.Copy(&text, io.LimitReader(Text(r), limit+1))
	switch {
	case err != nil:
		return "", unreadable(source, err)
	case size > limit:
		return "", tooLarge(source, limit)
	case strings.Contains(text.String(), "\x00"):
		return "", Place{Source: source}.Errorf("this is not a text file; save it as plain text or CSV, in UTF-8")
	}
	return plainOutsideQuotes(text.String()), nil
}

const noBreakSpace = "\u00a0"

// PlainSpaces turns every no-break space into a plain one.
func PlainSpaces(text string) string { return strings.ReplaceAll(text, noBreakSpace, " ") }

// quotedText matches text between quotes on one line. A quote that follows a letter or a digit is an apostrophe.
var quotedText = Pattern(`\B"[^"\n]*"|\B'[^'\n]*'`)

func plainOutsideQuotes(text string) string {
	if !strings.Contains(text, noBreakSpace) {
		return text
	}
	var plain strings.Builder
	for {
		quoted := quotedText().FindStringIndex(text)
		if quoted == nil {
			return plain.String() + PlainSpaces(text)
		}
		plain.WriteString(PlainSpaces(text[:quoted[0]]))
		plain.WriteString(text[quoted[0]:quoted[1]])
		text = text[quoted[1]:]
	}
}

func tooLarge(source string, limit int64) error {
	return Place{Source: source}.Errorf("the file is larger than the limit of %d MiB", limit>>20)
}

func unreadable(source string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return Place{Source: source}.Errorf("cannot read the file: %w", err)
}
