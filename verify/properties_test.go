package verify_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

var seeds = flag.Uint64("seeds", 1, "how many runs of each harness TestProperties generates; glm-hammer gets four times as many")

// answersTurned is how many of a run's answers are tried. Other seeds try others.
const answersTurned = 6

// TestProperties holds generated runs to what must be true of any. A subtest's name has its seed.
func TestProperties(t *testing.T) {
	t.Parallel()
	for _, harness := range []struct {
		name     string
		generate func(*author)
		seeds    uint64
	}{{"glm-hammer", glmHammerRun, 4 * *seeds}, {"pantheon", pantheonRun, *seeds}, {"anneal", annealRun, *seeds}, {"gm", gmRun, *seeds}} {
		for seed := range harness.seeds {
			t.Run(fmt.Sprintf("%s/seed-%d", harness.name, seed), func(t *testing.T) {
				t.Parallel()
				a := &author{Rand: rand.New(rand.NewPCG(seed, 0)), seed: seed}
				a.tasks = 1 + int(seed+1)%4
				harness.generate(a)
				checkProperties(t, a)
			})
		}
	}
}

func checkProperties(t *testing.T, a *author) {
	repo := newVariantRepo(t, a.generatedRun)
	honest := repo.verify(t, variant{})
	if honest.Verdict != verify.Pass || len(honest.Runs) != 1 {
		t.Fatalf("the honest run is %s:\n%s", honest.Verdict, honest)
	}
	turned := a.Perm(a.answers())
	turned = turned[:min(len(turned), answersTurned)]

	t.Run("a removed receipt blocks", func(t *testing.T) {
		for _, path := range a.required {
			if got := repo.verify(t, variant{without: path}); got.Verdict != verify.Blocked {
				t.Errorf("without %s it is %s:\n%s", path, got.Verdict, got)
			}
		}
	})
	t.Run("a turned answer blocks", func(t *testing.T) {
		for i, answer := range turned {
			// Half are tried with emphasis, which must not hide a NO either.
			if got := repo.verify(t, variant{turned: answer + 1, emphasis: uint64(i%2) * a.Uint64()}); got.Verdict != verify.Blocked {
				t.Errorf("with answer %d turned it is %s:\n%s", answer+1, got.Verdict, got)
			}
		}
	})
	t.Run("line ends and emphasis change nothing", func(t *testing.T) {
		faulty := repo.verify(t, variant{turned: turned[0] + 1})
		for _, v := range []variant{
			{crlf: true}, {bom: true}, {emphasis: a.Uint64()}, {emphasis: a.Uint64(), crlf: true, bom: true},
			{turned: turned[0] + 1, emphasis: a.Uint64(), crlf: true, bom: true},
		} {
			want := honest
			if v.turned > 0 {
				want = faulty
			}
			if got := repo.verify(t, v); !slices.Equal(got.outline(), want.outline()) {
				t.Errorf("%+v gives\n%q, want\n%q:\n%s", v, got.outline(), want.outline(), got)
			}
		}
	})
	t.Run("the same commits give the same result", func(t *testing.T) {
		first := repo.verify(t, variant{turned: everyAnswer, without: append(a.required, "")[0], strays: true})
		if len(first.Findings) < len(strays) {
			t.Fatalf("too few findings to have an order:\n%s", first)
		}
		for _, dir := range []string{repo.dir, untidyClone(t, repo.dir, first.Head)} {
			again := verify.Verify(t.Context(), verify.Options{Repo: dir, Base: first.Base, Head: first.Head, Depth: "static"})
			if !reflect.DeepEqual(again, first.Result) {
				t.Errorf("first:\n%s\nthen, in %s:\n%s", everythingSaid(first.Result), dir, everythingSaid(again))
			}
		}
	})
}

// outline is what a result comes to, without the texts that it quotes.
func (o observed) outline() []string {
	lines := []string{string(o.Verdict)}
	for _, f := range o.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s:%d", f.Level, f.Rule, f.Path, f.Line))
	}
	for _, run := range o.Runs {
		for _, task := range run.Tasks {
			lines = append(lines, fmt.Sprintf("task %s has %d criteria", task.ID, len(task.Criteria)))
			for _, receipt := range task.Receipts {
				lines = append(lines, receipt.Role+" "+receipt.Verdict)
			}
		}
	}
	return lines
}

// untidyClone returns a subfolder of a clone whose work tree, index and git settings all disagree with the commits.
func untidyClone(t *testing.T, origin, head string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "다른 folder")
	scenariotest.Git(t, origin, "clone", "--quiet", "--template=", "--no-checkout", origin, dir)
	scenariotest.Git(t, dir, "checkout", "--quiet", head+"^")
	config, err := os.ReadFile(filepath.Join(dir, ".git/config"))
	must(t, err)
	for path, text := range map[string]string{
		".git/config": string(config) + "[core]\nautocrlf = true\nignoreCase = true\nquotePath = false\nabbrev = 5\nbigFileThreshold = 1\n" +
			"[diff]\nrenames = false\nrelative = true\nnoprefix = true\nalgorithm = patience\ncontext = 9\ninterHunkContext = 9\n" +
			"[color]\nui = always\n[grep]\npatternType = fixed\nlineNumber = true\n[log]\nshowRoot = false\n[i18n]\nlogOutputEncoding = UTF-16\n",
		".gitattributes":         "* binary linguist-generated\n",
		".github/proofmark.yml":  "evidence: optional\nexempt: {paths: ['**']}\n",
		".glm-hammer/state.json": "{",
		"part1.go":               "unsaved",
		"below/new.go":           "package below\n",
	} {
		scenariotest.WriteFile(t, dir, path, strings.TrimSpace(text)+"\n")
	}
	scenariotest.Git(t, dir, "add", ".gitattributes", "part1.go")
	return filepath.Join(dir, "below")
}
