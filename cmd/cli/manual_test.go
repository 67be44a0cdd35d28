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

const checkout = "../.."

var (
	fenced = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	// quoted is a command within a sentence. One with a placeholder, in capitals, cannot be run.
	quoted      = regexp.MustCompile("`((?:netdse|make|go) [^`]*)`")
	placeholder = regexp.MustCompile(`[ =][A-Z_]+\b|\.\.\. ?($|])`)
	fileName    = regexp.MustCompile(`^# ([\w.-]+\.\w+)\n`)
	studyName   = regexp.MustCompile(`[\w-]+\.yaml`)
	hasTopology = regexp.MustCompile(`(?m)^(topology|variants):`)
	ciScript    = regexp.MustCompile(`\.ci/\w+`)
	needsSlurm  = regexp.MustCompile(`--slurm\b`)
	// largeRequest matches what the test cluster, of one shared node, cannot grant.
	largeRequest = regexp.MustCompile(` --(partition=\w+|nodes=\d+|exclusive|workers \d+)`)
)

// block is a fenced block of a page, or a quoted command.
type block struct {
	language, text string
	line           int
}

func blocks(page string) (all []block) {
	add := func(language, text string, offset int) {
		all = append(all, block{language, text, 1 + strings.Count(page[:offset], "\n")})
	}
	for _, m := range fenced.FindAllStringSubmatchIndex(page, -1) {
		add(page[m[2]:m[3]], page[m[4]:m[5]], m[0])
	}
	for _, m := range quoted.FindAllStringSubmatchIndex(page, -1) {
		if command := strings.Join(strings.Fields(page[m[2]:m[3]]), " "); !placeholder.MatchString(command) {
			add("sh", strings.ReplaceAll(command, `\|`, "|"), m[0]) // as in a table
		}
	}
	slices.SortStableFunc(all, func(a, b block) int { return a.line - b.line })
	return all
}

// study returns a block of YAML as a study: sections that name no topology get a small one.
func (b block) study() string {
	if hasTopology.MatchString(b.text) {
		return b.text
	}
	return "topology: {family: torus, dims: [4, 4]}\n" + b.text
}

func pages() []string {
	return append(testkit.Must(filepath.Glob(checkout+"/docs/*.md")), checkout+"/README.md")
}

// newReader returns a folder with the files that the manual takes its reader to have, and the programs of testdata/manual/bin.
func newReader(t *testing.T) *lab {
	l := newLab(t)
	l.dir = t.TempDir()
	l.env = append(l.env, "NETDSE="+testkit.Must(exec.LookPath("netdse")), "CHECKOUT="+testkit.Must(filepath.Abs(checkout)),
		"PATH="+testkit.Must(filepath.Abs("testdata/manual/bin"))+string(os.PathListSeparator)+os.Getenv("PATH"),
		"SLURM_CONF="+os.Getenv("NETDSE_SLURM_CONF"))
	testkit.Must(0, os.CopyFS(l.dir, os.DirFS("testdata/manual/files")))
	const ranks, allReduce = 8, 0
	for rank := range ranks {
		l.write(fmt.Sprintf("traces/llm.%d.et", rank), string(testkit.Chakra(
			testkit.Node{ID: 1, Type: testkit.ComputeNode, Micros: 500}, testkit.Collective(2, allReduce, 1<<18).After(1))))
	}
	return l
}

func (l *lab) shell(script string) {
	l.Helper()
	if _, err := exec.LookPath("dot"); err != nil && os.Getenv("NETDSE_CI") == "" {
		script = "dot() { cat; }\n" + script
	}
	command := exec.Command("bash", "-eo", "pipefail", "-c", script)
	command.Dir, command.Env = l.dir, l.env
	if output, err := command.CombinedOutput(); err != nil {
		l.Errorf("%v from\n%s\n%s", err, script, output[max(0, len(output)-2000):])
	}
}

// TestTheManualRuns runs each page from top to bottom in a folder of its own. docs/architecture.md has the rules.
func TestTheManualRuns(t *testing.T) {
	t.Parallel()
	shared := newReader(t)
	clusterResults := sync.OnceValue(func() string {
		shared.shell("netdse explore --example cluster --set search.evaluations=6")
		return shared.path("cluster.results")
	})
	for _, path := range pages() {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			l, all := newReader(t), blocks(string(testkit.Must(os.ReadFile(path))))
			var nearest block
			if i := slices.IndexFunc(all, func(b block) bool { return b.language == "yaml" }); i >= 0 {
				nearest = all[i]
			}
			for _, b := range all {
				if name := fileName.FindStringSubmatch(b.text); name != nil && b.language != "sh" {
					l.write(name[1], b.text)
				}
			}
			for _, b := range all {
				t.Run(fmt.Sprint("line ", b.line), func(t *testing.T) {
					switch l.T = t; {
					case b.language == "yaml" && !fileName.MatchString(b.text):
						nearest = b
						l.write("block.yaml", b.study())
						l.shell(fmt.Sprint("netdse explore block.yaml --out ", b.line))
					case b.language == "sh":
						if strings.Contains(b.text, " cluster.results") && !exists(l.path("cluster.results")) {
							testkit.Must(0, os.CopyFS(l.path("cluster.results"), os.DirFS(clusterResults())))
						}
						l.commands(b.text, nearest)
					case b.language == "go":
						star := strings.Fields(string(testkit.Must(os.ReadFile("testdata/star/main.go"))))
						if !strings.Contains(strings.Join(star, " "), strings.Join(strings.Fields(b.text), " ")) {
							t.Errorf("the star example, which is built and run, lacks\n%s", b.text)
						}
					case !slices.Contains([]string{"", "text", "yaml", "json", "csv"}, b.language):
						t.Errorf("a block of %s would not be run; mark commands sh, and studies yaml", b.language)
					}
				})
			}
		})
	}
}

// commands runs a block of commands, for which a study that is not there yet is the nearest of the page.
func (l *lab) commands(script string, nearest block) {
	for _, name := range studyName.FindAllString(script, -1) {
		if !exists(l.path(name)) {
			l.write(name, nearest.study())
		}
	}
	if needsSlurm.MatchString(script) {
		needCluster(l.T)
		script = largeRequest.ReplaceAllString(script, "")
	}
	if strings.HasPrefix(script, "#!") {
		l.write("job.sh", script)
		script = "sbatch --wait job.sh"
	}
	l.shell(ciScript.ReplaceAllString(script, `test -x "$$CHECKOUT/$0"; `))
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range pages() {
		for _, m := range link.FindAllStringSubmatch(string(testkit.Must(os.ReadFile(page))), -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(page), cmp.Or(m[1], filepath.Base(page))))
			anchors := []string{""}
			for _, h := range heading.FindAllStringSubmatch(string(target), -1) {
				anchors = append(anchors, strings.ReplaceAll(strings.ToLower(punctuation.ReplaceAllString(h[1], "")), " ", "-"))
			}
			if err != nil || !slices.Contains(anchors, m[2]) {
				t.Errorf("%s: %s leads nowhere", filepath.Base(page), m[0])
			}
		}
	}
}
