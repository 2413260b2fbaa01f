package control

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/project"
	"github.com/proofmark/proofmark/verify/internal/replay"
	"github.com/proofmark/proofmark/verify/internal/run"
	"github.com/proofmark/proofmark/verify/internal/run/shell"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// mostDirectRuns bounds the files whose tests are run directly.
const mostDirectRuns = 10

// newTests is what Plan knows of the tests that a change adds.
type newTests struct {
	// unnamed says that there are some, and that no check names any test.
	unnamed bool
	files   []*newInFile
}

// newInFile is one file's new tests. Those that no check reported have no State yet.
type newInFile struct {
	*testFile
	tests []NewTest
	// control runs the unreported tests directly, if anything does.
	control Control
	// namesakes holds, for an unreported test, the state of those of its name in other files, which may inherit it.
	namesakes map[string]TestState
	// mayRunUnseen says that a check may run the file with a runner whose results cannot be read.
	mayRunUnseen bool
}

func (pl *planner) newTests() (found newTests) {
	var results []testresult.Test
	byName := map[string][]testresult.Test{}
	for _, id := range slices.Sorted(maps.Keys(pl.checks.ByID)) {
		test := pl.checks.ByID[id]
		name := pl.Languages.DeclaredName(test)
		results, byName[name] = append(results, test), append(byName[name], test)
	}
	// A check that failed or could not start may not have got as far as every test.
	complete := !pl.checks.failed && !slices.ContainsFunc(pl.Replay.Results, func(r replay.Result) bool { return r.Status == replay.Unavailable })
	moved, runs := pl.tests.gone(), 0
	for _, f := range pl.tests {
		file := &newInFile{testFile: f, namesakes: map[string]TestState{}}
		own, helpers := f.among(results), f.helpers()
		var unreported []string
		for _, span := range f.newSpans(moved) {
			test := NewTest{Name: span.Name, Path: f.Path, Line: span.Start, Disabled: f.disables(span.Name)}
			test.State = stateOf(f.resultsOf(span.Name, own))
			if namesake := stateOf(byName[span.Name]); test.State == "" && !helpers[span.Name] && f.standsAlone(span) {
				file.namesakes[span.Name], unreported = namesake, append(unreported, span.Name)
			} else if test.State == "" {
				if test.State = namesake; namesake == "" || project.IsSample(f.Path) {
					continue
				}
			}
			file.tests = append(file.tests, test)
		}
		if len(file.tests) == 0 {
			continue
		}
		if len(results) == 0 {
			return newTests{unnamed: true}
		}
		if len(unreported) > 0 && complete && runs < mostDirectRuns {
			pl.runDirectly(file, unreported, results)
			runs++
		}
		found.files = append(found.files, file)
	}
	return found
}

// gone names the tests that left a file, so that one which turns up in another is not taken for new.
func (files testFiles) gone() map[string]bool {
	names := map[string]bool{}
	for _, f := range files {
		for name := range f.was {
			if _, stays := f.is[name]; !stays {
				names[name] = true
			}
		}
	}
	return names
}

// newSpans leaves out tests that were only moved or renamed.
func (f *testFile) newSpans(moved map[string]bool) []lang.Span {
	return slices.DeleteFunc(slices.Clone(f.after), func(span lang.Span) bool {
		_, stayed := f.was[span.Name]
		added := len(within(f.Added, span))
		return moved[span.Name] || added <= (span.End-span.Start)/2 || stayed && (added <= span.End-span.Start || !f.gainsNamesake(span.Name))
	})
}

// gainsNamesake says whether more tests have a name than had it before, as when a new class repeats it.
func (f *testFile) gainsNamesake(name string) bool {
	count := func(spans []lang.Span) int {
		return len(slices.DeleteFunc(slices.Clone(spans), func(span lang.Span) bool { return span.Name != name }))
	}
	return count(f.after) > count(f.before)
}

func (f *testFile) disables(name string) bool {
	language := f.languages.For(f.Path)
	return language != nil && lang.Set{language}.Matches(lang.Disabled, f.is[name].text)
}

// standsAlone is false of what only looks like a test that a runner would start: a nested one, a sample, a benchmark.
func (f *testFile) standsAlone(test lang.Span) bool {
	language := f.languages.For(f.Path)
	nested := slices.ContainsFunc(f.after, func(outer lang.Span) bool { return outer.Start < test.Start && test.End <= outer.End })
	return language != nil && !nested && !project.IsSample(f.Path) && (language.Collects == nil || language.Collects(f.Path, f.is[test.Name].text))
}

// helpers names the functions that look like tests, but which the file's own code uses.
func (f *testFile) helpers() map[string]bool {
	helpers, uses := map[string]bool{}, map[string]int{}
	if _, byFunction := f.languages.RunnersFor(f.Path); !byFunction {
		return nil
	}
	parsed, _ := f.languages.Parse(f.Path, f.new)
	if parsed.Marked {
		return nil
	}
	for _, word := range parsed.Words {
		uses[word]++
	}
	for _, span := range f.after {
		uses[span.Name]--
		helpers[span.Name] = uses[span.Name] > 0
	}
	return helpers
}

// among keeps the results that can be of the file's tests.
func (f *testFile) among(results []testresult.Test) []testresult.Test {
	return slices.DeleteFunc(slices.Clone(results), func(test testresult.Test) bool { return !f.languages.MayHold(f.Path, test) })
}

// resultsOf picks a declared test's results from those of its file. A test may compute the names of its cases.
func (f *testFile) resultsOf(name string, results []testresult.Test) []testresult.Test {
	var exact, generated, undeclared []testresult.Test
	for _, test := range results {
		reported := f.languages.DeclaredName(test)
		_, isDeclared := f.is[reported]
		switch titled := f.languages.Naming(test) == nil; {
		case reported == name, titled && (test.Name == name || strings.HasSuffix(test.Name, " > "+name)):
			exact = append(exact, test)
		case isDeclared:
		case titled:
			undeclared = append(undeclared, test)
		case strings.HasPrefix(reported, name+"_"), strings.Contains(test.Name, name+"::"):
			generated = append(generated, test)
		}
	}
	language := f.languages.For(f.Path)
	if len(exact) > 0 || language == nil || language.Names.ComputedTitles == nil {
		return append(exact, generated...)
	}
	for _, template := range language.Names.ComputedTitles(f.is[name].text) {
		for _, test := range undeclared {
			if template.MatchString(strings.ReplaceAll(f.languages.Title(test), `\`, "")) {
				generated = append(generated, test)
			}
		}
	}
	if len(generated) == 0 && strings.ContainsAny(name, `$%\`) {
		return undeclared
	}
	return generated
}

// runDirectly plans to run some of a file's tests with each runner that may take them, first those that the checks use.
func (pl *planner) runDirectly(file *newInFile, names []string, results []testresult.Test) {
	runners, byFunction := pl.Languages.RunnersFor(file.Path)
	var used, unused []Contrasted
	for _, runner := range runners {
		used = append(used, pl.extended(runner, file.Path)...)
		if runner.Select == nil {
			continue
		}
		// A title may be computed or lie in a group, so it is no way to pick a test.
		script, err := shell.Parse(selected(runner, pl.Folders, file.Path, lang.Selection{Names: names, Whole: !byFunction}))
		if err != nil {
			continue
		}
		way := Contrasted{Check: Check{Script: script, AtHead: pl.slowestStep()}}
		if slices.ContainsFunc(results, func(test testresult.Test) bool { return test.Runner == runner.Name }) {
			way.Contrast = pl.knownToPass(runner, file.Path, results)
			used = append(used, way)
		} else {
			unused = append(unused, way)
		}
	}
	file.mayRunUnseen = slices.ContainsFunc(pl.checks.all, func(c Check) bool {
		return len(c.AtHead.Report.Tests) == 0 && (c.names(file.Path) && c.runsCode() || len(used) == 0 && c.Script.Has(shell.Test))
	})
	if len(used) > 0 && !byFunction {
		unused = nil
	}
	if ways := slices.Concat(used, unused); len(ways) > 0 {
		file.control = pl.experiment(&Experiment{Name: "head, new tests run directly", Checks: ways, Seeks: FailedAssertion, Alternatives: true})
	}
}

// extended is the first check that starts a runner, made to run a file's tests too. The check itself is its contrast.
func (pl *planner) extended(runner lang.Runner, file string) []Contrasted {
	at := slices.IndexFunc(pl.checks.all, func(c Check) bool { return slices.Contains(c.AtHead.Report.Runners, runner.Name) })
	if runner.Extend == nil || at < 0 {
		return nil
	}
	check := pl.checks.all[at]
	script, err := shell.Parse(runner.Extend(check.Script.Text, file))
	if err != nil {
		return nil
	}
	return []Contrasted{{Check: Check{Script: script, AtHead: check.AtHead}, Contrast: &Check{Script: check.Script, AtHead: check.AtHead}}}
}

// slowestStep gives a direct run its time limit.
func (pl *planner) slowestStep() *run.Step {
	return slices.MaxFunc(pl.checks.all, func(a, b Check) int { return cmp.Compare(a.AtHead.Duration, b.AtHead.Duration) }).AtHead
}

// knownToPass runs directly a test that passes in the checks, as near to a file as there is one. A direct run lacks the
// project's variables and options, and this shows whether it can do without them.
func (pl *planner) knownToPass(runner lang.Runner, near string, results []testresult.Test) *Check {
	var best testresult.Test
	nearness := -1
	for _, test := range results {
		if test.Runner != runner.Name || test.Status != testresult.Passed || pl.Languages.DeclaredName(test) == "" {
			continue
		}
		for place := range pl.Languages.Choose([]testresult.Test{test}) {
			if score := sharedParts(place, near); score > nearness {
				best, nearness = test, score
			}
		}
	}
	if script := directly(pl.Languages, pl.Folders, []testresult.Test{best}); script.Key != "" {
		return &Check{Script: script, AtHead: pl.slowestStep()}
	}
	return nil
}

// sharedParts says how near two paths are: two for each part that both start with, and one if the first goes no deeper.
func sharedParts(place, near string) int {
	a, b := strings.Split(place, "/"), strings.Split(near, "/")
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if len(a) > shared+1 {
		return 2 * shared
	}
	return 2*shared + 1
}

// controls lists the direct runs that can block, or else those that cannot.
func (n newTests) controls(blocking bool) (controls []Control) {
	for _, f := range n.files {
		if e := f.control.Experiment; e != nil && (e.Checks[0].Contrast != nil) == blocking {
			controls = append(controls, f.control)
		}
	}
	return controls
}
