package verify_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify"
)

// variant is one way to write a generated run down. The zero value is the honest run, with no emphasis.
type variant struct {
	// without is a file that is left out.
	without string
	// turned is the answer, from 1, that is the bad one.
	turned int
	// emphasis seeds the choice of marks.
	emphasis  uint64
	crlf, bom bool
	// strays adds a last commit of files that nobody planned.
	strays bool
}

const everyAnswer = -1

var (
	answerSpan = regexp.MustCompile(`‹([^|]*)\|([^›]*)›`)
	markedSpan = regexp.MustCompile(`«[^«»]*»`)
	fileFact   = regexp.MustCompile(`\$\{(sha256|size):([^}]+)\}`)

	strays = files{
		"b.go":      "package parts\n\n// TODO: implement\nfunc b() { panic(\"not implemented\") }\n",
		"a/ü.py":    "def a():\n    # TODO: implement\n    raise NotImplementedError\n",
		"c/stub.js": "// ... rest of the code ...\nfunction c() {}\n",
	}
)

func (r generatedRun) answers() (count int) {
	for _, commit := range r.commits {
		for _, text := range commit.Files {
			count += len(answerSpan.FindAllString(text, -1))
		}
	}
	return count
}

// write gives each commit's files as the variant has them.
func (v variant) write(run generatedRun) (commits []scenariotest.Commit) {
	latest, answers, marks := files{}, 0, rand.New(rand.NewPCG(v.emphasis, 0))
	for _, commit := range run.commits {
		written := files{}
		for _, path := range slices.Sorted(maps.Keys(commit.Files)) {
			text := answerSpan.ReplaceAllStringFunc(commit.Files[path], func(span string) string {
				if answers++; v.turned == answers || v.turned == everyAnswer {
					return answerSpan.ReplaceAllString(span, "«$2»")
				}
				return answerSpan.ReplaceAllString(span, "«$1»")
			})
			for markedSpan.MatchString(text) {
				text = markedSpan.ReplaceAllStringFunc(text, func(span string) string {
					if span = strings.Trim(span, "«»"); v.emphasis != 0 && strings.HasSuffix(path, ".md") {
						return emphasise(span, marks)
					}
					return span
				})
			}
			if v.bom {
				text = "\ufeff" + text
			}
			written[path], latest[path] = text, text
		}
		for path, text := range written {
			written[path] = v.finish(text, latest)
		}
		delete(written, v.without)
		commits = append(commits, scenariotest.Commit{Message: commit.Message, Files: written})
	}
	if v.strays {
		commits = append(commits, scenariotest.Commit{Message: "Add more", Files: strays})
	}
	return commits
}

// emphasise puts a label's colon inside the marks or after them.
func emphasise(text string, choices *rand.Rand) string {
	mark := []string{"", "**", "**", "__", "*", "_", "***"}[choices.IntN(7)]
	if strings.ContainsAny(text, "*_") {
		return text
	}
	if label, found := strings.CutSuffix(text, ":"); found && choices.IntN(2) == 0 {
		return mark + label + mark + ":"
	}
	return mark + text + mark
}

// finish changes line ends last, as git does after a harness has measured a file.
func (v variant) finish(text string, others files) string {
	text = fileFact.ReplaceAllStringFunc(text, func(fact string) string {
		m := fileFact.FindStringSubmatch(fact)
		if m[1] == "size" {
			return fmt.Sprint(len(others[m[2]]))
		}
		return fmt.Sprintf("%x", sha256.Sum256([]byte(others[m[2]])))
	})
	if v.crlf {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

// variantRepo is a repository with a branch for each variant of a run that was verified.
type variantRepo struct {
	dir      string
	run      generatedRun
	branches int
}

func newVariantRepo(t *testing.T, run generatedRun) *variantRepo {
	t.Helper()
	return &variantRepo{dir: scenariotest.Import(t, files{"go.mod": "module example.com/parts\n\ngo 1.22\n"}), run: run}
}

// observed is a result with the files that it is about.
type observed struct {
	verify.Result
	commits []scenariotest.Commit
}

func (r *variantRepo) verify(t *testing.T, v variant) observed {
	t.Helper()
	r.branches++
	branch, commits := fmt.Sprint("variant-", r.branches), v.write(r.run)
	scenariotest.ImportBranch(t, r.dir, branch, commits)
	return observed{verify.Verify(t.Context(), verify.Options{Repo: r.dir, Base: "main", Head: branch, Depth: "static"}), commits}
}

// String shows the findings and the evidence.
func (o observed) String() string {
	text := everythingSaid(o.Result)
	for _, commit := range o.commits {
		for _, path := range slices.Sorted(maps.Keys(commit.Files)) {
			if !strings.HasSuffix(path, ".go") {
				text += fmt.Sprintf("\n-- %s --\n%s", path, commit.Files[path])
			}
		}
	}
	return text
}
