// Package input holds what every reader of users' files shares: reading text, errors that carry their
// place, and spelling suggestions.
package input

import (
	"errors"
	"fmt"
)

// Place is a position in a file or a command-line argument. Line and Column count from 1; 0 is unknown.
type Place struct {
	Source       string
	Line, Column int
}

// String writes the place as compilers do: "study.yaml:3:14".
func (p Place) String() string {
	switch {
	case p.Line == 0:
		return p.Source
	case p.Column == 0:
		return fmt.Sprintf("%s:%d", p.Source, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.Source, p.Line, p.Column)
}

// Errorf returns an Error at this place.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{Place: p, Cause: fmt.Errorf(format, args...)}
}

// Error is a fault in what the user gave, as opposed to a failure of the run.
type Error struct {
	Place Place
	Cause error
}

// Error returns the message, with the place in front if there is one.
func (e *Error) Error() string {
	if e.Place.Source == "" {
		return e.Cause.Error()
	}
	return e.Place.String() + ": " + e.Cause.Error()
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an Error that has no single place.
func Errorf(format string, args ...any) error {
	return Place{}.Errorf(format, args...)
}

// IsError reports whether err is, or wraps, an Error.
func IsError(err error) bool {
	var e *Error
	return errors.As(err, &e)
}

// Quote quotes users' text for a message, cut to a readable length.
func Quote(text string) string {
	const longest = 60
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return fmt.Sprintf("%q", text)
}
