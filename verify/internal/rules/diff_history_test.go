package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// reviewedWork is a pull request with one reviewed run. A commit "Review FILE…" stands for a run that planned those files.
const reviewedWork = `-- @commit main: Start --
-- a.txt --
one
two
three
four
five
six
seven
-- b.txt --
other
-- cat.txt --
purr
miaow
-- dog.txt --
growl
woof
-- @commit pr: Work --
-- @edit a.txt --
one
=>
one
import
-- @append a.txt --
eight
-- @commit pr: Review a.txt --
-- .proof/first --
`

func diffFactsOf(t *testing.T, history string, p policy.Policy) DiffFacts {
	t.Helper()
	repo, err := change.Open(t.Context(), scenariotest.BuildText(t, history))
	scenariotest.Must(t, err)
	defer repo.Close()
	c, err := repo.Change(t.Context(), change.Range{Base: scenario.Base, Head: scenario.Head})
	scenariotest.Must(t, err)

	facts := DiffFacts{Facts: Facts{Languages: all.Languages, Policy: p}}
	for _, commit := range c.Commits {
		if planned, isReview := strings.CutPrefix(commit.Message, "Review "); isReview {
			facts.Runs = append(facts.Runs, reviewedRun(claims.RunID(len(facts.Runs)+1), commit.ID, strings.Fields(planned)))
		}
	}
	facts.Files, err = project.Classify(all.Languages, c, p, func(path string) bool { return strings.HasPrefix(path, ".proof/") })
	scenariotest.Must(t, err)
	facts.Diff, err = observe.ReadDiff(t.Context(), all.Languages, c, facts.Files, facts.Runs)
	scenariotest.Must(t, err)
	return facts
}

func reviewedRun(id claims.RunID, commit string, files []string) claims.Run {
	task := claims.Task{ID: "1"}
	for _, file := range files {
		task.Files = append(task.Files, claims.PlannedFile{Path: file, Action: claims.Modify})
	}
	return claims.Run{
		ID:         id,
		Plan:       claims.Plan{Path: fmt.Sprint("run", id), Tasks: []claims.Task{task}},
		Receipts:   []claims.Receipt{{Duty: claims.JudgesRun}},
		ReviewedAt: commit,
	}
}

func TestDiffRulesOverHistory(t *testing.T) {
	t.Parallel()
	const (
		moreWork  = "-- @commit pr: More --\n-- @append a.txt --\nnine\n"
		otherWork = "-- @append b.txt --\nmore\n"
		merge     = "-- @merge main --\n"
	)
	review := func(files string) string {
		return "-- @commit pr: Review " + files + " --\n-- .proof/second --\nsecond\n"
	}
	for name, c := range map[string]struct{ later, exempt, want string }{
		"a later run plans and reviews its work": {later: moreWork + otherWork + review("a.txt b.txt")},
		"a later run does not plan an edit": {
			later: moreWork + otherWork + review("b.txt"), want: "block review-stale run1 a.txt",
		},
		"an edit follows the later run": {
			later: moreWork + review("a.txt") + moreWork, want: "block review-stale run2 a.txt",
		},
		"the base adds the same line": {later: "-- @commit main: Same --\n-- @edit a.txt --\none\n=>\none\nimport\n" + merge},
		"the base moves the file": {
			later: "-- @commit main: Move --\n-- @delete a.txt --\n-- lib/a.txt --\none\ntwo\nthree\nfour\nfive\nsix\nseven\n" + merge,
		},
		"the base moves two files with the same edit": {
			later: "-- @commit pr: Edit --\n-- @append cat.txt --\nsame\n-- @append dog.txt --\nsame\n" + review("cat.txt dog.txt") +
				"-- @commit main: Move --\n-- @delete cat.txt --\n-- @delete dog.txt --\n-- lib/cat.txt --\npurr\nmiaow\n-- lib/dog.txt --\ngrowl\nwoof\n" + merge,
		},
		"the base adds a file and moves it after the review": {
			later: "-- @commit main: Add --\n-- late.txt --\nl\na\nt\ne\n" + merge + "-- @commit pr: Edit --\n-- @append late.txt --\nr\n" + review("late.txt") +
				"-- @commit main: Move --\n-- @delete late.txt --\n-- lib/late.txt --\nl\na\nt\ne\n" + merge,
		},
		"a merge drops a reviewed line": {
			later: "-- @commit main: Edit --\n-- @edit a.txt --\nfour\n=>\nFOUR\n" + merge + "-- @edit a.txt --\none\nimport\n=>\none\n",
			want:  "block review-stale run1 a.txt",
		},
		"the harness clears a file": {later: "-- @commit pr: Clear --\n-- @delete .proof/first --\n-- .proof/third --\nthird\n"},
		"an exempt file changes":    {later: moreWork, exempt: "a.txt"},
		"an exempt file is untouched": {
			later: review("b.txt"), exempt: "b.txt", want: "warn scope-untouched run2 run2",
		},
		"a move has one name listed": {
			later: "-- @commit pr: Move --\n-- @delete b.txt --\n-- c.txt --\nother\n" + review("c.txt"), want: "warn scope-unplanned  c.txt",
		},
		"a move has both names listed": {
			later: "-- @commit pr: Move --\n-- @delete b.txt --\n-- c.txt --\nother\n" + review("b.txt c.txt"),
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var got []string
			facts := diffFactsOf(t, reviewedWork+c.later, policy.Policy{ExemptPaths: strings.Fields(c.exempt)})
			plans := map[claims.RunID]string{}
			for _, run := range facts.Runs {
				plans[run.ID] = run.Plan.Path
			}
			for _, f := range Diff.Judge(facts) {
				got = append(got, fmt.Sprint(f.Level, " ", f.Rule, " ", plans[f.Run], " ", f.Place.Path))
			}
			if strings.Join(got, "; ") != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
