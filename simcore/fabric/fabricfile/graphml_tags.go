package fabricfile

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// The limits of an XML file, beside its size.
const (
	maxDepth      = 100
	maxTokenBytes = 16 << 20 // of one tag, comment or run of text
)

// tagHandler is told of each element of an XML file. The line is that on which the tag ends.
type tagHandler interface {
	start(tag xml.StartElement, line int) error
	// end is given the text that stands between the previous tag and the element's end, trimmed.
	end(name, text string, line int) error
}

// tagReader feeds the elements of an XML file to a handler.
type tagReader struct {
	handler tagHandler
	open    []string // the names of the elements that have not ended
	text    []byte   // what has stood since the last tag
}

// readTags returns the line of the first fault with its error.
func readTags(text string, handler tagHandler) (line int, err error) {
	source := &io.LimitedReader{R: strings.NewReader(text)}
	decoder := xml.NewDecoder(source)
	// People type a bare & in a name. This setting would also let tags close out of order, which tagReader refuses.
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	// The text is UTF-8 already, whatever its declaration says of the file.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	r := tagReader{handler: handler}
	for {
		source.N = maxTokenBytes
		token, err := decoder.RawToken()
		line, _ = decoder.InputPos()
		switch {
		case source.N == 0:
			return line, fmt.Errorf("a tag or a text is longer than the limit of %d MiB", maxTokenBytes>>20)
		case err != nil:
			return line, r.explain(err)
		}
		if err := r.take(token, line); err != nil {
			return line, err
		}
	}
}

// explain words an error of the decoder for a user. It returns nil at the proper end of the file.
func (r *tagReader) explain(err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("this is not valid XML: %s", syntax.Msg)
	}
	switch {
	case !errors.Is(err, io.EOF):
		return err
	case len(r.open) > 0:
		return fmt.Errorf("the file ends inside the element %s", input.Quote(r.open[len(r.open)-1]))
	}
	return nil
}

func (r *tagReader) take(token xml.Token, line int) error {
	switch token := token.(type) {
	case xml.CharData:
		r.text = append(r.text, token...)
	case xml.StartElement:
		if len(r.open) == maxDepth {
			return fmt.Errorf("the elements are nested deeper than the limit of %d", maxDepth)
		}
		r.open = append(r.open, token.Name.Local)
		r.text = r.text[:0]
		return r.handler.start(token, line)
	case xml.EndElement:
		name := token.Name.Local
		if len(r.open) == 0 || r.open[len(r.open)-1] != name {
			return fmt.Errorf("%s closes an element that is not the open one", input.Quote("</"+name+">"))
		}
		text := strings.TrimSpace(string(r.text))
		r.open = r.open[:len(r.open)-1]
		r.text = r.text[:0]
		return r.handler.end(name, text, line)
	case xml.Directive:
		if strings.Contains(string(token), "ENTITY") {
			return errors.New("the file declares an entity, and none is ever expanded; write its text in its place")
		}
	}
	return nil
}

// valueOf returns the value of one of a tag's attributes; it is empty if the tag has none of that name.
func valueOf(tag xml.StartElement, name string) string {
	for _, attribute := range tag.Attr {
		if attribute.Name == (xml.Name{Local: name}) {
			return attribute.Value
		}
	}
	return ""
}
