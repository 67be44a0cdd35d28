// Package twin counts the paths that cross between the two halves of a twin: the cards of an nD Twin torus
// node, or the chips of a combined switch.
package twin

import (
	"fmt"
	"iter"
	"math/bits"
	"strconv"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// Mask is a wiring: bit p is set if port p is on card 0. On a torus node port 2d leads up dimension d and port
// 2d+1 down it.
type Mask uint64

// Canonical puts the first n of 2n ports on card 0.
func Canonical(n int) Mask { return 1<<n - 1 }

// Card returns the card that holds a port.
func (m Mask) Card(port int) int { return int(^m >> port & 1) }

// opposite returns the port that leads the other way in the same dimension.
func opposite(port int) int { return port ^ 1 }

// Mirror returns the wiring of 2n ports with the cards swapped.
func (m Mask) Mirror(n int) Mask { return ^m & Canonical(2*n) }

// String names the ports on card 0 of a torus node, as in "0+ 0- 1+".
func (m Mask) String() string {
	text := make([]byte, 0, 128)
	for rest := uint64(m); rest != 0; rest &= rest - 1 {
		port := bits.TrailingZeros64(rest)
		text = strconv.AppendInt(text, int64(port/2), 10)
		text = append(text, "+-"[port%2], ' ')
	}
	return string(text[:max(0, len(text)-1)])
}

// SplitDimensions counts the dimensions whose two ports are on different cards.
func (m Mask) SplitDimensions() int {
	const risingPorts = 0x5555555555555555
	return bits.OnesCount64(uint64(m^m>>1) & risingPorts)
}

// CountWirings returns how many masks Wirings yields.
func CountWirings(n int, mirrors bool) float64 {
	count := 1.0
	for i := range n {
		count = count * float64(n+i+1) / float64(i+1)
	}
	if mirrors {
		return count
	}
	return count / 2
}

// Wirings yields the masks that put n of 2n ports on card 0, rising. Without mirrors it leaves out those that
// only swap the cards of another, by keeping port 0 on card 0.
func Wirings(n int, mirrors bool) iter.Seq[Mask] {
	return func(yield func(Mask) bool) {
		for m := Canonical(n); m <= Canonical(n).Mirror(n); {
			if (mirrors || m&1 != 0) && !yield(m) {
				return
			}
			carried := m + m&-m // the next larger number with as many bits set
			m = carried | (m^carried)>>(bits.TrailingZeros64(uint64(m))+2)
		}
	}
}

// ParseMasks reads one wiring by card 0's ports ("0+ 0- 1+", or "X+ X- Y+"), or one or more by their numbers.
func ParseMasks(text string) ([]Mask, error) {
	var named Mask
	var numbered []Mask
	isSeparator := func(r rune) bool { return r == ' ' || r == ',' }
	for _, word := range strings.FieldsFunc(strings.ToLower(text), isSeparator) {
		if number, err := strconv.ParseUint(word, 10, 64); err == nil {
			numbered = append(numbered, Mask(number))
			continue
		}
		port, ok := parsePort(word)
		if !ok {
			return nil, fmt.Errorf("%s is not a port, such as 0+ or 2-", input.Quote(word))
		}
		if named.Card(port) == 0 {
			return nil, fmt.Errorf("port %s is listed twice", word)
		}
		named |= 1 << port
	}
	switch {
	case named != 0 && numbered == nil:
		return []Mask{named}, nil
	case named == 0 && numbered != nil:
		return numbered, nil
	}
	return nil, fmt.Errorf("%s is neither a list of ports nor a mask", input.Quote(text))
}

// parsePort reads a word such as "2-" or "z-".
func parsePort(word string) (port int, ok bool) {
	name := word[:len(word)-1]
	way := strings.Index("+-", word[len(word)-1:])
	if way < 0 {
		return 0, false
	}
	if letter := strings.Index("xyz", name); len(name) == 1 && letter >= 0 {
		return 2*letter + way, true
	}
	dimension, err := strconv.ParseUint(name, 10, 5)
	return 2*int(dimension) + way, err == nil
}

// Check reports a mask that does not put n of 2n ports on card 0.
func (m Mask) Check(n int) error {
	if m > Canonical(2*n) {
		highest := (bits.Len64(uint64(m)) - 1) / 2
		return fmt.Errorf("the wiring %q names dimension %d, but the dimensions are 0 to %d", m.String(), highest, n-1)
	}
	if count := bits.OnesCount64(uint64(m)); count != n {
		return fmt.Errorf("the wiring %q puts %d ports on card 0, but in %d dimensions each card has %d",
			m.String(), count, n, n)
	}
	return nil
}
