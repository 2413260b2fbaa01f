package observe

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Unwired is a new function or flag, not public API, that only tests use.
type Unwired struct {
	// Function is the new function, or the one that takes the Flag. A flag that is a field has none.
	Function lang.Span
	Flag     string
	Place    claims.Place
	// Tests are the files whose tests use it, and Named the tests in them, by name.
	Tests, Named []string
	// Dropped is where the product calls the function, only to leave the result unused.
	Dropped claims.Place
}

// forTests finds names that own up to serving tests.
var forTests = regexp.MustCompile(`(?i)test|fake|mock|stub|fixture`)

const (
	// A name shorter than this is in too many lines to search for.
	shortestName = 3
	// git searches each line once for each name.
	mostSearched = 100
	// A name that is in more files than this is taken for used, so that they need not be parsed.
	mostParsed = 50
)

// suspect is something new that the product has not yet been seen to use.
type suspect struct {
	Unwired
	position int
	// called says that the product calls the flag's function, or reads the field.
	wired, called bool
}

func (s *suspect) names() []string {
	return slices.DeleteFunc([]string{s.Flag, s.Function.BareName()}, func(name string) bool { return name == "" })
}

type wiring struct {
	*outlines
	classes map[string]policy.Class
}

func readUnwired(ctx context.Context, read *outlines, c *change.Change, files project.Files) ([]Unwired, error) {
	w := wiring{read, map[string]policy.Class{}}
	// A new function's callers are nearly always new too, so the whole tree is read only to confirm a finding.
	added, tested := map[string][]string{}, map[string]bool{}
	for _, file := range files {
		w.classes[file.Path] = file.Class
		for _, line := range file.Added {
			noteNames(added, file.Path, line.Text)
			for name := range namesIn(line.Text) {
				tested[name] = tested[name] || file.Class == policy.Test || file.HasInlineTests()
			}
		}
	}
	suspects, err := w.suspects(c.MergeBase, files.Of(policy.Source), tested)
	if err != nil {
		return nil, err
	}
	root := project.Top(w.languages, c.Head)
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
		return !w.onlyTestsUse(&s, added) || w.languages.For(s.Place.Path).Exposed(root, s.Place.Path, w.of(s.Place.Path).text)(cmp.Or(s.Function, lang.Span{Name: s.Flag}))
	})
	suspects = suspects[:min(len(suspects), mostSearched)]
	var names []string
	for _, s := range suspects {
		names = append(names, s.names()...)
	}
	matches, err := c.Head.Grep(ctx, names)
	everywhere := map[string][]string{}
	for _, match := range matches {
		noteNames(everywhere, match.Path, match.Text)
	}
	var found []Unwired
	for _, s := range suspects {
		if w.onlyTestsUse(&s, everywhere) && (s.Flag == "" || s.called) {
			found = append(found, s.Unwired)
		}
	}
	return found, cmp.Or(err, root.Err(), w.err)
}

// noteNames adds a file to the list of each name in one of its lines. A file's lines come together.
func noteNames(files map[string][]string, path, line string) {
	for name := range namesIn(line) {
		if list := files[name]; len(list) == 0 || list[len(list)-1] != path {
			files[name] = append(list, path)
		}
	}
}

// suspects finds the added functions and flags that new tests name.
func (w wiring) suspects(base *change.Tree, sources project.Files, tested map[string]bool) ([]suspect, error) {
	var found []suspect
	former := map[string]bool{}
	for _, file := range sources {
		data, err := base.ReadIfFile(file.OldPath)
		if err != nil {
			return nil, err
		}
		old, _ := w.languages.Parse(file.OldPath, data)
		for _, function := range old.Functions {
			former[function.BareName()] = true
		}
		if file.Language == nil || file.Language.Exposed == nil || file.Exempt || len(file.Added) == 0 || forTests.MatchString(file.Path) {
			continue
		}
		code := w.of(file.Path)
		spans, _ := w.languages.Functions(file.Path, []byte(code.text))
		for _, span := range spans {
			if code.parsed && isAdded(file, span.Start) && tested[span.BareName()] {
				found = append(found, suspect{Unwired: Unwired{Function: span, Place: claims.Place{Path: file.Path, Line: span.Start}}})
			}
		}
		for _, flag := range code.Flags {
			if isAdded(file, flag.Line) && !code.isInlineTest(flag.Line) && !slices.Contains(old.Words, flag.Name) {
				place := claims.Place{Path: file.Path, Line: flag.Line}
				found = append(found, suspect{Unwired: Unwired{Function: flag.Function, Flag: flag.Name, Place: place}, position: flag.Position})
			}
		}
	}
	return slices.DeleteFunc(found, func(s suspect) bool {
		// A moved function is not new, and one that is all that its module offers has no name of its own.
		return s.Flag == "" && former[s.Function.BareName()] || w.isDecorated(s) || slices.ContainsFunc(s.names(), func(name string) bool {
			return len(name) < shortestName || name == "default" || name == "exports" || forTests.MatchString(name)
		})
	}), nil
}

func (w wiring) isDecorated(s suspect) bool {
	number := 0
	for line := range strings.Lines(w.of(s.Place.Path).text) {
		if number++; number > s.Function.Start {
			break
		}
		if number >= s.Function.Start-1 && w.languages.Shows(lang.Decorator, lang.Line{Bare: line}) {
			return true
		}
	}
	return false
}

// onlyTestsUse reads the suspect's own file and those that have its names.
func (w wiring) onlyTestsUse(s *suspect, files map[string][]string) bool {
	paths := map[string]bool{s.Place.Path: true}
	for _, name := range s.names() {
		for _, path := range files[name] {
			paths[path] = true
		}
	}
	if len(paths) > mostParsed {
		return false
	}
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		class := cmp.Or(w.classes[path], project.Path(w.languages, path))
		switch {
		case class == policy.Evidence:
		case w.of(path).parsed:
			w.noteUses(s, path, class == policy.Test)
		case class == policy.Test && s.Flag == "":
			s.Tests = append(s.Tests, path)
		case class != policy.Test:
			// It is documented, or named by a template or a setting.
			s.wired = s.wired || slices.Contains(files[s.names()[0]], path)
		}
	}
	return !s.wired && len(s.Tests) > 0
}

func (w wiring) noteUses(s *suspect, path string, isTest bool) {
	code, function := w.of(path), s.Function.BareName()
	tested := false
	for _, use := range code.Uses {
		if use.Name != function && use.Name != s.Flag || path == s.Place.Path && (use.Line == s.Place.Line || holds(s.Function, use.Line)) {
			continue
		}
		passed := use.Name == function && s.position < len(use.Passes) && use.Passes[s.position]
		switched := passed || use.Name == s.Flag && use.Sets
		switch {
		case isTest || code.isInlineTest(use.Line):
			tested = tested || s.Flag == "" || switched
		case s.Flag != "":
			s.wired = s.wired || switched || use.Name == function && use.Open
			s.called = s.called || use.Name == cmp.Or(function, s.Flag)
		case use.Dropped && slices.Contains(w.of(s.Place.Path).Makers, function):
			s.Dropped = claims.Place{Path: path, Line: use.Line}
		default:
			s.wired = true
		}
	}
	if tested {
		s.Tests = append(s.Tests, path)
		for _, test := range w.languages.Tests(path, []byte(code.text)) {
			s.Named = append(s.Named, test.Name)
		}
	}
}
