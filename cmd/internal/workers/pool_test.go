package workers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/netdse/netdse/internal/testkit"
)

const roleVariable, testMemory = "REMOTE_TEST_WORKER", 100

// TestMain lets the test program be its own worker, of the kind that a variable names.
func TestMain(m *testing.M) {
	role, isWorker := os.LookupEnv(roleVariable)
	if !isWorker {
		os.Exit(m.Run())
	}
	fmt.Print("a prolog's line\nand half of another")
	err := Serve(context.Background(), os.Stdin, os.Stdout, func(setup []byte) (Service, error) {
		w := &testWorker{role: role, dir: string(setup)}
		service := Service{Identity: Identity{Model: 1, Study: "same"}, Memory: testMemory, Perform: w.perform}
		switch role {
		case "other model":
			service.Identity.Model = 2
		case "other files":
			service.Identity.Study = "other"
		case "unreadable":
			return service, errors.New("no such file")
		case "stillborn":
			panic("at the start")
		}
		return service, nil
	})
	if err != nil {
		os.Exit(1)
	}
}

type testWorker struct {
	role, dir string
	running   atomic.Int64
}

// perform answers with its role, the task and the number of tasks that run beside it.
func (w *testWorker) perform(_ context.Context, task []byte) ([]byte, error) {
	running := w.running.Add(1)
	defer w.running.Add(-1)
	verb, object, _ := strings.Cut(string(task), " ")
	first := func() bool { return os.Mkdir(filepath.Join(w.dir, verb), 0o777) == nil }
	switch {
	case w.role == "unfit":
		return nil, errors.New("another design")
	case verb == "poison" || w.role == "faulty":
		panic("poisoned")
	case verb == "kill" && first():
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	case verb == "freeze" && first():
		_ = syscall.Kill(os.Getpid(), syscall.SIGSTOP)
		select {}
	case verb == "meet": // ends when so many have started
		testkit.Must(os.MkdirTemp(w.dir, verb))
		for len(testkit.Must(os.ReadDir(w.dir))) < testkit.Must(strconv.Atoi(object)) {
			time.Sleep(time.Millisecond)
		}
	case verb == "slow":
		time.Sleep(30 * time.Millisecond)
	}
	return fmt.Appendf(nil, "%s|%s|%d", w.role, task, running), nil
}

func node(role string, cpus int) Node {
	return Node{Name: role, CPUs: cpus, Command: func(ctx context.Context) *exec.Cmd {
		command := exec.CommandContext(ctx, testkit.Must(os.Executable()))
		command.Env = append(os.Environ(), roleVariable+"="+role, "GORACE=atexit_sleep_ms=0")
		return command
	}}
}

// report is what became of some tasks.
type report struct {
	roles    []string
	running  []int
	failures []error
	warnings []string
	err      error
}

// runAll sends all tasks at once, each with the same memory, and checks that each answer is that of its task.
func runAll(t *testing.T, pool Pool, memory int64, tasks ...string) (r report) {
	t.Helper()
	var mutex sync.Mutex
	pool.Setup = []byte(t.TempDir())
	pool.Identity = Identity{Model: 1, Study: "same"}
	pool.Pause = time.Millisecond
	pool.Warn = func(message string) {
		mutex.Lock()
		defer mutex.Unlock()
		r.warnings = append(r.warnings, message)
	}
	r.roles = make([]string, len(tasks))
	r.running = make([]int, len(tasks))
	r.failures = make([]error, len(tasks))
	r.err = pool.Run(t.Context(), func(ctx context.Context, do Do) error {
		var group sync.WaitGroup
		for i, task := range tasks {
			group.Go(func() {
				answer, err := do(ctx, []byte(task), memory)
				r.failures[i] = err
				if err == nil {
					parts := strings.Split(string(answer), "|")
					r.roles[i] = parts[0]
					r.running[i] = testkit.Must(strconv.Atoi(parts[2]))
					if parts[1] != task {
						t.Errorf("task %d got the answer of another", i)
					}
				}
			})
		}
		group.Wait()
		return ctx.Err()
	})
	return r
}

func (r report) succeeded(t *testing.T) report {
	t.Helper()
	if err := errors.Join(append(r.failures, r.err)...); err != nil {
		t.Fatalf("%v; warnings: %q", err, r.warnings)
	}
	return r
}

func numbered(verb string, count int) (tasks []string) {
	for i := range count {
		tasks = append(tasks, fmt.Sprint(verb, " ", i))
	}
	return tasks
}

func TestEveryCPUOfEveryNodeWorksAtOnce(t *testing.T) {
	t.Parallel()
	r := runAll(t, Pool{Nodes: []Node{node("a", 5), node("b", 2)}}, 1,
		slices.Repeat([]string{"meet 7"}, 7)...).succeeded(t)
	if got := strings.Join(r.roles, ""); strings.Count(got, "a") != 5 || len(r.warnings) > 0 {
		t.Errorf("the tasks ran on %s, with the warnings %q; want 5 on a and 2 on b", got, r.warnings)
	}
}

func TestTasksOfAnyContentAndLengthArrive(t *testing.T) {
	t.Parallel()
	runAll(t, Pool{Nodes: []Node{node("a", 3)}}, 1,
		append(numbered("echo", 200), "\xff\x00\r\n"+mark, strings.Repeat("long", 1<<18))...).succeeded(t)
}

func TestTasksStayWithinANodesMemory(t *testing.T) {
	t.Parallel()
	for memory, want := range map[int64]int{testMemory / 3: 3, 2 * testMemory: 1} {
		r := runAll(t, Pool{Nodes: []Node{node("a", 8)}}, memory, numbered("slow", 8)...).succeeded(t)
		if got := slices.Max(r.running); got > want {
			t.Errorf("%d tasks of %d bytes ran at once in %d", got, memory, testMemory)
		}
	}
}

func TestTheTasksOfALostWorkerAreSentAgain(t *testing.T) {
	t.Parallel()
	r := runAll(t, Pool{Nodes: []Node{node("a", 4)}}, 1, append(numbered("slow", 8), "kill")...).succeeded(t)
	if len(r.warnings) != 1 || !strings.Contains(r.warnings[0], "signal: killed") {
		t.Errorf("the warnings are %q, want one of a killed worker", r.warnings)
	}
}

func TestASilentWorkerIsLost(t *testing.T) {
	t.Parallel()
	r := runAll(t, Pool{Nodes: []Node{node("a", 1)}, Patience: 3 * time.Second}, 1, "freeze").succeeded(t)
	if len(r.warnings) == 0 || !strings.Contains(r.warnings[0], "silent") {
		t.Errorf("the warnings are %q, want one of a silent worker", r.warnings)
	}
}

func TestATaskThatKillsEveryWorkerFailsAlone(t *testing.T) {
	t.Parallel()
	for _, nodes := range [][]Node{{node("a", 1)}, {node("a", 8)}, {node("a", 4), node("b", 4)}} {
		r := runAll(t, Pool{Nodes: nodes}, 1, append(numbered("slow", 7), "poison")...)
		err := r.failures[7]
		if err == nil || !strings.Contains(err.Error(), "3 workers died") ||
			!strings.Contains(err.Error(), "panic: poisoned") {
			t.Errorf("the poison gives %v", err)
		}
		r.failures[7] = nil
		const halvings = 3
		if got := len(r.succeeded(t).warnings); got > 1+halvings+mostLosses {
			t.Errorf("%d workers were lost", got)
		}
	}
}

func TestANodeOnWhichEveryTaskDiesFailsNone(t *testing.T) {
	t.Parallel()
	runAll(t, Pool{Nodes: []Node{node("faulty", 1), node("good", 1)}}, 1, numbered("slow", 12)...).succeeded(t)
}

func TestAnUnfitWorkerIsNeverTrusted(t *testing.T) {
	t.Parallel()
	rebuilt := filepath.Join(t.TempDir(), "rebuilt")
	// Another process writes the program: one that this test has open for writing could not be started.
	testkit.Must(exec.Command("sh", "-c", `cp "$0" "$1" && echo more >>"$1"`, testkit.Must(os.Executable()),
		rebuilt).Output())
	withProgram := func(role, path string) Node {
		return Node{Name: role, CPUs: 2, Command: func(ctx context.Context) *exec.Cmd {
			command := node(role, 2).Command(ctx)
			command.Path = path
			return command
		}}
	}
	for want, bad := range map[string]Node{
		"refused: its model has version 2, and the driver's 1": node("other model", 2),
		"refused: the files that the study names differ":       node("other files", 2),
		"refused: its program is another build":                withProgram("rebuilt", rebuilt),
		"refused: no such file":                                node("unreadable", 2),
		"refused: another design":                              node("unfit", 2),
		"failed 3 times in a row: panic: at the start":         node("stillborn", 2),
		"failed 3 times in a row: fork/exec":                   withProgram("absent", rebuilt+".absent"),
	} {
		if err := runAll(t, Pool{Nodes: []Node{bad}}, 1, "echo").err; err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("alone, %s gives %v, want %q", bad.Name, err, want)
		}
		r := runAll(t, Pool{Nodes: []Node{bad, node("good", 1)}}, 1, numbered("slow", 4)...).succeeded(t)
		if slices.Contains(r.roles, bad.Name) {
			t.Errorf("%s answered a task", bad.Name)
		}
	}
}

func TestAnInterruptEndsTheWorkers(t *testing.T) {
	t.Parallel()
	dir, plain := t.TempDir(), node("a", 1)
	var command *exec.Cmd
	watched := Node{Name: "a", CPUs: 1, Command: func(ctx context.Context) *exec.Cmd {
		command = plain.Command(ctx)
		return command
	}}
	ctx, interrupt := context.WithCancel(t.Context())
	go func() {
		for len(testkit.Must(os.ReadDir(dir))) == 0 {
			time.Sleep(time.Millisecond)
		}
		interrupt()
	}()
	pool := Pool{Nodes: []Node{watched}, Setup: []byte(dir), Identity: Identity{Model: 1, Study: "same"},
		Warn: func(message string) { t.Error(message) }}
	err := pool.Run(ctx, func(ctx context.Context, do Do) error {
		_, err := do(ctx, []byte("meet 2"), 1)
		return err
	})
	if !errors.Is(err, context.Canceled) || !command.ProcessState.Success() {
		t.Errorf("the run gives %v, and its worker %v", err, command.ProcessState)
	}
}
