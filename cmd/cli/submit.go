package cli

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/cmd/internal/slurm"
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
	if out, err = filepath.Abs(out); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(out, "slurm-")
	return mailbox(dir), err
}

func (m mailbox) post(r request) error {
	var data bytes.Buffer
	err := errors.Join(gob.NewEncoder(&data).Encode(r), os.WriteFile(m.path(requestFile), data.Bytes(), 0o600))
	// A network file system can be slow to show a new file, but shows what is in a known one when that is opened.
	for _, name := range []string{stdoutFile, stderrFile, codeFile} {
		err = errors.Join(err, os.WriteFile(m.path(name), nil, 0o600))
	}
	return err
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

func (m mailbox) exitCode() (code int, written bool) {
	text, _ := os.ReadFile(m.path(codeFile))
	_, err := fmt.Sscanf(string(text), "%d.", &code)
	return code, err == nil
}

const jobCommand = "slurm-job"

func (a *app) slurmJob() *cobra.Command {
	return &cobra.Command{
		Use: jobCommand + " DIR", Short: "Be the job that explore --slurm submits", Hidden: true, Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			box := mailbox(args[0])
			data, err := os.ReadFile(box.path(requestFile))
			if err != nil {
				return err
			}
			var r request
			if err := errors.Join(gob.NewDecoder(bytes.NewReader(data)).Decode(&r), os.Chdir(r.Dir), os.Setenv("PWD", r.Dir)); err != nil {
				return err
			}
			job := &app{registry: a.registry, stdin: a.stdin, stdout: a.stdout, stderr: a.stderr, submitted: &r.Study}
			code := job.run(command.Context(), r.Args)
			if code == exitInterrupted { // Slurm may requeue the job, so it is for Slurm to say that it has ended
				return exit{code: code}
			}
			err = errors.Join(os.Stdout.Sync(), os.Stderr.Sync(), os.WriteFile(box.path(codeFile), fmt.Appendf(nil, "%d.\n", code), 0o600))
			if err != nil {
				return err
			}
			return exit{code: code}
		},
	}
}

// submit runs this same command as a batch job, and ends as the job does.
func (a *app) submit(ctx context.Context, f *slurmFlag, flags runFlags) error {
	if a.submitted != nil {
		return errors.New("the job finds no SLURM_JOB_ID in its environment")
	}
	options := f.options
	if len(options) == 0 && flags.workers > 0 {
		options = []string{"--ntasks=" + strconv.Itoa(int(flags.workers))}
	}
	self, selfErr := os.Executable()
	dir, dirErr := os.Getwd()
	if err := errors.Join(slurm.CheckOptions(options), selfErr, dirErr); err != nil {
		return err
	}
	box, err := newMailbox(flags.out)
	if err != nil {
		return err
	}
	defer os.RemoveAll(string(box))
	if err := box.post(request{Dir: dir, Args: a.args, Study: f.study}); err != nil {
		return err
	}
	job, remarks, err := slurm.Submit(slurm.Batch{
		Options: options, Program: []string{self, jobCommand, string(box)}, Stdout: box.path(stdoutFile), Stderr: box.path(stderrFile),
	})
	if err != nil {
		return errors.Join(ctx.Err(), err)
	}
	if remarks != "" {
		a.sayf("%s", remarks)
	}
	a.sayf("Submitted Slurm job %s; an interrupt cancels it.", job.ID)
	return (&follower{app: a, job: job, box: box, out: flags.out}).follow(ctx)
}
