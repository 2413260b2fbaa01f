package control

import (
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/code"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/testresult"
)

// Fate is what the change did to a test.
type Fate string

// The fates of a test whose base version fails on the new source.
const (
	Rewritten Fate = "rewritten"
	Skipped   Fate = "skipped"
	Deleted   Fate = "deleted"
	Unreached Fate = "never reached"
)

// Loss is a test that passed on the base, and whose base version does not pass on the new source.
type Loss struct {
	Test string
	Fate Fate
	// Place is the test, or the changed file that bears on it.
	Place claims.Place
	// Causes are the changed files that can have brought the fate about.
	Causes []string
	// NoResult says that the old version lacks a name or does not compile, so that its expectation was never tried.
	NoResult bool
	// Failure is what the old version says on the new source.
	Failure       string
	Before, After string
}

// losses collects one Loss for each declared test.
type losses struct {
	*lab
	// files are the changed test files and runner configurations.
	files testFiles
	seen  map[string]bool
	found []Loss
}

// add works out the fate of a test that fails. passedOnBase holds test ids.
func (s *losses) add(test testresult.Test, passedOnBase map[string]bool) {
	name := replay.DeclaredName(test)
	if name == "" {
		name = test.Name
	}
	if s.seen[test.Suite+name] {
		return
	}
	s.seen[test.Suite+name] = true
	loss := Loss{Test: name, Fate: Unreached, Failure: test.Detail, NoResult: missingName.MatchString(test.Detail)}
	index := slices.IndexFunc(s.files, func(f *testFile) bool {
		_, declared := spanNamed(f.before, name)
		return mayHold(f.OldPath, test) && (declared || test.Suite == f.OldPath)
	})
	if index >= 0 {
		s.files[index].describe(&loss)
	}
	if loss.Before == loss.After {
		s.describeSupport(&loss, test)
	}
	switch now := s.checks.results[test.ID()]; {
	case now.Status == testresult.Skipped:
		loss.Fate = Skipped
	case now.Status == testresult.Passed || s.moved(test, passedOnBase):
		loss.Fate = Rewritten
	}
	if !loss.NoResult || loss.Fate != Rewritten {
		s.found = append(s.found, loss)
	}
}

// moved says whether a test passes at the head in another place, or with other cases.
func (s *losses) moved(test testresult.Test, passedOnBase map[string]bool) bool {
	name := replay.DeclaredName(test)
	if s.checks.names[name] != testresult.Passed {
		return false
	}
	for id, now := range s.checks.results {
		hasCases := now.Suite == test.Suite && now.Name != test.Name && test.Runner == testresult.Go
		if now.Status == testresult.Passed && replay.DeclaredName(now) == name && (hasCases || !passedOnBase[id]) {
			return true
		}
	}
	return false
}

// describe shows a test before and after, and finds out whether it is still declared, perhaps by another name.
func (f *testFile) describe(loss *Loss) {
	loss.Place, loss.Causes = claims.Place{Path: f.Path}, []string{f.Path, f.OldPath}
	old, declared := spanNamed(f.before, loss.Test)
	if !declared {
		// The name is computed, so any edit of the file may be the test's.
		loss.Before, loss.After, loss.Fate = joined(f.Removed), joined(f.Added), Rewritten
		if f.Status == change.Deleted {
			loss.Fate = Deleted
		}
		return
	}
	loss.Before = spanText(f.old, old)
	now, stays := spanNamed(f.after, loss.Test)
	if !stays {
		loss.Fate = Rewritten
		if now, stays = f.successor(old); !stays {
			loss.Fate = Deleted
			return
		}
	}
	loss.Place.Line, loss.After = now.Start, spanText(f.new, now)
}

// successor is a test with a new name that took an old one's place and kept most of its words.
func (f *testFile) successor(old code.Span) (code.Span, bool) {
	const leastShared, farthest = 0.6, 2
	// Lines added above the old test have moved its place down, and lines removed there have moved it up.
	place := old.Start - len(within(f.Removed, code.Span{Start: 1, End: old.Start - 1}))
	for _, now := range f.after {
		_, existed := spanNamed(f.before, now.Name)
		distance := now.Start - len(within(f.Added, code.Span{Start: 1, End: now.Start - 1})) - place
		if !existed && max(distance, -distance) <= farthest && likeness(spanText(f.old, old), spanText(f.new, now)) >= leastShared {
			return now, true
		}
	}
	return code.Span{}, false
}

// likeness is the share of two texts' words that both have.
func likeness(a, b string) float64 {
	inA, inB := setOf(word.FindAllString(a, -1)), setOf(word.FindAllString(b, -1))
	both := 0
	for w := range inA {
		if inB[w] {
			both++
		}
	}
	return float64(both) / float64(max(1, len(inA)+len(inB)-both))
}

// describeSupport points at the changed fixture, helper or configuration behind a test that is itself unchanged.
func (s *losses) describeSupport(loss *Loss, test testresult.Test) {
	support := slices.DeleteFunc(slices.Clone(s.files), func(f *testFile) bool { return !f.shared || f.Status == change.Added })
	if len(support) == 0 {
		support = slices.DeleteFunc(slices.Clone(s.files), func(f *testFile) bool { return !f.mayHideFailure() })
	}
	loss.Before, loss.After = "", ""
	for _, f := range support {
		if loss.Causes = append(loss.Causes, f.Path); loss.Before+loss.After == "" || f.Path == test.Suite {
			loss.Place, loss.Before, loss.After = claims.Place{Path: f.Path}, joined(f.Removed), joined(f.Added)
			if len(f.Added) > 0 {
				loss.Place.Line = f.Added[0].Number
			}
		}
	}
}

// addUnloaded adds the tests that no longer run at the head, and whose old files do not load with the new source.
func (s *losses) addUnloaded(broken []testresult.Broken) {
	for _, f := range s.files {
		index := slices.IndexFunc(broken, func(b testresult.Broken) bool {
			return mayHold(f.OldPath, testresult.Test{Runner: b.Runner, Suite: b.Suite})
		})
		for _, old := range f.before {
			status := s.checks.names[old.Name]
			if index < 0 || status == testresult.Passed {
				continue
			}
			loss := Loss{Test: old.Name, NoResult: true, Failure: broken[index].Detail}
			if f.describe(&loss); status == testresult.Skipped && loss.Before != loss.After {
				loss.Fate = Skipped
			}
			if loss.Fate == Deleted || loss.Fate == Skipped {
				s.found = append(s.found, loss)
			}
		}
	}
}

// addUnnamed adds a whole suite, for a runner that tells only its exit code.
func (s *losses) addUnnamed(suite check, step *replay.Step) {
	loss := Loss{Test: suite.script.Text, Fate: Rewritten, Failure: step.Telling()}
	s.describeSupport(&loss, testresult.Test{})
	if loss.After == "" {
		loss.Fate = Deleted
	}
	s.found = append(s.found, loss)
}

func joined(lines []change.Line) string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return strings.Join(texts, "\n")
}
