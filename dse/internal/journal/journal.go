// Package journal stores finished simulations in an append-only JSON Lines file, which one process holds at a time.
package journal

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/simcore/model"
)

// Format is the version of the file's layout.
const Format = 1

// line is one line of the file. The first gives the format, and each other one simulation.
type line struct {
	Format int `json:"netdse_journal,omitempty"`

	Key      string          `json:"key,omitempty"`
	Design   string          `json:"design,omitempty"`
	Model    int             `json:"model,omitempty"`
	Counters *model.Counters `json:"counters,omitempty"`
}

// Journal is an open file and what it held when it was opened. It is safe for concurrent use.
type Journal struct {
	// Damaged lists the lines that could not be read. Their simulations will be run again.
	Damaged []int

	known map[string]model.Counters
	lock  *flock.Flock
	mutex sync.Mutex
	file  *os.File
}

// ErrInUse says that another process holds the journal.
var ErrInUse = errors.New("another run is using it")

// Open creates a journal or reads the one that is there. The lock ends with the process, however that ends.
func Open(path string) (j *Journal, err error) {
	j = &Journal{known: map[string]model.Counters{}, lock: flock.New(path + ".lock")}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, ErrInUse
	}
	if j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, errors.Join(err, j.lock.Unlock())
	}
	if err := j.read(j.file, path); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// Read returns what a journal holds, for Load alone. It changes nothing, and so needs no lock.
func Read(path string) (*Journal, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	j := &Journal{known: map[string]model.Counters{}}
	return j, j.read(file, path)
}

func (j *Journal) read(file io.Reader, path string) error {
	reader := bufio.NewReader(file)
	var whole int64 // the bytes in finished lines
	for number := 1; ; number++ {
		data, err := reader.ReadBytes('\n')
		switch ended := errors.Is(err, io.EOF); {
		case ended && j.file == nil:
			return nil
		case ended:
			return j.finish(whole, data, path)
		case err != nil:
			return err
		}
		whole += int64(len(data))
		var l line
		err = json.Unmarshal(data, &l)
		switch place := (input.Place{Source: path, Line: number}); {
		case number == 1 && l.Format > Format:
			return place.Errorf("the journal has format %d, from a later netdse; this one reads up to format %d", l.Format, Format)
		case number == 1 && l.Format < 1:
			return notAJournal(path)
		case number == 1:
		case err != nil || l.Counters == nil || l.Counters.Status == "":
			j.Damaged = append(j.Damaged, number)
		default:
			j.known[l.Key] = *l.Counters
		}
	}
}

func notAJournal(path string) error {
	return input.Place{Source: path, Line: 1}.Errorf("this is not a netdse journal; move it away, or choose another folder with --out")
}

// finish cuts off a last line that a kill has torn, and starts an empty file.
func (j *Journal) finish(whole int64, torn []byte, path string) error {
	if len(torn) > 0 {
		header, _ := json.Marshal(line{Format: Format})
		if whole == 0 && string(torn) != string(header[:min(len(header), len(torn))]) {
			return notAJournal(path)
		}
		if err := os.Truncate(path, whole); err != nil {
			return err
		}
	}
	if whole > 0 {
		return nil
	}
	return j.write(line{Format: Format})
}

func (j *Journal) write(l line) error {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if err := json.NewEncoder(j.file).Encode(l); err != nil {
		return fmt.Errorf("writing the journal: %w", err)
	}
	return nil
}

// Load returns a simulation that the file held when it was opened.
func (j *Journal) Load(key string) (model.Counters, bool) {
	counters, ok := j.known[key]
	return counters, ok
}

// Save appends a simulation, in one write.
func (j *Journal) Save(key, design string, counters model.Counters) error {
	return j.write(line{Key: key, Design: design, Model: model.Version, Counters: &counters})
}

// Close flushes the file to its disk and lets other processes open it.
func (j *Journal) Close() error { return errors.Join(j.file.Sync(), j.file.Close(), j.lock.Unlock()) }
