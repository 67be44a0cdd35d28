package document

import (
	"strings"

	"github.com/goccy/go-yaml/token"

	"github.com/netdse/netdse/internal/input"
)

// MaxValues is the most values that one file may hold. Aliases count as what they expand to.
const MaxValues = 500_000

// The other limits of one file.
const (
	maxDepth    = 64
	maxKeys     = 1000 // of one mapping
	maxKeyBytes = 1000 // of a key and those above it
	maxEmpty    = 1000
)

func tooMany(place input.Place) error {
	return place.Errorf("the file holds more than the limit of %d values, with its aliases expanded", MaxValues)
}

func tooDeep(place input.Place) error {
	return place.Errorf("values are nested deeper than the limit of %d levels", maxDepth)
}

func secondDocument(place input.Place) error {
	return place.Errorf("a second document starts here; a file holds one")
}

// writtenValues estimates a text's values from its punctuation, since the lexer takes 200 bytes for each token.
func writtenValues(text string) (count int) {
	// A colon counts twice, for its key and its value.
	for _, mark := range []string{",", "[", "{", ":", ":", "- ", "-\n", "?", "&", "!"} {
		count += strings.Count(text, mark)
	}
	return count
}

// level is a list or a mapping that is still open.
type level struct {
	column int // 0 inside brackets
	isList bool
	keys   int
	// above is the length of the keys that lead here, and key that of the latest of its own.
	above, key int
}

// outline follows the nesting of tokens. The parser's time or memory grows with the square of each thing that it
// limits.
type outline struct {
	open             []level
	brackets         int
	empty, documents int
}

func (r *reader) checkTokens(tokens token.Tokens) error {
	var o outline
	var previous *token.Token
	for _, t := range tokens {
		if t.Type == token.CommentType {
			continue
		}
		place := r.place(t.Position)
		if o.brackets == 0 && r.layout.mixed(t.Position.Line) {
			return place.Errorf("this line and the one above are indented differently, with tabs and with spaces, " +
				"so the nesting is unclear; use spaces in both")
		}
		if err := o.add(t, previous, place); err != nil {
			return err
		}
		previous = t
	}
	return nil
}

func (o *outline) add(t, previous *token.Token, place input.Place) error {
	const mostMarkers = 100 // a few empty documents do no harm
	if previous != nil && o.leavesEmpty(previous, t) {
		o.empty++
	}
	switch t.Type {
	case token.DocumentHeaderType, token.DocumentEndType:
		o.documents++
	case token.SequenceStartType, token.MappingStartType:
		o.brackets++
		o.push(level{isList: t.Type == token.SequenceStartType})
	case token.SequenceEndType, token.MappingEndType:
		if o.brackets > 0 {
			o.brackets--
			o.open = o.open[:len(o.open)-1]
		}
	case token.SequenceEntryType:
		o.enter(t.Position.Column, true)
	case token.MappingValueType:
		if previous == nil {
			break
		}
		in := o.enter(previous.Position.Column, false)
		in.keys++
		in.key = len(previous.Value)
		if in.keys > maxKeys && !in.isList {
			return place.Errorf("a mapping has more than the limit of %d keys", maxKeys)
		}
		if in.above+in.key > maxKeyBytes {
			return place.Errorf("the key %s, with those above it, is longer than the limit of %d characters",
				input.Quote(previous.Value), maxKeyBytes)
		}
	}
	switch {
	case len(o.open) > maxDepth:
		return tooDeep(place)
	case o.empty > maxEmpty:
		return place.Errorf("more than the limit of %d values are left empty; write null", maxEmpty)
	case o.documents > mostMarkers:
		return secondDocument(place)
	}
	return nil
}

// leavesEmpty reports whether a colon or a dash has no value before the next token.
func (o *outline) leavesEmpty(mark, next *token.Token) bool {
	if len(o.open) == 0 {
		return false
	}
	in := o.open[len(o.open)-1]
	isColon := mark.Type == token.MappingValueType
	if o.brackets > 0 {
		entryEnds := next.Type == token.CollectEntryType || next.Type == token.MappingEndType
		isBareKey := mark.Prev != nil &&
			(mark.Prev.Type == token.CollectEntryType || mark.Prev.Type == token.MappingStartType)
		return entryEnds && !in.isList && (isColon || isBareKey)
	}
	if !isColon && mark.Type != token.SequenceEntryType || next.Position.Line == mark.Position.Line {
		return false
	}
	startsItsList := !in.isList && next.Type == token.SequenceEntryType
	return next.Position.Column < in.column || next.Position.Column == in.column && !startsItsList
}

// enter returns the list or the mapping to which an entry in a column belongs. A list may stand in the column of its
// key.
func (o *outline) enter(column int, isList bool) *level {
	for ; len(o.open) > 0; o.open = o.open[:len(o.open)-1] {
		in := &o.open[len(o.open)-1]
		if o.brackets > 0 || in.column == column && in.isList == isList {
			return in
		}
		if in.column < column || in.column == column && isList {
			break
		}
	}
	return o.push(level{column: column, isList: isList})
}

func (o *outline) push(l level) *level {
	if len(o.open) > 0 {
		outer := o.open[len(o.open)-1]
		l.above = outer.above + outer.key
	}
	o.open = append(o.open, l)
	return &o.open[len(o.open)-1]
}
