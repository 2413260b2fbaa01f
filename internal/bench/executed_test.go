package bench

import (
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

var suiteWaits = flag.Duration("suite", 20*time.Second, "how long each project's suite waits")

const image = "proofmark-test/toolchains"

var (
	oneTask    = []job{newCommand}
	threeTasks = []job{newCommand, fix, newFile}
	// With no criterion to run, what the replay adds to the plan's verification is Proofmark's own work.
	threeInProse = []job{inProse(newCommand), inProse(fix), inProse(newFile)}
	tenTasks     = []job{newCommand, fix, newFile, newFunction, newCommand, fix, newFile, newFunction, newCommand, revise}
)

// row is one way to verify a pull request, with the ratio that it aims at.
type row struct {
	name, depth, sandbox string
	jobs                 []job
	atMost               float64
}

var rows = []row{
	{"replay-host", "replay", "host", threeInProse, 1.1},
	{"replay-docker", "replay", "docker", threeInProse, 1.2},
	{"replay-host-criteria", "replay", "host", threeTasks, 1.1},
	{"replay-docker-criteria", "replay", "docker", threeTasks, 1.2},
	{"proof-1-task", "proof", "host", oneTask, 1.5},
	{"proof-no-plan", "proof", "host", []job{fix}, 1.5},
	{"proof-10-tasks", "proof", "host", tenTasks, 2.5},
}

func BenchmarkExecuted(b *testing.B) {
	binary := build(b)
	for _, l := range []language{golang, python, node} {
		b.Run(l.name, func(b *testing.B) {
			testneed.Programs(b, l.needs...)
			// One run by hand serves a language's rows. Its pull request adds the fewest tests, which favours no row.
			byHand := sync.OnceValue(func() cost { return l.onHost(b, l.pull(b, *suiteWaits, oneTask...)) })
			for _, r := range rows {
				b.Run(r.name, func(b *testing.B) { r.measure(b, binary, l, byHand) })
			}
			b.Run("proof-10x-the-change", func(b *testing.B) { l.tenfold(b, binary) })
			if l.name == node.name {
				// The suite cannot be trusted after the program has run in its checkout, so it runs twice.
				l.verification = l.runProgram + " && " + l.suite
				b.Run("replay-host-program-first", func(b *testing.B) { rows[0].measure(b, binary, l, byHand) })
			}
		})
	}
}

func (r row) measure(b *testing.B, binary proofmark, l language, byHand func() cost) {
	if strings.HasSuffix(r.name, "no-plan") {
		l.verification = ""
	}
	repo := l.pull(b, *suiteWaits, r.jobs...)
	// A test that changes with the behaviour, and a function that nothing calls yet, are honest work too.
	policy := filepath.Join(b.TempDir(), "proofmark.yml")
	if err := os.WriteFile(policy, []byte("image: "+image+"\nevidence: optional\nrules: {test-rewritten: note, diff-unwired: note}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	if r.sandbox == "docker" {
		testneed.Image(b, image)
		byHand = func() cost { return l.inDocker(b, repo) }
	}
	compare(b, 1, r.atMost, func() cost {
		result, took := binary.verify(b, repo, "--depth", r.depth, "--sandbox", r.sandbox, "--policy", policy)
		r.check(b, result)
		profile(b, result.Steps, took)
		return took
	}, byHand)
}

// tenfold compares a change of thirty functions with one of three, beside a suite that does not wait.
func (l language) tenfold(b *testing.B, binary proofmark) {
	l.verification = ""
	policy := filepath.Join(b.TempDir(), "proofmark.yml")
	if err := os.WriteFile(policy, []byte("evidence: optional\nrules: {diff-unwired: note}\n"), 0o600); err != nil {
		b.Fatal(err)
	}
	of := func(functions int) func() cost {
		repo := l.pull(b, 0, slices.Repeat([]job{oneMore}, functions)...)
		return func() cost {
			result, took := binary.verify(b, repo, "--policy", policy)
			row{depth: "proof", jobs: make([]job, functions)}.check(b, result)
			return took
		}
	}
	compare(b, 1, 12, of(30), of(3))
}

// check makes sure that no work was left out.
func (r row) check(b *testing.B, result verify.Result) {
	if r.depth == "proof" && (result.Proof != verify.Proven || len(result.Lines) < len(r.jobs)) {
		b.Fatalf("the change is %s: %+v", result.Proof, result.Lines)
	}
	if len(result.Runs) == 0 {
		return
	}
	tasks := result.Runs[0].Tasks
	if len(tasks) != len(r.jobs) {
		b.Fatalf("%d tasks were read, not %d", len(tasks), len(r.jobs))
	}
	for _, task := range tasks {
		if r.depth == "proof" && task.Proof != verify.Proven {
			b.Fatalf("task %s is %s: %s", task.ID, task.Proof, task.ProofDetail)
		}
		if first := task.Criteria[0]; first.Text != proseCriterion && first.Standing != verify.Observed {
			b.Fatalf("the criterion %q is %s", first.Text, first.Standing)
		}
	}
}

// profile says where the time went, step by step with -v.
func profile(b *testing.B, steps []verify.Step, took cost) {
	seconds, rest := map[string]float64{}, took.time.Seconds()
	for _, step := range steps {
		seconds[step.Kind] += step.Seconds
		rest -= step.Seconds
		if testing.Verbose() {
			b.Logf("%5.1f s %s (%s) %s: %s", step.Seconds, step.Kind, step.Tree, step.Outcome, step.Command)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(seconds)) {
		b.Logf("%5.1f s in %s steps", seconds[kind], kind)
	}
	b.Logf("%5.1f s outside the steps", rest)
}

func checkedOut(b *testing.B, repo string) string {
	dir := b.TempDir()
	git(b, ".", "clone", "--quiet", "--branch", scenario.Head, repo, dir)
	return dir
}

func (l language) onHost(b *testing.B, repo string) cost {
	command := exec.CommandContext(b.Context(), "sh", "-c", l.byHand)
	command.Dir = checkedOut(b, repo)
	_, took := timed(b, command)
	return took
}

// inDocker sends the files on standard input, since an engine elsewhere could not mount them.
func (l language) inDocker(b *testing.B, repo string) cost {
	const script = `git archive "$1" | docker run --rm --interactive --workdir /project "$2" sh -c "tar -x && $3"`
	command := exec.CommandContext(b.Context(), "sh", "-c", script, "sh", scenario.Head, image, l.byHand)
	command.Dir = repo
	_, took := timed(b, command)
	return took
}
