package trace

import (
	"bufio"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/unit"
)

// lines reads a text trace a line at a time. Its getters keep the first error, which ends the reading.
type lines struct {
	scanner *bufio.Scanner
	place   input.Place
	text    string
	err     error
}

func newLines(r io.Reader, source string) *lines {
	l := &lines{scanner: bufio.NewScanner(input.Text(r)), place: input.Place{Source: source}}
	l.scanner.Buffer(nil, maxRecord)
	return l
}

// next moves to the next line that is not blank.
func (l *lines) next() bool {
	for l.err == nil && l.scanner.Scan() {
		l.place.Line++
		if l.place.Line > maxLines {
			l.failf("the file has more than the limit of %d lines", maxLines)
		}
		l.text = strings.TrimSpace(l.scanner.Text())
		if l.text != "" {
			return true
		}
	}
	switch err := l.scanner.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		l.place.Line++
		l.failf("the line is longer than the limit of %d MiB", maxRecord>>20)
	case err != nil:
		l.err = unreadable(input.Place{Source: l.place.Source}, err) // it explains whatever else went wrong
	}
	return false
}

// failf records an error at the present line, unless there is one.
func (l *lines) failf(format string, args ...any) {
	if l.err == nil {
		l.err = l.place.Errorf(format, args...)
	}
}

// whole reads a whole number in a range. On an error it returns least, which is safe to go on with.
func (l *lines) whole(what, word string, least, most int64) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	if err != nil || n < least || n > most {
		l.failf("%s is %s, and must be a whole number from %d to %d", what, input.Quote(word), least, most)
		return least
	}
	return n
}

func (l *lines) bytes(word string) unit.Bytes {
	return unit.Bytes(l.whole("the size", word, 0, maxBytes))
}

// time reads a number of ticks.
func (l *lines) time(word string, tick unit.Time) unit.Time {
	ticks, err := strconv.ParseFloat(word, 64)
	ps := math.Round(ticks * float64(tick))
	if err != nil || !(ps >= 0 && ps <= float64(maxTime)) {
		l.failf("the time is %s, and must be a number from 0 to %d", input.Quote(word), maxTime/tick)
		return 0
	}
	return unit.Time(ps)
}

// appendWords is strings.Fields without a new slice for each line.
func appendWords(words []string, text string) []string {
	for word := range strings.FieldsSeq(text) {
		words = append(words, word)
	}
	return words
}
