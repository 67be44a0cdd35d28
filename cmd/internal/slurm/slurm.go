// Package slurm runs Slurm's commands: it finds the nodes of an allocation, starts processes on them, and submits,
// follows and cancels a batch job.
package slurm

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"

	"github.com/netdse/netdse/internal/input"
)

// need returns a bad-input error unless all the commands are installed.
func need(commands ...string) error {
	for _, command := range commands {
		if _, err := exec.LookPath(command); err != nil {
			return input.Errorf("--slurm needs Slurm, and its command %s is not installed or not on the PATH; "+
				"leave out --slurm to run on this machine", command)
		}
	}
	return nil
}

// command is the only way in which one of Slurm's commands is started.
func command(ctx context.Context, name string, args ...string) *exec.Cmd {
	c := exec.CommandContext(ctx, name, args...)
	c.Env = environment(name)
	return c
}

// run returns what a command writes to its standard output and error. Its error holds the latter.
func run(ctx context.Context, name string, args ...string) (output, remarks string, err error) {
	var stdout, stderr bytes.Buffer
	c := command(ctx, name, args...)
	c.Stdout = &stdout
	c.Stderr = &stderr
	err = c.Run()
	output = strings.TrimSpace(stdout.String())
	remarks = strings.ReplaceAll(strings.TrimSpace(stderr.String()), "\n", "; ")
	switch {
	case err != nil && ctx.Err() != nil:
		err = ctx.Err()
	case err != nil && remarks != "":
		err = fmt.Errorf("%s (%w)", remarks, err)
	case err != nil:
		err = fmt.Errorf("%s: %w", name, err)
	}
	return output, remarks, err
}
