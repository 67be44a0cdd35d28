package cli_test

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/netdse/netdse/internal/testkit"
)

var (
	studyName     = regexp.MustCompile(`[\w-]+\.yaml`)
	ciScript      = regexp.MustCompile(`\.ci/\w+`)
	needsSlurm    = regexp.MustCompile(`--slurm\b`)
	needsPython   = regexp.MustCompile(`(?m)^python3 `)
	slurmVariable = regexp.MustCompile(`^(SLURM|SBATCH|SALLOC|SRUN)_`)
	// largeRequest matches what the test cluster, whose two nodes all tests share, cannot grant.
	largeRequest = regexp.MustCompile(` --(partition=\w+|nodes=\d+|exclusive|workers \d+)`)
)

// TestTheManualRuns runs each page from top to bottom in a folder of its own.
// docs/develop/tests-and-releases.md has the rules.
func TestTheManualRuns(t *testing.T) {
	t.Parallel()
	shared := newManualReader(t)
	clusterResults := sync.OnceValue(func() string {
		script := "netdse explore --example cluster --set endpoints=64 --set search.evaluations=8"
		shared.run(t, block{text: script})
		return filepath.Join(shared.dir, "cluster.results")
	})
	for _, page := range manualPages() {
		t.Run(strings.TrimPrefix(page, "docs/"), func(t *testing.T) {
			t.Parallel()
			reader := newManualReader(t)
			reader.clusterResults = clusterResults
			all := blocks(readPage(page))
			reader.prepare(all)
			for _, b := range all {
				t.Run(fmt.Sprint("line ", b.line), func(t *testing.T) { reader.follow(t, b) })
			}
		})
	}
}

// manualReader follows one page, as a person at a terminal would.
type manualReader struct {
	dir            string
	env            []string
	nearestStudy   block         // what a command gets when it names a study that is not there
	clusterResults func() string // returns a results folder of the cluster example
}

// newManualReader returns a reader with the files that the manual takes it to have,
// and with the programs of testdata/manual/bin first on its path.
func newManualReader(t *testing.T) *manualReader {
	programs := testkit.Must(filepath.Abs("testdata/manual/bin"))
	r := &manualReader{dir: t.TempDir()}
	r.env = append(slices.DeleteFunc(os.Environ(), slurmVariable.MatchString),
		"NETDSE="+testkit.Must(exec.LookPath("netdse")),
		"CHECKOUT="+testkit.Must(filepath.Abs(checkout)),
		"PATH="+programs+string(os.PathListSeparator)+os.Getenv("PATH"),
		"SLURM_CONF="+os.Getenv("NETDSE_SLURM_CONF"))
	testkit.Must(0, os.CopyFS(r.dir, os.DirFS("testdata/manual/files")))
	const ranks, allReduce = 8, 0
	compute := testkit.Node{ID: 1, Type: testkit.ComputeNode, Micros: 500}
	trace := testkit.Chakra(compute, testkit.Collective(2, allReduce, 1<<18).After(1))
	for rank := range ranks {
		r.write(fmt.Sprintf("traces/llm.%d.et", rank), string(trace))
	}
	return r
}

func (r *manualReader) write(name, text string) {
	testkit.Must(0, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o666))
}

func (r *manualReader) has(name string) bool {
	_, err := os.Stat(filepath.Join(r.dir, name))
	return err == nil
}

// prepare saves the blocks that are files, and takes the page's first study as the nearest.
func (r *manualReader) prepare(all []block) {
	for _, b := range all {
		if b.file != "" {
			r.write(b.file, b.text)
		}
	}
	if i := slices.IndexFunc(all, func(b block) bool { return b.language == "yaml" }); i >= 0 {
		r.nearestStudy = all[i]
	}
}

// follow does what one block asks of the reader.
func (r *manualReader) follow(t *testing.T, b block) {
	switch b.language {
	case "yaml":
		if b.file == "" {
			r.nearestStudy = b
			r.write("block.yaml", b.study())
			r.run(t, block{text: fmt.Sprint("netdse explore block.yaml --out ", b.line), quick: b.quick})
		}
	case "sh":
		r.provideInputs(b.text)
		b.text = r.adaptToTestMachine(t, b.text)
		r.run(t, b)
	case "python":
		if b.file == "" {
			t.Error("a python block must name its file, and an sh block must run that")
		}
	case "go":
		checkStandsInAProgram(t, b.text)
	case "output":
		t.Error("an output block must follow the sh block that prints it")
	case "", "text", "json", "csv":
	default:
		t.Errorf("a block of %s would not be run; mark commands sh, and studies yaml", b.language)
	}
}

// provideInputs makes the studies and the results folder that a script names, unless they are there.
func (r *manualReader) provideInputs(script string) {
	for _, name := range studyName.FindAllString(script, -1) {
		if !r.has(name) {
			r.write(name, r.nearestStudy.study())
		}
	}
	if strings.Contains(script, " cluster.results") && !r.has("cluster.results") {
		testkit.Must(0, os.CopyFS(filepath.Join(r.dir, "cluster.results"), os.DirFS(r.clusterResults())))
	}
}

// adaptToTestMachine returns the script in a form that the machine of the tests can run.
func (r *manualReader) adaptToTestMachine(t *testing.T, script string) string {
	if needsSlurm.MatchString(script) {
		needCluster(t)
		script = largeRequest.ReplaceAllString(script, "")
	}
	if needsPython.MatchString(script) {
		needPandas(t)
		script = fmt.Sprintf("python3() { command %q -W error::FutureWarning \"$@\"; }\n%s", python(), script)
	}
	if strings.HasPrefix(script, "#!") {
		r.write("job.sh", script)
		return "sbatch --wait job.sh"
	}
	if _, err := exec.LookPath("dot"); err != nil && os.Getenv("NETDSE_CI") == "" {
		script = "dot() { cat; }\n" + script
	}
	return ciScript.ReplaceAllString(script, `test -x "$$CHECKOUT/$0"; `)
}

// python returns the interpreter that runs the manual's scripts.
func python() string { return cmp.Or(os.Getenv("NETDSE_PYTHON"), "python3") }

// needPandas skips a test, except in CI, unless the interpreter has what the manual's scripts import.
func needPandas(t *testing.T) {
	t.Helper()
	const probe = "import importlib.util as u, sys; sys.exit(not (u.find_spec('pandas') and u.find_spec('matplotlib')))"
	if os.Getenv("NETDSE_CI") == "" && exec.Command(python(), "-c", probe).Run() != nil {
		t.Skip("there is no Python with pandas and Matplotlib; NETDSE_PYTHON names one")
	}
}

// run runs a block's script. One whose output the page shows runs as it is written, and must print that output.
// Any other gets the small budget of testdata/manual/bin/netdse. So does one with quick settings, unless the tests
// are the long ones.
func (r *manualReader) run(t *testing.T, b block) {
	t.Helper()
	command := exec.Command("bash", "-eo", "pipefail", "-c", b.text)
	command.Dir = r.dir
	command.Env = slices.Clone(r.env)
	quick := b.quick != "" && !testkit.IsLong()
	asWritten := b.output != "" && !quick
	if quick {
		command.Env = append(command.Env, "MANUAL_QUICK="+b.quick)
	}
	if asWritten {
		command.Env = append(command.Env, "MANUAL_AS_WRITTEN=1")
	}
	printed, err := command.CombinedOutput()
	if err != nil {
		t.Errorf("%v from\n%s\n%s", err, b.text, printed[max(0, len(printed)-2000):])
		return
	}
	if !asWritten {
		return
	}
	if line, lacks := firstMissingLine(string(printed), b.output); lacks {
		t.Errorf("the page shows the line\n%s\nbut\n%s\nprints\n%s", line, b.text, printed)
	}
}

// firstMissingLine checks that the lines shown are among those printed, in the same order. Spaces around a line do
// not count, and three dots stand for any text.
func firstMissingLine(printed, shown string) (line string, lacks bool) {
	rest := strings.Split(printed, "\n")
	for line := range strings.Lines(shown) {
		line = strings.TrimSpace(line)
		if line == "" || line == "..." {
			continue
		}
		pattern := strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, ".*")
		at := slices.IndexFunc(rest, regexp.MustCompile(`^\s*`+pattern+`\s*$`).MatchString)
		if at < 0 {
			return line, true
		}
		rest = rest[at+1:]
	}
	return "", false
}

func TestShownOutputIsHeldToWhatIsPrinted(t *testing.T) {
	const printed = "Simulated 4 designs in 2 s.\n  a  1.5\n  b  2.5\n"
	for shown, want := range map[string]string{
		"Simulated 4 designs in ...\n...\nb  2.5\n": "",
		"a  1.6\n":         "a  1.6",
		"a  1\n":           "a  1",
		"b  2.5\na  1.5\n": "a  1.5",
	} {
		if got, _ := firstMissingLine(printed, shown); got != want {
			t.Errorf("of %q, the line %q is reported as missing, want %q", shown, got, want)
		}
	}
}

// checkStandsInAProgram requires Go code to be part of a program under testdata, which other tests build and run.
func checkStandsInAProgram(t *testing.T, code string) {
	oneLine := func(text string) string { return strings.Join(strings.Fields(text), " ") }
	for _, file := range testkit.Must(filepath.Glob("testdata/*/*.go")) {
		source := string(testkit.Must(os.ReadFile(file)))
		if strings.Contains(oneLine(source), oneLine(code)) {
			return
		}
	}
	t.Errorf("no program under cmd/cli/testdata has the lines\n%s", code)
}
