package unit_test

import (
	"encoding"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/netdse/netdse/simcore/unit"
)

func TestQuantitiesAsPeopleTypeThem(t *testing.T) {
	for _, c := range []struct {
		into       encoding.TextUnmarshaler
		text, want string
	}{
		{new(unit.Time), "4.48 µs", "4.48us"},
		{new(unit.Time), "1,500NS", "1.5us"},
		{new(unit.Time), "1e-3s", "1ms"},
		{new(unit.Time), "100", "needs a unit"},
		{new(unit.Time), "-1ns", "negative"},
		{new(unit.Time), "0,5us", "decimal mark"},
		{new(unit.Time), "1001s", "too large"},
		{new(unit.Bytes), "1.5 kB", "1500B"},
		{new(unit.Bytes), "32kib", "32KiB"},
		{new(unit.Bytes), "1TiB", "1024GiB"},
		{new(unit.Bytes), "4kb", "ambiguous"},
		{new(unit.Bytes), "0.5B", "whole number"},
		{new(unit.Rate), "50 GB/s", "400Gbps"},
		{new(unit.Rate), "50 Gb/s", "50Gbps"},
		{new(unit.Rate), "50GBps", "400Gbps"},
		{new(unit.Rate), "400gbps", "400Gbps"},
		{new(unit.Rate), "1GiB/s", "8.589934592Gbps"},
		{new(unit.Rate), "400 gb/s", "ambiguous"},
		{new(unit.Rate), "400Gpbs", `did you mean "Gbps"`},
	} {
		if err := c.into.UnmarshalText([]byte(c.text)); err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v, want %s", c.text, err, c.want)
		} else if err == nil && fmt.Sprint(c.into) != c.want {
			t.Errorf("%q reads as %v, want %s", c.text, c.into, c.want)
		}
	}
}

func TestTimesReadBackAsWritten(t *testing.T) {
	for seed := range 500 {
		want := unit.Time(rapid.Int64Range(0, 1e15).Example(seed))
		var got unit.Time
		if err := got.UnmarshalText([]byte(want.String())); err != nil || got != want {
			t.Errorf("%d ps is written %s and read as %d: %v", want, want, got, err)
		}
	}
}

func TestNumbersAsPeopleTypeThem(t *testing.T) {
	const indented = " -3"
	for text, want := range map[string]int{
		"1,024": 1024, "1_000_000": 1e6, "1e3": 1000, "8.0": 8, "010": 10, indented: -3,
	} {
		if got, err := unit.ParseInt(text); err != nil || got != want {
			t.Errorf("%q reads as %d with %v, want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", "2.5", "1,02", "0x10", "4KiB", "50%", "1e16"} {
		if got, err := unit.ParseInt(text); err == nil {
			t.Errorf("%q reads as the whole number %d", text, got)
		}
	}
	if got, err := unit.ParseNumber("12.5 %"); got != 0.125 {
		t.Errorf("12.5 %% reads as %v with %v", got, err)
	}
}

func TestAByteTakes20PicosecondsAt400Gbps(t *testing.T) {
	if got := (400 * unit.Gbps).PicosecondsPerByte(); got != 20 {
		t.Errorf("got %v", got)
	}
}
