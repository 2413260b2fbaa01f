package control

import (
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
	// Foreign names the tests that do not count, since a share of their own task's edits is taken back too.
	Foreign map[string]bool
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
}

type witnesses []Witness

// assertion is anything by which a test can fail on purpose, down to handing itself to a helper.
var assertion = regexp.MustCompile(`(?i)assert|expect|should|raise|throw|panic|fail|equal|output:|self\.\w+\(|\bt\.(error|fatal|is|ok|true|match|same)|\(t[,)]`)

func (files testFiles) witnesses() witnesses {
	var all witnesses
	for _, f := range files {
		w := Witness{
			Path: f.Path, Declared: map[string]bool{}, Touched: f.touched, Hollow: map[string]bool{}, Shared: f.shared,
			Support: f.shared && len(f.after) == 0 && f.Status != change.Added,
		}
		for name, test := range f.is {
			_, body, _ := strings.Cut(test.text, "\n")
			w.Declared[name], w.Hollow[name] = true, body != "" && !assertion.MatchString(body)
		}
		all = append(all, w)
	}
	return all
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
