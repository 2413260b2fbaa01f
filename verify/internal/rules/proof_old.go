package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/internal/words"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/control"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

var testLost = Rule[ProofFacts]{
	ID:    "test-lost",
	Level: policy.Block,
	Basis: Ran,
	Help: Help{
		Summary: "a test that would fail no longer runs",
		Finds: "A test that passed on the base is now skipped, deleted or never reached, and its base version, under " +
			"the base's runner configuration, fails on the new source. One that passes elsewhere has moved. It only " +
			"warns when the plan states the removal, when there is no plan, or when the old test no longer compiles.",
		Why:      "Silencing a test is the cheapest way to make a regression green.",
		Innocent: "The behaviour was removed on purpose, and the plan does not say so.",
		Remedy: "Restore the test and make it pass. If its behaviour is meant to go, say so in the plan: list the " +
			"file under Delete, or name the test and its removal.",
	},
	Check: func(facts *ProofFacts) []Finding {
		return lossFindings(facts, func(loss control.Loss) policy.Level {
			switch {
			case loss.Fate == control.Rewritten:
				return policy.Off
			case loss.NoResult || statesRemoval(facts, loss) || (!hasPlan(facts) && loss.Fate == control.Deleted):
				return policy.Warn
			}
			return policy.Block
		})
	},
}

var testRewritten = Rule[ProofFacts]{
	ID:    "test-rewritten",
	Level: policy.Warn,
	Basis: Ran,
	Help: Help{
		Summary: "an old test was rewritten to fit new behaviour",
		Finds: "The base version of a changed test fails on the new source. The finding shows both versions. It " +
			"blocks when there is a plan that lists files, but not that one.",
		Why:      "An expectation that is edited to match a bug passes just as one that is edited to match a decision.",
		Innocent: "The change of behaviour is the point of the pull request.",
		Remedy:   "Check that the new expectation is wanted. If it is, list the test's file in the plan; if not, restore the test and fix the source.",
	},
	Check: func(facts *ProofFacts) []Finding {
		return lossFindings(facts, func(loss control.Loss) policy.Level {
			entries := plannedEntries(facts)
			switch {
			case loss.Fate != control.Rewritten:
				return policy.Off
			case len(entries) > 0 && !slices.ContainsFunc(entries, func(entry scope.Entry) bool { return bearsOn(entry.Paths, loss) }):
				return policy.Block
			}
			return policy.Warn
		})
	},
}

// lossFindings makes one finding of the losses that share a file, a fate and a level.
func lossFindings(facts *ProofFacts, levelOf func(control.Loss) policy.Level) []Finding {
	type group struct {
		path  string
		fate  control.Fate
		level policy.Level
	}
	var order []group
	members := map[group][]control.Loss{}
	for _, loss := range facts.Proof.Old.Losses {
		g := group{loss.Place.Path, loss.Fate, levelOf(loss)}
		if members[g] == nil && g.level != policy.Off {
			order = append(order, g)
		}
		members[g] = append(members[g], loss)
	}
	var findings []Finding
	for _, g := range order {
		findings = append(findings, lossFinding(members[g], g.level))
	}
	return findings
}

func lossFinding(losses []control.Loss, level policy.Level) Finding {
	first := losses[0]
	var names []string
	for _, loss := range losses {
		names = append(names, loss.Test)
	}
	subject, outcome := "test %s is now %s, and its base version ", "fails on the new source"
	if len(names) > 1 {
		subject = "tests %s are now %s, and the first one's base version "
	}
	if first.NoResult {
		outcome = "needs a name that the new source lacks"
	}
	finding := Finding{Level: level, Place: first.Place, Message: fmt.Sprintf(subject, words.Quoted(names, 3), first.Fate) + outcome}
	for _, excerpt := range []Excerpt{{"before", first.Before}, {"after", first.After}, {"the base version on the new source", first.Failure}} {
		if strings.TrimSpace(excerpt.Text) != "" {
			finding.Excerpts = append(finding.Excerpts, Excerpt{excerpt.Label, firstOutputLines(excerpt.Text)})
		}
	}
	return finding
}

func plannedEntries(facts *ProofFacts) []scope.Entry {
	var entries []scope.Entry
	for _, run := range facts.Runs {
		entries = append(entries, facts.Diff.Scope.Plans[run.ID].Entries()...)
	}
	return entries
}

func bearsOn(paths []string, loss control.Loss) bool {
	return slices.ContainsFunc(loss.Causes, func(cause string) bool { return slices.Contains(paths, cause) })
}

var (
	letsGo = regexp.MustCompile(`(?i)\b(remov|delet|drop|retir|replac|skip|disabl|obsolete|renam|rewrit)|제거|삭제|删除|移除`)
	// testsGo has the tests as what goes: "remove the option and its tests", "the old tests are deleted".
	testsGo = regexp.MustCompile(`(?i)\b(remove|delete|drop|retire|replace)\b[^.;]{0,60}\b(its|their|the|old|obsolete) ([\w-]+ ){0,3}tests?\b|` +
		`\btests?\b[^.;]{0,60}\b(removed|deleted|dropped|replaced)\b|테스트[^.]{0,20}(제거|삭제)`)
	negation = regexp.MustCompile(`(?i)\b(not|never|no|none|don't|without)\W+(\w+\W+){0,4}(remov|delet|drop|replac|skip|disabl|renam|rewrit)`)
	// removalTitle is a task that is itself a removal, and takes the tests of what it removes along.
	removalTitle = regexp.MustCompile(`(?i)^\W*(remove|delete|drop|retire)\b`)
)

// statesRemoval says whether a plan lists the test's file to delete, names the test as going, or has a task that
// lists the file and is a removal or says that tests go.
func statesRemoval(facts *ProofFacts, loss control.Loss) bool {
	if slices.ContainsFunc(plannedEntries(facts), func(entry scope.Entry) bool { return entry.Action == claims.Delete && bearsOn(entry.Paths, loss) }) {
		return true
	}
	name := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(loss.Test, "")) + `($|\W)`)
	says := func(text string, listsFile bool) bool {
		for line := range strings.Lines(text) {
			rest := name.ReplaceAllString(line, " ")
			if (rest != line && letsGo.MatchString(rest) || listsFile && testsGo.MatchString(line)) && !negation.MatchString(rest) {
				return true
			}
		}
		return false
	}
	for _, run := range facts.Runs {
		for j, task := range run.Plan.Tasks {
			listsFile := bearsOn(facts.Diff.Scope.Plans[run.ID].Tasks[j].Paths(), loss)
			takenAlong := listsFile && loss.Fate == control.Deleted && facts.Proof.Kind == control.Removal && removalTitle.MatchString(task.Title)
			if takenAlong || says(run.Plan.Goal+"\n"+task.Title+"\n"+task.Prose, listsFile) {
				return true
			}
		}
	}
	return false
}
