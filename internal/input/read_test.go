package input_test

import (
	"io"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/testkit"
)

func TestEveryWayOfSavingGivesOneText(t *testing.T) {
	const want = "é\n\nb\n"
	for name, saved := range map[string]string{
		"plain":             want,
		"CRLF":              "é\r\n\r\nb\r\n",
		"CR":                "é\r\rb\r",
		"mixed":             "é\n\rb\r\n",
		"UTF-8 with a mark": "\xef\xbb\xbf" + want,
		"UTF-16LE":          "\xff\xfe\xe9\x00\r\x00\n\x00\n\x00b\x00\n\x00",
		"UTF-16BE":          "\xfe\xff\x00\xe9\x00\n\x00\n\x00b\x00\r",
	} {
		if got, err := input.Read(strings.NewReader(saved), name, 100); got != want {
			t.Errorf("%s: got %q and %v, want %q", name, got, err, want)
		}
		// Reading a byte at a time parts each CR from its LF.
		if got, err := io.ReadAll(iotest.OneByteReader(input.Text(strings.NewReader(saved)))); string(got) != want {
			t.Errorf("%s, a byte at a time: got %q and %v, want %q", name, got, err, want)
		}
	}
}

func TestANoBreakSpaceStaysOnlyBetweenQuotes(t *testing.T) {
	withNoBreak := strings.NewReplacer("~", "\u00a0").Replace
	for typed, want := range map[string]string{
		`rate:~400~Gbps`:           `rate: 400 Gbps`,
		`a:~"my~file",~b:~'x~y'~`:  `a: "my~file", b: 'x~y' `,
		`{a:~it's,~b:~Ann's}`:      `{a: it's, b: Ann's}`,
		"a:~\"open~\nb:~\"c~d\"\n": "a: \"open \nb: \"c~d\"\n",
	} {
		if got := testkit.Must(input.Read(strings.NewReader(withNoBreak(typed)), "s", 100)); got != withNoBreak(want) {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}

func TestAFileOfExactlyTheLimitIsRead(t *testing.T) {
	if got, err := input.ReadFile(testkit.File(t, "f", "12345"), 5); got != "12345" {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestWhatCannotBeReadIsBadInputWithItsCause(t *testing.T) {
	const limit = 1 << 20
	large := strings.Repeat("x", limit+1)
	for path, want := range map[string]string{
		testkit.File(t, "large", large):         "large: the file is larger than the limit of 1 MiB",
		testkit.File(t, "binary", "PK\x00\x03"): "binary: this is not a text file",
		filepath.Join(t.TempDir(), "absent"):    "absent: cannot read the file",
		t.TempDir():                             "cannot read the file",
	} {
		if _, err := input.ReadFile(path, limit); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if _, err := input.Read(strings.NewReader(large), "stdin", limit); !input.IsError(err) {
		t.Errorf("a stream above the limit gives %v", err)
	}
}

func TestSeparator(t *testing.T) {
	for line, want := range map[string]rune{
		"a,b": ',', "a;1,5": ';', "a\t1,5": '\t', "a|b,c": '|', "a b": ' ', "": ' ',
		"a,\tb": ',', "a\t|\tb": '|', "\ta,b\t": ',', "a|x\tb": '\t',
	} {
		if got := input.Separator(line); got != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func TestJSONNamesTheLineOfAFault(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}": "f:3: this is not valid JSON",
		"[1]":             "f: the file must hold a JSON object",
	} {
		var object map[string]int
		if err := input.JSON(text, "f", &object); !input.IsError(err) || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", text, err, want)
		}
	}
}
