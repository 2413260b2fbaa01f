package control

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// testFile is a changed test, fixture or helper, or source with tests in it.
type testFile struct {
	versions
	inline bool
	// before and after are the tests that it declares.
	before, after []lang.Span
	// was and is hold the same tests by name, with their text.
	was, is map[string]declared
	// touched names the tests at the head that were added or edited.
	touched map[string]bool
	// shared says that something changed outside its tests, which any test may depend on.
	shared bool
	// meddles says that what it gained may keep other tests from running, or change what they see.
	meddles bool
}

// declared is a test as its file spells it out.
type declared struct {
	lang.Span
	text string
}

func declarations(src []byte, spans []lang.Span) map[string]declared {
	lines := strings.Split(strings.ReplaceAll(string(src), "\r\n", "\n"), "\n")
	byName := map[string]declared{}
	for _, span := range spans {
		byName[span.Name] = declared{span, strings.Join(lines[span.Start-1:min(span.End, len(lines))], "\n")}
	}
	return byName
}

type testFiles []*testFile

func testFilesOf(c Contents) testFiles {
	var found testFiles
	for _, file := range c.Files {
		inline := file.Class == policy.Source && hasInlineTests(c.Languages, file.Path)
		if v, writable := c.versions(file); writable && (file.Class == policy.Test || inline) {
			found = append(found, newTestFile(v, inline))
		}
	}
	return found
}

// scaffolding lines come and go with the tests around them: blanks, brackets, comments and imports. Each language adds its own.
var scaffolding = regexp.MustCompile(`^\W*$|^\s*(//|# |\* |/\*\*|import\b)`)

func newTestFile(v versions, inline bool) *testFile {
	f := &testFile{
		versions: v, inline: inline, touched: map[string]bool{},
		before: v.languages.Tests(v.OldPath, v.old), after: v.languages.Tests(v.Path, v.new),
	}
	f.was, f.is = declarations(v.old, f.before), declarations(v.new, f.after)
	f.shared = !inline && (v.Binary || v.saysMore(v.Added, f.after) || v.saysMore(v.Removed, f.before))
	f.meddles = f.speaksOfMeddling() || f.assignsOutsideTest() || f.swapsImport()
	shortened := map[string]bool{}
	for _, span := range f.before {
		shortened[span.Name] = shortened[span.Name] || len(within(v.Removed, span)) > 0
	}
	for _, span := range f.after {
		if shortened[span.Name] || len(within(v.Added, span)) > 0 {
			f.touched[span.Name] = true
		}
	}
	// What is only added beside new tests is theirs. Any other edit, as of a table, may be any test's.
	if f.shared && (len(f.touched) == 0 || v.saysMore(v.Removed, f.before)) {
		for name := range f.is {
			f.touched[name] = true
		}
	}
	return f
}

// saysMore says whether a line outside the spans is more than scaffolding.
func (v versions) saysMore(lines []change.Line, spans []lang.Span) bool {
	numbers := outside(lines, spans)
	return slices.ContainsFunc(lines, func(line change.Line) bool {
		return numbers[line.Number] && !scaffolding.MatchString(line.Text) && !v.languages.Matches(lang.Scaffolding, line.Text)
	})
}

// addedTest is a test that is new, or that only gained lines.
type addedTest struct {
	file *testFile
	lang.Span
}

// added leaves out tests that were moved, renamed or reworded. A test file that declares none counts as one test.
func (files testFiles) added() []addedTest {
	existed := map[string]bool{}
	for _, f := range files {
		for _, span := range f.before {
			existed[span.Name] = true
		}
	}
	var added []addedTest
	for _, f := range files {
		for _, span := range f.after {
			old, stayed := f.was[span.Name]
			gained := stayed && len(within(f.Removed, old.Span)) == 0 && f.saysMore(within(f.Added, span), nil)
			if gained || (!existed[span.Name] && len(within(f.Added, span)) > (span.End-span.Start)/2) {
				added = append(added, addedTest{f, span})
			}
		}
		if len(f.after) == 0 && f.Status == change.Added && f.languages.IsCode(f.Path) && testByName.MatchString(path.Base(f.Path)) {
			added = append(added, addedTest{f, lang.Span{Name: f.Path, Start: 1, End: len(f.Added)}})
		}
	}
	return added
}

var testByName = regexp.MustCompile(`(?i)(^|[._-])(tests?|spec|e2e)[._-]|Tests?\.`)
