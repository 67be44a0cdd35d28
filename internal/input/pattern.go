package input

import (
	"regexp"
	"sync"
)

// Pattern returns a regular expression that is compiled when first used. A small simulation takes a few
// milliseconds, in which compiling them all at the start would show.
func Pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
