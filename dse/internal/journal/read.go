package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/internal/version"
)

// Started reports whether there is a journal at a path, however little is left of it. Some other program's file there
// is an error.
func Started(path string) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	err = identify(path, bufio.NewReader(file))
	return err == nil, err
}

// Read returns what a journal holds, for Load alone. It changes nothing, and so needs no lock.
func Read(path string) (*Journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	j := newJournal(path)
	return j, j.read(file)
}

// decode returns the zero line for one that is damaged.
func decode(data []byte) line {
	var l line
	if json.Unmarshal(data, &l) != nil {
		return line{}
	}
	return l
}

func (l line) isHeader() bool { return l.Format > 0 }

func (l line) isSimulation() bool { return l.Counters != nil && l.Counters.Status != "" }

// isCutHeader reports whether a line is the start of the header, or nothing. A power cut may have put zeros after it,
// and an editor a line end.
func isCutHeader(data []byte) bool {
	header, _ := json.Marshal(line{Format: version.Journal})
	return bytes.HasPrefix(header[:len(header)-1], bytes.TrimRight(data, "\x00\r\n"))
}

// identify returns a bad-input error unless a file is a journal that this program can read. One whose header is damaged
// is known by the simulation that follows, or by having nothing but what is left of the header.
func identify(path string, reader *bufio.Reader) error {
	var starts [2][]byte
	for i := range starts {
		var err error
		starts[i], err = reader.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
	}
	first := decode(starts[0])
	second := decode(starts[1])
	place := input.Place{Source: path, Line: 1}
	if format := max(first.Format, second.Format); format > version.Journal {
		return place.Errorf("the journal has format %d, from a later netdse; this one reads up to format %d",
			format, version.Journal)
	}
	hasWholeLine := first.isHeader() || first.isSimulation() || second.isHeader() || second.isSimulation()
	if hasWholeLine || isCutHeader(starts[0]) && len(starts[1]) == 0 {
		return nil
	}
	return place.Errorf("this is not a netdse journal; move it away, or choose another folder with --out")
}

// read takes in the lines of a file. It passes over those that are damaged, and notes a last one that is torn.
func (j *Journal) read(file io.ReadSeeker) error {
	if err := identify(j.path, bufio.NewReader(file)); err != nil {
		return err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	reader := bufio.NewReader(file)
	for number := 1; ; number++ {
		data, err := reader.ReadBytes('\n')
		if err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		if len(data) == 0 {
			return nil
		}
		_, err = reader.Peek(1)
		last := errors.Is(err, io.EOF)
		ended := bytes.HasSuffix(data, []byte("\n"))
		l := decode(data)
		switch {
		case l.isHeader(): // also of a second journal that was appended to the first
		case l.isSimulation():
			j.known[l.Key] = *l.Counters
		case !ended || last && number == 1:
			j.torn = true
			return nil
		case number == 1 && isCutHeader(data): // it costs no simulation
		default:
			j.Damaged = append(j.Damaged, number)
		}
		j.size += int64(len(data))
		j.unended = !ended
	}
}
