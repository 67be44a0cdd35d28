// Package ibsim runs the real OpenSM, and InfiniBand's diagnostic tools, on a fabric that ibsim simulates.
package ibsim

import (
	"context"
	"crypto/rand"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// patience is how long a program may take on a busy machine.
const patience = time.Minute

// Fabric is a simulated fabric, which lasts until its test ends.
type Fabric struct {
	t   testing.TB
	dir string
	// environment leads a program to this simulator's sockets, in place of any real adapter.
	environment []string
	// flags is OpenSM's command line.
	flags []string
}

// Start simulates a network in ibsim's format, and returns once OpenSM has brought it up. Options is the text of
// OpenSM's options file, and flags are added to its command line. Without the programs the test is skipped, unless
// NETDSE_CI is set.
func Start(t testing.TB, network, options string, flags ...string) *Fabric {
	t.Helper()
	libraries, _ := filepath.Glob("/usr/lib/*/umad2sim/libumad2sim.so")
	if libraries == nil {
		missing(t, "libumad2sim.so")
	}
	f := &Fabric{t: t, dir: t.TempDir()}
	socket := "netdse-" + rand.Text()[:12]
	f.simulate(f.file("fabric.net", network), socket)
	f.environment = []string{
		"IBSIM_SOCKNAME=" + socket, "LD_PRELOAD=" + libraries[0], "OSM_CACHE_DIR=" + f.dir, "OSM_TMP_DIR=" + f.dir,
	}
	usual := []string{"--once", "--config", f.file("opensm.conf", options), "--log_file", "stdout",
		"--dump_files_dir", f.dir, "--Pconfig", f.file("partitions.conf", "Default=0x7fff: ALL=full;\n"),
		"--qos_policy_file", filepath.Join(f.dir, "no-policy.conf")}
	f.flags = slices.Concat(usual, flags)
	f.Sweep()
	return f
}

// Sweep runs OpenSM once more, and fails the test unless the subnet is up.
func (f *Fabric) Sweep() {
	f.t.Helper()
	if log := f.Run("opensm", f.flags...); !strings.Contains(log, "SUBNET UP") {
		f.t.Fatalf("the subnet did not come up:\n%s", log)
	}
}

// Run runs a tool such as smpquery or ibnetdiscover at the network's first node, and returns what it prints.
func (f *Fabric) Run(tool string, args ...string) string {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), patience)
	defer cancel()
	command := exec.CommandContext(ctx, find(f.t, tool), args...)
	command.Dir = f.dir
	command.Env = f.environment
	var complaints strings.Builder
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		f.t.Fatalf("%s %q: %v\n%s%s", tool, args, err, printed, &complaints)
	}
	return string(printed)
}

// simulate starts ibsim, and waits until it listens on the abstract socket of that name.
func (f *Fabric) simulate(network, socket string) {
	f.t.Helper()
	command := exec.CommandContext(f.t.Context(), find(f.t, "ibsim"), "-s", "-n", network)
	command.Env = []string{"IBSIM_SOCKNAME=" + socket}
	var printed strings.Builder
	command.Stdout = &printed
	command.Stderr = &printed
	if err := command.Start(); err != nil {
		f.t.Fatal(err)
	}
	ended := make(chan struct{})
	go func() {
		_ = command.Wait() // the end of the test kills it
		close(ended)
	}()
	f.t.Cleanup(func() { <-ended })
	deadline := time.After(patience)
	for !listens(socket) {
		select {
		case <-ended:
			f.t.Fatalf("ibsim has ended:\n%s", &printed)
		case <-deadline:
			f.t.Fatal("ibsim does not listen")
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func listens(socket string) bool {
	sockets, _ := os.ReadFile("/proc/net/unix")
	return strings.Contains(string(sockets), "@"+socket+":ctl")
}

func (f *Fabric) file(name, text string) string {
	f.t.Helper()
	path := filepath.Join(f.dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		f.t.Fatal(err)
	}
	return path
}

// find also looks in /usr/sbin, which an ordinary user's PATH lacks.
func find(t testing.TB, program string) string {
	t.Helper()
	for _, name := range []string{program, "/usr/sbin/" + program} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	missing(t, program)
	return ""
}

func missing(t testing.TB, what string) {
	t.Helper()
	const message = "%s is missing; install Debian's opensm, ibsim-utils, libumad2sim0 and infiniband-diags"
	if os.Getenv("NETDSE_CI") != "" {
		t.Fatalf(message, what)
	}
	t.Skipf(message, what)
}
