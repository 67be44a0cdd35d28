// Package workers has worker processes of the same program do tasks, over their standard input and output. It knows
// neither what a task is nor how a process reaches its machine.
package workers

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"
)

// order is a message to a worker. The first holds Setup, and each later one a task.
type order struct {
	Setup []byte `json:"setup,omitempty"`
	ID    int    `json:"id,omitempty"`
	Task  []byte `json:"task,omitempty"`
}

// reply is a message from a worker. An empty one only shows that it lives.
type reply struct {
	Ready  *offer `json:"ready,omitempty"`
	ID     int    `json:"id,omitempty"`
	Answer []byte `json:"answer,omitempty"`
	// Took is how long the task ran.
	Took time.Duration `json:"took,omitempty"`
	// Unfit says why the worker cannot do the driver's work.
	Unfit string `json:"unfit,omitempty"`
}

// offer is what a worker says of itself once it is set up.
type offer struct {
	Identity
	Program string
	// Memory is the bytes that its tasks may take together.
	Memory int64
}

// Identity is what a worker must have in common with its driver, beside the program.
type Identity struct {
	// Model is the simulator's version, and Study a digest of the study and its files.
	Model int
	Study string
}

// mismatch says how an offer differs from the driver's own, or nothing.
func (o offer) mismatch(driver offer) string {
	switch {
	case o.Model != driver.Model:
		return fmt.Sprintf("its model has version %d, and the driver's %d", o.Model, driver.Model)
	case o.Program != driver.Program:
		return "its program is another build than the driver's"
	case o.Study != driver.Study:
		return "the files that the study names differ from those that the driver read"
	}
	return ""
}

// programDigest hashes the running program, even if its file has been replaced since it started.
func programDigest() (string, error) {
	file, err := os.Open("/proc/self/exe")
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

const (
	// A message is one line, since srun passes on whole lines. The mark tells it from what a prolog or a
	// researcher's code prints.
	mark      = "netdse-remote "
	heartbeat = 10 * time.Second
)

// send writes a message in one call, so that goroutines can share a file.
func send[T order | reply](w io.Writer, message T) error {
	data, err := json.Marshal(message)
	if err == nil {
		_, err = fmt.Fprintf(w, "\n%s%s\n", mark, data)
	}
	return err
}

// receive returns the next message. One that the end of the stream cuts short is none.
func receive[T order | reply](r *bufio.Reader) (message T, err error) {
	for {
		line, err := r.ReadBytes('\n')
		if err != nil {
			return message, err
		}
		if data, marked := bytes.CutPrefix(line, []byte(mark)); marked {
			return message, json.Unmarshal(data, &message)
		}
	}
}
