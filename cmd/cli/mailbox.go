package cli

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/netdse/netdse/dse"
)

// request is the command that a submitted job repeats, inside its allocation.
type request struct {
	Dir   string
	Args  []string
	Study studyCopy
}

// mailbox is the folder, among the results, through which a job and the command that submitted it talk.
type mailbox string

// The files of a mailbox. The job writes its exit code last.
const requestFile, stdoutFile, stderrFile, codeFile = "request", "stdout", "stderr", "exit-code"

func (m mailbox) path(name string) string { return filepath.Join(string(m), name) }

func newMailbox(out string) (mailbox, error) {
	folder, err := dse.OpenFolder(out) // so that no job waits in the queue only to find it unusable
	if err != nil {
		return "", err
	}
	if err := folder.Close(); err != nil {
		return "", err
	}
	absolute, err := filepath.Abs(out)
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(absolute, "slurm-")
	return mailbox(dir), err
}

// remove is for a mailbox that no job can need any more.
func (m mailbox) remove() {
	_ = os.RemoveAll(string(m)) // one that stays only takes room
}

// leftAdvice is what to say of a mailbox whose job is not known to have ended.
func (m mailbox) leftAdvice() string {
	return fmt.Sprintf("the job may still run, and will then leave its %s and %s in %s", stdoutFile, stderrFile, m)
}

// post leaves a request for the job, and makes the files in which it answers.
func (m mailbox) post(r request) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(r); err != nil {
		return err
	}
	err := os.WriteFile(m.path(requestFile), data.Bytes(), 0o600)
	// A network file system can be slow to show a new file, but shows what is in a known one when that is opened.
	for _, name := range []string{stdoutFile, stderrFile, codeFile} {
		err = errors.Join(err, os.WriteFile(m.path(name), nil, 0o600))
	}
	return err
}

// request returns what was posted.
func (m mailbox) request() (r request, _ error) {
	data, err := os.ReadFile(m.path(requestFile))
	if err != nil {
		return r, err
	}
	err = gob.NewDecoder(bytes.NewReader(data)).Decode(&r)
	return r, err
}

// relay copies a file from an offset on, and returns the next offset.
func (m mailbox) relay(w io.Writer, name string, offset int64) (int64, error) {
	file, err := os.Open(m.path(name))
	if err != nil {
		return offset, err
	}
	defer file.Close()
	if _, err := file.Seek(offset, io.SeekStart); err != nil {
		return offset, err
	}
	n, err := io.Copy(w, file)
	return offset + n, err
}

// setExitCode ends the code with a full stop, so that a part of it is never read for the whole.
func (m mailbox) setExitCode(code int) error {
	return os.WriteFile(m.path(codeFile), fmt.Appendf(nil, "%d.\n", code), 0o600)
}

func (m mailbox) exitCode() (code int, written bool) {
	text, _ := os.ReadFile(m.path(codeFile))
	_, err := fmt.Sscanf(string(text), "%d.", &code)
	return code, err == nil
}
