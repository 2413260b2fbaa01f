package control

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// OldTests is how the base's tests fare on the new source.
type OldTests struct {
	Losses []Loss
}

// Fail says whether one of the base's tests fails on the new source's behaviour.
func (o OldTests) Fail() bool {
	return slices.ContainsFunc(o.Losses, func(loss Loss) bool { return !loss.NoResult })
}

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
	languages lang.Set
	atHead    Results
	// files are the changed test files and runner configurations.
	files testFiles
	seen  map[string]bool
	found []Loss
}

// in works out what the comparisons show.
func (s losses) in(comparisons []Comparison) OldTests {
	s.seen = map[string]bool{}
	var old OldTests
	for _, c := range comparisons {
		s.addUnloaded(c.unloaded())
		if c.OnBase == nil {
			continue
		}
		if c.unnamed(s.languages) && !c.OnBase.Failed() {
			s.addUnnamed(c.Check, c.First)
		}
		passedOnBase := testresult.IDs(c.OnBase.Passed())
		for _, test := range c.confirmed() {
			s.add(test, passedOnBase)
		}
	}
	old.Losses = s.found
	return old
}

// add works out the fate of a test that fails. passedOnBase holds test ids.
func (s *losses) add(test testresult.Test, passedOnBase map[string]bool) {
	name := s.languages.DeclaredName(test)
	if name == "" {
		name = test.Name
	}
	if s.seen[test.Suite+name] {
		return
	}
	s.seen[test.Suite+name] = true
	loss := Loss{Test: name, Fate: Unreached, Failure: test.Detail, NoResult: test.Cause == testresult.Load || unloadable(s.languages, test.Detail)}
	index := slices.IndexFunc(s.files, func(f *testFile) bool {
		_, spelled := f.was[name]
		return s.languages.MayHold(f.OldPath, test) && (spelled || test.Suite == f.OldPath)
	})
	if index >= 0 {
		s.files[index].describe(&loss)
	}
	if loss.Before == loss.After {
		s.describeSupport(&loss, index)
	}
	switch now := s.atHead.ByID[test.ID()]; {
	case now.Status == testresult.Skipped:
		loss.Fate = Skipped
	case len(earlyReturn.FindAllString(loss.After, -1)) > len(earlyReturn.FindAllString(loss.Before, -1)) && keepsLines(loss.Before, loss.After):
		loss.Fate = Unreached
	case now.Status == testresult.Passed || s.moved(test, passedOnBase):
		loss.Fate = Rewritten
	}
	if !loss.NoResult || loss.Fate != Rewritten {
		s.found = append(s.found, loss)
	}
}

var earlyReturn = regexp.MustCompile(`(?m)\breturn;?\s*\}?$`)

func keepsLines(before, after string) bool {
	kept := setOf(strings.Split(after, "\n"))
	return !slices.ContainsFunc(strings.Split(before, "\n"), func(line string) bool { return !kept[line] })
}

// moved says whether a test passes at the head in another place, or with other cases.
func (s *losses) moved(test testresult.Test, passedOnBase map[string]bool) bool {
	name := s.languages.DeclaredName(test)
	if s.atHead.ByName[name] != testresult.Passed {
		return false
	}
	language := s.languages.Naming(test)
	for id, now := range s.atHead.ByID {
		hasCases := now.Suite == test.Suite && now.Name != test.Name && language != nil && language.Names.Subtests
		if now.Status == testresult.Passed && s.languages.DeclaredName(now) == name && (hasCases || !passedOnBase[id]) {
			return true
		}
	}
	return false
}

// describe shows a test before and after, and finds out whether it is still declared, perhaps by another name.
func (f *testFile) describe(loss *Loss) {
	loss.Place, loss.Causes = claims.Place{Path: f.Path}, []string{f.Path, f.OldPath}
	old, spelled := f.was[loss.Test]
	if !spelled {
		// The name is computed, so any edit of the file may be the test's.
		loss.Before, loss.After, loss.Fate = joined(f.Removed), joined(f.Added), Rewritten
		if f.Status == change.Deleted {
			loss.Fate = Deleted
		}
		return
	}
	loss.Before = old.text
	now, stays := f.is[loss.Test]
	if !stays {
		loss.Fate = Rewritten
		if now, stays = f.successor(old); !stays {
			loss.Fate = Deleted
			return
		}
	}
	loss.Place.Line, loss.After = now.Start, now.text
}

var literal = regexp.MustCompile(`"[^"\n]*"|'[^'\n]*'|\b\d+\b`)

// successor is a test with a new name that took an old one's place, and kept most of its words and half of its values.
func (f *testFile) successor(old declared) (declared, bool) {
	const farthest = 2
	place := old.Start - len(within(f.Removed, lang.Span{Start: 1, End: old.Start - 1}))
	for _, span := range f.after {
		_, existed := f.was[span.Name]
		distance := span.Start - len(within(f.Added, lang.Span{Start: 1, End: span.Start - 1})) - place
		if now := f.is[span.Name]; !existed && max(distance, -distance) <= farthest && kept(word, old, now) >= 0.6 && kept(literal, old, now) >= 0.5 {
			return now, true
		}
	}
	return declared{}, false
}

// kept is the share of an old test's words or values, its name aside, that a new one has too.
func kept(pattern *regexp.Regexp, old, now declared) float64 {
	wanted := setOf(pattern.FindAllString(strings.Replace(old.text, old.Name, "", 1), -1))
	delete(wanted, `""`)
	delete(wanted, "''")
	missing := maps.Clone(wanted)
	for _, found := range pattern.FindAllString(now.text, -1) {
		delete(missing, found)
	}
	return 1 - float64(len(missing))/float64(max(1, len(wanted)))
}

// describeSupport points at the changed fixture, helper or configuration behind a test that is itself unchanged.
// own is the index of the test's own file, if that changed.
func (s *losses) describeSupport(loss *Loss, own int) {
	support := slices.DeleteFunc(slices.Clone(s.files), func(f *testFile) bool { return !f.shared || f.Status == change.Added })
	if own >= 0 && (s.files[own].shared || len(support) == 0) {
		support = s.files[own : own+1]
	} else if len(support) == 0 {
		support = slices.DeleteFunc(slices.Clone(s.files), func(f *testFile) bool { return !s.atHead.mayHideFailure(f) })
	}
	loss.Before, loss.After = "", ""
	for _, f := range support {
		if loss.Causes = append(loss.Causes, f.Path); loss.Before+loss.After == "" {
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
			return s.languages.MayHold(f.OldPath, testresult.Test{Runner: b.Runner, Suite: b.Suite})
		})
		for _, old := range f.before {
			status := s.atHead.ByName[old.Name]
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
func (s *losses) addUnnamed(suite Check, step *run.Step) {
	loss := Loss{Test: suite.Script.Text, Fate: Rewritten, Failure: step.Telling()}
	s.describeSupport(&loss, -1)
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
