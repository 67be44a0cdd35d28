package fabricfile

import (
	"strings"
	"unicode"
)

// dotToken is a word or a mark of Graphviz's language. Its text is empty at the end of the file.
type dotToken struct {
	text string
	// isID says that it is a name or a value, and quoted that it cannot be a keyword.
	isID, quoted bool
	line         int
}

// is reports whether the token is a mark or a keyword.
func (t dotToken) is(text string) bool { return !t.quoted && strings.EqualFold(t.text, text) }

// dotScanner cuts a text into tokens.
type dotScanner struct {
	rest string
	line int
}

func (s *dotScanner) take(length int) string {
	taken := s.rest[:length]
	s.rest = s.rest[length:]
	s.line += strings.Count(taken, "\n")
	return taken
}

// skipPast drops the text up to and with a mark, or all of it.
func (s *dotScanner) skipPast(mark string) {
	_, after, _ := strings.Cut(s.rest, mark)
	s.take(len(s.rest) - len(after))
}

func (s *dotScanner) skipComments() {
	for {
		s.take(len(s.rest) - len(strings.TrimLeftFunc(s.rest, unicode.IsSpace)))
		switch {
		case strings.HasPrefix(s.rest, "//"), strings.HasPrefix(s.rest, "#"):
			s.skipPast("\n")
		case strings.HasPrefix(s.rest, "/*"):
			s.skipPast("*/")
		default:
			return
		}
	}
}

var dotUnescapes = strings.NewReplacer(`\"`, `"`, `\\`, `\`, "\\\n", "", "&amp;", "&")

func (s *dotScanner) next() dotToken {
	s.skipComments()
	t := dotToken{line: s.line + 1}
	switch {
	case s.rest == "":
	case strings.HasPrefix(s.rest, "--"), strings.HasPrefix(s.rest, "->"):
		t.text = s.take(2)
	case s.rest[0] == '"' || s.rest[0] == '<':
		length := enclosedLength(s.rest)
		if length == 0 { // it is never closed, which leaves a mark that no statement takes
			t.text = s.take(1)
			break
		}
		t.text = dotUnescapes.Replace(s.take(length)[1 : length-1])
		t.isID = true
		t.quoted = true
	default:
		length := wordLength(s.rest)
		t.isID = length > 0
		t.text = s.take(max(1, length))
	}
	return t
}

// enclosedLength returns the length of the quoted string or the HTML that starts a text, or 0 if it has no end.
func enclosedLength(text string) int {
	depth := 1
	isHTML := text[0] == '<'
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case !isHTML && c == '\\':
			i++
		case isHTML && c == '<':
			depth++
		case isHTML && c == '>', !isHTML && c == '"':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return 0
}

func wordLength(text string) int {
	for i, c := range text {
		isPart := c == '_' || c == '.' || c == '-' && i == 0 || unicode.IsLetter(c) || unicode.IsDigit(c)
		if !isPart {
			return i
		}
	}
	return len(text)
}
