// Package journal stores finished simulations in an append-only JSON Lines file, which one process holds at a time.
package journal

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/netdse/netdse/internal/output"
	"github.com/netdse/netdse/internal/version"
	"github.com/netdse/netdse/simcore/model"
)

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

	path  string
	known map[string]model.Counters
	lock  *flock.Flock
	mutex sync.Mutex
	file  *os.File
	// size counts the bytes of whole lines. torn says that part of a line follows them, and unended that the last
	// lacks only its line feed.
	size          int64
	torn, unended bool
	synced        time.Time
}

func newJournal(path string) *Journal {
	return &Journal{path: path, known: map[string]model.Counters{}, synced: time.Now()}
}

// ErrInUse says that another process holds the journal.
var ErrInUse = errors.New("another run is using it")

// Open creates a journal or reads the one that is there. The lock ends with the process, however that ends.
func Open(path string) (*Journal, error) {
	j := newJournal(path)
	// NFS locks only a file that is open for writing. Those with whom the folder is shared must be able to open it too.
	j.lock = flock.New(path+".lock", flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	locked, err := j.lock.TryLock()
	if err != nil {
		const advice = "choose a folder in which files can be written and locked, with --out"
		return nil, fmt.Errorf("locking the journal: %w; %s", err, advice)
	}
	if !locked {
		return nil, ErrInUse
	}
	if j.file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o666); err != nil {
		return nil, errors.Join(err, j.lock.Unlock())
	}
	if err = j.read(j.file); err == nil && j.size == 0 {
		err = j.write(line{Format: version.Journal})
	}
	if err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

// write appends a line in one write, after cutting off what a kill or a full disk has left of another.
func (j *Journal) write(l line) error {
	const syncEvery = 5 * time.Second // a kill loses nothing without it, but a power cut would
	data, err := json.Marshal(l)
	if err != nil {
		return fmt.Errorf("writing %s: %w", j.path, err)
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.torn {
		if err := os.Truncate(j.path, j.size); err != nil { // Windows cannot truncate through a file that appends
			return output.Failure(j.path, err)
		}
	}
	data = append(data, '\n')
	if j.unended {
		data = append([]byte{'\n'}, data...)
	}
	_, err = j.file.Write(data)
	j.torn = err != nil
	if j.torn {
		return output.Failure(j.path, err)
	}
	j.size += int64(len(data))
	j.unended = false
	if time.Since(j.synced) < syncEvery {
		return nil
	}
	j.synced = time.Now()
	return output.Failure(j.path, j.file.Sync())
}

// Load returns a simulation that the file held when it was opened.
func (j *Journal) Load(key string) (model.Counters, bool) {
	counters, ok := j.known[key]
	return counters, ok
}

// Save appends a simulation.
func (j *Journal) Save(key, design string, counters model.Counters) error {
	if err := j.write(line{Key: key, Design: design, Model: model.Version, Counters: &counters}); err != nil {
		return fmt.Errorf("%w; the simulations before this one are kept, and the same command resumes", err)
	}
	return nil
}

// Close flushes the file to its disk and lets other processes open it.
func (j *Journal) Close() error { return errors.Join(j.file.Sync(), j.file.Close(), j.lock.Unlock()) }
