package control

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// OldTests is how the base's tests fare on the new source.
type OldTests struct {
	Losses []Loss
}

// Fail says whether one of the base's tests fails on the behaviour of code that stays.
func (o OldTests) Fail() bool {
	return slices.ContainsFunc(o.Losses, func(loss Loss) bool { return !loss.Gone && !loss.Unloaded })
}

// Fate is what the change did to a test.
type Fate string

// The fates of a test whose base version fails on the new source. The new version of a Weakened or an Adapted test
// passes on the old source too. An Adapted one still has all its checks, as when it only gained a line of set-up.
const (
	Rewritten Fate = "rewritten"
	Adapted   Fate = "adapted"
	Weakened  Fate = "loosened"
	Skipped   Fate = "skipped"
	Deleted   Fate = "deleted"
	Unreached Fate = "never reached"
)

// Loss is a test that passed on the base, and whose base version does not pass on the new source.
type Loss struct {
	Test string
	Fate Fate
	// Guessed says that no run bears the fate out, which was inferred from the test's text.
	Guessed bool
	// Place is the test, or the changed file that bears on it.
	Place claims.Place
	// Causes are the changed files that can have brought the fate about.
	Causes []string
	// Gone says that the old version needs code that the change removes, and Unloaded that its whole file no longer loads.
	Gone, Unloaded bool
	// Failure is what the old version says on the new source.
	Failure       string
	Before, After string
}

// losses collects one Loss for each declared test.
type losses struct {
	languages lang.Set
	atHead    Results
	// files are the changed test files and runner configurations.
	files   testFiles
	sources []*source
	renames Renames
	seen    map[string]bool
	found   []Loss
}

// in works out what the comparisons show.
func (s losses) in(comparisons []Comparison) OldTests {
	s.seen = map[string]bool{}
	for _, c := range comparisons {
		s.addUnloaded(c.unloaded())
		// A test with several cases is judged by one whose code stays, if there is one.
		for _, gone := range []bool{false, true} {
			for _, failure := range c.Failures {
				switch {
				case failure.Gone != gone:
				case failure.Test.Runner == "":
					s.addUnnamed(failure)
				default:
					s.add(failure, testresult.IDs(c.OnBase.Passed()))
				}
			}
		}
	}
	return OldTests{Losses: s.found}
}

// add works out the fate of a test that fails. passedOnBase holds test ids.
func (s *losses) add(failure OldFailure, passedOnBase map[string]bool) {
	test := failure.Test
	name := cmp.Or(s.languages.DeclaredName(test), test.Name)
	if s.seen[test.Suite+name] {
		return
	}
	s.seen[test.Suite+name] = true
	loss := Loss{Test: name, Fate: Unreached, Failure: test.Detail, Gone: failure.Gone}
	index := slices.IndexFunc(s.files, func(f *testFile) bool {
		_, spelled := f.was[name]
		return s.languages.MayHold(f.OldPath, test) && (spelled || test.Suite == f.OldPath)
	})
	var shrank bool
	if index >= 0 {
		shrank = s.describe(s.files[index], &loss, failure)
	}
	if loss.Before == loss.After {
		s.describeSupport(&loss, index)
	}
	switch now := s.atHead.ByID[test.ID()]; {
	case now.Status == testresult.Skipped:
		loss.Fate = Skipped
	case now.Status == testresult.Passed || s.moved(test, passedOnBase):
		loss.Fate, loss.Guessed = Rewritten, false
	}
	if loss.Fate == Rewritten {
		// To follow a new name or signature is no rewriting.
		if lacksCode(s.languages, test) {
			return
		}
		loss.weigh(failure, shrank)
	}
	s.found = append(s.found, loss)
}

// weigh tells the ways apart in which a test that still passes can have been made to.
func (loss *Loss) weigh(failure OldFailure, shrank bool) {
	returnsEarly := len(earlyReturn.FindAllString(loss.After, -1)) > len(earlyReturn.FindAllString(loss.Before, -1)) && keepsLines(loss.Before, loss.After)
	switch {
	case failure.NewOnOld == testresult.Failed || failure.Gone:
	case returnsEarly:
		loss.Fate, loss.Guessed = Unreached, failure.NewOnOld != testresult.Passed
	case failure.NewOnOld != testresult.Passed:
	case shrank || failure.Blunted:
		loss.Fate = Weakened
	default:
		loss.Fate = Adapted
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

// describe shows a test before and after, and finds out whether it is still declared, perhaps by another name. It
// says whether anything was taken out of the test or, if that is as it was, out of what its file's tests share.
func (s *losses) describe(f *testFile, loss *Loss, failure OldFailure) (shrank bool) {
	newOnOld := failure.NewOnOld
	loss.Place, loss.Causes = claims.Place{Path: f.Path}, []string{f.Path, f.OldPath}
	old, spelled := f.was[loss.Test]
	if !spelled {
		// The name is computed, so any edit of the file may be the test's.
		loss.Before, loss.After, loss.Fate = joined(f.Removed), joined(f.Added), Rewritten
		if f.Status == change.Deleted {
			loss.Fate = Deleted
		}
		return !onlyGained(loss.Before, loss.After)
	}
	loss.Before = old.text
	now, stays := f.is[loss.Test]
	if !stays {
		// A test that is little like the old one takes its place only by expecting something else of the same code.
		now, stays = f.successors(s.sources, s.renames)[loss.Test]
		status, reported := s.atHead.ByName[now.Name]
		if !stays || reported && status != testresult.Passed || newOnOld != testresult.Failed && !resembles(old, now.under(s.renames)) {
			loss.Fate = Deleted
			return true
		}
		loss.Fate, loss.Guessed = Rewritten, newOnOld == ""
	}
	loss.Place.Line, loss.After = f.firstEditIn(now.Span), now.text
	if now = now.under(s.renames); failure.DataGone {
		// Other data has another name and gives other results, so only the checks themselves have to stay.
		return !onlyGained(literal.ReplaceAllString(old.nameless(), ""), literal.ReplaceAllString(now.nameless(), ""))
	}
	if old.text == now.text {
		shared := s.renames.back([]byte(joined(linesOutside(f.Added, f.after))))
		return f.saysMore(f.Removed, f.before) && !onlyGained(joined(linesOutside(f.Removed, f.before)), string(shared))
	}
	return !onlyGained(old.nameless(), now.nameless()) && !f.handsOverInputs(old, now, s.atHead)
}

// firstEditIn is a test's first added line, which is where a reviewer has to look, or else its start.
func (f *testFile) firstEditIn(test lang.Span) int {
	if added := within(f.Added, test); len(added) > 0 {
		return added[0].Number
	}
	return test.Start
}

func linesOutside(lines []change.Line, spans []lang.Span) []change.Line {
	numbers := outside(lines, spans)
	return slices.DeleteFunc(slices.Clone(lines), func(line change.Line) bool { return !numbers[line.Number] })
}

// describeSupport points at the changed fixture, helper or configuration behind a test that is itself unchanged.
// own is the index of the test's own file, if that changed.
func (s *losses) describeSupport(loss *Loss, own int) {
	support := slices.DeleteFunc(slices.Clone(s.files), func(f *testFile) bool { return !f.shared || f.Status == change.Added })
	if own >= 0 && (s.files[own].shared || s.files[own].meddles || len(support) == 0) {
		support = s.files[own : own+1]
	} else if len(support) == 0 {
		support = slices.DeleteFunc(slices.Clone(s.files), func(f *testFile) bool { return !s.atHead.mayHideFailure(f) })
	}
	about := loss.Before + "\n" + loss.Failure
	loss.Before, loss.After = "", ""
	for _, f := range support {
		if loss.Causes = append(loss.Causes, f.Path); loss.Before+loss.After == "" {
			loss.Place, loss.Before, loss.After = claims.Place{Path: f.Path, Line: f.lineAbout(about)}, joined(f.Removed), joined(f.Added)
		}
	}
}

// lineAbout is the added line that has the most names in common with a text. Those of new tests come last.
func (f *testFile) lineAbout(text string) (number int) {
	newTests := slices.DeleteFunc(slices.Clone(f.after), func(span lang.Span) bool { return f.was[span.Name].text != "" })
	elsewhere, said := outside(f.Added, newTests), setOf(word.FindAllString(text, -1))
	best := -1
	for _, line := range f.Added {
		score := 0
		if elsewhere[line.Number] {
			score++
			for _, name := range word.FindAllString(line.Text, -1) {
				if said[name] && len(name) > 1 {
					score++
				}
			}
		}
		if score > best && strings.TrimSpace(line.Text) != "" {
			number, best = line.Number, score
		}
	}
	return number
}

// addUnloaded adds the tests that no longer run at the head, and whose old files do not load with the new source.
func (s *losses) addUnloaded(broken []testresult.Broken) {
	for _, f := range s.files {
		index := slices.IndexFunc(broken, func(b testresult.Broken) bool {
			return s.languages.MayHold(f.OldPath, testresult.Test{Runner: b.Runner, Suite: b.Suite, Folder: b.Folder})
		})
		for _, old := range f.before {
			status := s.atHead.ByName[old.Name]
			if index < 0 || status == testresult.Passed {
				continue
			}
			loss := Loss{Test: old.Name, Unloaded: true, Failure: broken[index].Detail}
			if s.describe(f, &loss, OldFailure{}); status == testresult.Skipped && loss.Before != loss.After {
				loss.Fate = Skipped
			}
			if loss.Fate == Deleted || loss.Fate == Skipped {
				s.found = append(s.found, loss)
			}
		}
	}
}

// addUnnamed adds a whole suite, for a runner that tells only its exit code.
func (s *losses) addUnnamed(failure OldFailure) {
	loss := Loss{Test: failure.Test.Name, Fate: Deleted, Failure: failure.Test.Detail, Gone: failure.Gone}
	if s.describeSupport(&loss, -1); loss.After != "" {
		loss.Fate = Rewritten
		loss.weigh(failure, !onlyGained(loss.Before, loss.After))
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
