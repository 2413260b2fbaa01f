package control

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/testresult"
)

// Witnesses say which tests' failures count for a piece of work.
type Witnesses struct {
	// Own are the test files that came with the work, and Changed all of the change's.
	Own, Changed witnesses
	// Tested says that the work brings tests. Any old test notices a function on its path doing nothing at all, which
	// says nothing of the change, so emptied functions then have to be noticed by a changed test.
	Tested bool
	// Foreign names the tests of other tasks that share a file with the work, since their edits may be taken back too.
	Foreign map[string]bool
	// OnlyOwn says that only the task's own tests and criteria count, as when no edit is surely its own.
	OnlyOwn bool
}

// Witness is what the change did to the tests of one file. They go by their declared names.
type Witness struct {
	Path string
	// Declared are all that it spells out, Touched those that were added or edited, and Hollow those that can fail
	// only by crashing.
	Declared, Touched, Hollow map[string]bool
	// Shared says that something changed outside its tests.
	Shared bool
	// Support says that it is an old fixture or helper, behind which any test may be new in effect.
	Support bool
	// Script says that it is a program which declares no test, so that only its exit code tells what it found.
	Script bool
}

type witnesses []Witness

func (pl *planner) witnesses(files testFiles) witnesses {
	var all witnesses
	for _, f := range files {
		w := Witness{
			Path: f.Path, Declared: map[string]bool{}, Touched: f.touched, Hollow: pl.hollowIn(f), Shared: f.shared,
			Support: f.shared && len(f.after) == 0 && f.Status != change.Added,
			Script:  f.shared && len(f.after) == 0 && f.languages.IsCode(f.Path),
		}
		for name := range f.is {
			w.Declared[name] = true
		}
		all = append(all, w)
	}
	return all
}

// assertion is anything by which a test can fail on purpose, down to handing itself to a helper.
var assertion = regexp.MustCompile(`(?i)assert|expect|should|raise|throw|panic|fail|equal|output:|self\.\w+\(|\bt\.(error|fatal|is|ok|true|match|same)|\(t[,)]`)

// hollowIn names a file's changed tests that assert nothing and use nothing but the changed source. Any helper, import
// or fixture might assert, whatever it is called.
func (pl *planner) hollowIn(f *testFile) map[string]bool {
	helpers := map[string]bool{}
	functions, _ := f.languages.Functions(f.Path, f.new)
	for _, function := range functions {
		helpers[function.BareName()] = true
	}
	for name, origin := range imports(f.languages, f.new) {
		helpers[name] = !slices.ContainsFunc(word.FindAllString(origin, -1), func(part string) bool { return pl.sourceNames[part] })
	}
	hollow := map[string]bool{}
	for name := range f.touched {
		head, body, _ := strings.Cut(f.is[name].text, "\n")
		if _, parameters, _ := strings.Cut(head, name+"("); f.languages.For(f.Path) != nil && f.languages.For(f.Path).HashComments {
			// A fixture comes in by a parameter.
			for _, parameter := range word.FindAllString(parameters, -1) {
				helpers[parameter] = parameter != "self"
			}
		}
		helped := false
		body = word.ReplaceAllStringFunc(body, func(used string) string {
			if helped = helped || helpers[used]; pl.sourceNames[used] {
				return "f"
			}
			return used
		})
		hollow[name] = body != "" && !helped && !assertion.MatchString(body)
	}
	return hollow
}

// namesOf are the words by which a test can speak of the changed source: its functions, files and folders.
func namesOf(sources []*source) map[string]bool {
	names := map[string]bool{}
	for _, s := range sources {
		maps.Copy(names, setOf(word.FindAllString(strings.TrimSuffix(s.Path, path.Ext(s.Path)), -1)))
		for _, function := range s.after {
			names[function.BareName()] = true
		}
	}
	return names
}

// touches says whether the change added or edited a test. A name that the file does not spell out is computed, and may be new.
func (w Witness) touches(languages lang.Set, test testresult.Test) bool {
	name := languages.DeclaredName(test)
	if !languages.MayHold(w.Path, test) || w.Touched[name] {
		return languages.MayHold(w.Path, test)
	}
	return test.Suite == w.Path && !w.Declared[name] && (w.Shared || len(w.Touched) > 0)
}

func (all witnesses) touch(languages lang.Set, test testresult.Test) bool {
	return slices.ContainsFunc(all, func(w Witness) bool { return w.touches(languages, test) })
}

func (all witnesses) supportAny() bool {
	return slices.ContainsFunc(all, func(w Witness) bool { return w.Support })
}

func (all witnesses) assertsNothing(languages lang.Set, test testresult.Test) bool {
	return slices.ContainsFunc(all, func(w Witness) bool { return w.Hollow[languages.DeclaredName(test)] && w.touches(languages, test) })
}
