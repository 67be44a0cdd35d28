package fabricfile

import (
	"errors"
	"fmt"
	"html"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// tagScanner steps through the tags of an XML text without allocating. GraphML takes some 300 bytes for a cable, and encoding/xml
// would spend longer on a large network than inspecting it does.
type tagScanner struct {
	rest string
	open []string
	// line is that of the tag.
	line int
	// name is the tag's, without its namespace. An empty element is both a start and an end.
	name       string
	start, end bool
	attributes string
	// text is what stands before the tag.
	text string
}

func (s *tagScanner) advance(bytes int) string {
	passed := s.rest[:bytes]
	s.rest, s.line = s.rest[bytes:], s.line+strings.Count(passed, "\n")
	return passed
}

// next moves to the next tag, and reports whether there is one.
func (s *tagScanner) next() (bool, error) {
	s.text = ""
	for {
		i := strings.IndexByte(s.rest, '<')
		if i < 0 {
			if len(s.open) > 0 {
				return false, fmt.Errorf("the file ends inside the element %s", input.Quote(s.open[len(s.open)-1]))
			}
			return false, nil
		}
		if text := s.advance(i); s.text == "" {
			s.text = strings.TrimSpace(html.UnescapeString(text))
		}
		if len(s.rest) > 1 && s.rest[1] != '!' && s.rest[1] != '?' {
			return true, s.tag()
		}
		if err := s.skipMarkup(); err != nil {
			return false, err
		}
	}
}

var errUnclosed = errors.New("the file ends inside a tag")

// skipMarkup passes a comment, a declaration or a CDATA section.
func (s *tagScanner) skipMarkup() error {
	const cdata = "<![CDATA["
	closing := ">"
	if strings.HasPrefix(s.rest, "<!--") {
		closing = "-->"
	} else if strings.HasPrefix(s.rest, cdata) {
		closing = "]]>"
	}
	end := strings.Index(s.rest, closing)
	if end < 0 {
		return errUnclosed
	}
	if text, ok := strings.CutPrefix(s.advance(end), cdata); ok {
		s.text = strings.TrimSpace(text)
	}
	s.advance(len(closing))
	return nil
}

func (s *tagScanner) tag() error {
	const deepest = 100
	end := 1
	nameEnd := 0
	quote := byte(0)
	for ; end < len(s.rest) && (s.rest[end] != '>' || quote != 0); end++ {
		switch c := s.rest[end]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c <= ' ' && nameEnd == 0:
			nameEnd = end
		}
	}
	if end == len(s.rest) {
		return errUnclosed
	}
	if nameEnd == 0 {
		nameEnd = end
	}
	tag := s.advance(end + 1)
	name, closes := strings.CutPrefix(tag[1:nameEnd], "/")
	name = strings.TrimSuffix(name, "/")
	s.name = name[strings.IndexByte(name, ':')+1:]
	s.attributes = tag[nameEnd:end]
	s.start = !closes
	s.end = closes || tag[end-1] == '/'
	switch depth := len(s.open); {
	case closes && (depth == 0 || s.open[depth-1] != name):
		return fmt.Errorf("%s closes an element that is not the open one", input.Quote(tag))
	case closes:
		s.open = s.open[:depth-1]
	case depth == deepest:
		return fmt.Errorf("the elements are nested deeper than the limit of %d", deepest)
	case !s.end:
		s.open = append(s.open, name)
	}
	return nil
}

// attribute returns the value of one of the tag's attributes; it is empty if the tag has none of that name.
func (s *tagScanner) attribute(name string) string {
	for rest := s.attributes; ; {
		key, after, _ := strings.Cut(rest, "=")
		after = strings.TrimSpace(after)
		if after == "" {
			return ""
		}
		var value string
		value, rest, _ = strings.Cut(after[1:], after[:1])
		if strings.TrimSpace(key) == name {
			return html.UnescapeString(value)
		}
	}
}
