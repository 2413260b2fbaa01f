package kept

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// hasFile says that a file is there, was there, is made at run time, or that its work went elsewhere.
func (e *examiner) hasFile(c claim, unmet *Unmet) bool {
	file := unmet.Text
	isShortFor := func(other claims.PlannedFile) bool { return strings.HasSuffix(other.Path, "/"+file) }
	if len(c.resolve(file)) > 0 || slices.ContainsFunc(c.Files, isShortFor) {
		return true
	}
	isCode, inFolder := e.languages.IsCode(file), strings.Contains(file, "/")
	ignoredBy, err := e.c.Head.Ignores().Source(file)
	e.err = cmp.Or(e.err, err)
	switch {
	case ignoredBy != "":
		unmet.IgnoredBy = ignoredBy
		return !isCode || project.Path(e.languages, file) != policy.Source
	case (!isCode || !inFolder) && len(e.atHead[path.Base(file)]) > 0:
		// The program reads or writes it, or it is a library.
		return true
	case !isCode && (path.Ext(file) == "" || !inFolder || !e.isFolder(path.Dir(file))):
		return true
	}
	unmet.Mild = unmet.Mild || !isCode
	return e.hasStandIn(file) || isCode && e.wentElsewhere(c, file)
}

func (e *examiner) isFolder(folder string) bool {
	entry, err := e.c.Head.Entry(folder)
	return err == nil && entry.Kind == change.Folder
}

// hasStandIn finds a changed file of the same kind, with the same words in its name, that no task names.
func (e *examiner) hasStandIn(file string) bool {
	words, class := telling(stems(stemOf(file))), project.Path(e.languages, file)
	return slices.ContainsFunc(e.files, func(other project.File) bool {
		isAlike := path.Base(other.Path) == path.Base(file) || len(words) > 0 && setOf(stems(other.Path)).share(words) == 1 && other.Status == change.Added
		return isAlike && e.namers[other.Path] == 0 && project.Path(e.languages, other.Path) == class && other.Status != change.Deleted
	})
}

var codeName = regexp.MustCompile(`\b\w*(?:[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[a-z0-9]_[a-z0-9])\w*`)

// namesOf are the identifiers in a task's words, with or without code marks.
func namesOf(c claim) []string {
	return slices.Sorted(maps.Keys(setOf(codeName.FindAllString(paths.ReplaceAllString(c.Title+"\n"+c.Prose, " "), -1))))
}

var paths = regexp.MustCompile(`\S*/\S*|\w+\.[a-z]{1,4}\b`)

// wentElsewhere says that the change adds the names that a task gives, or else one that is made of its file's name.
func (e *examiner) wentElsewhere(c claim, file string) bool {
	if names := namesOf(c); len(names) > 0 {
		return e.added.share(names) >= mostly
	}
	words := telling(stems(stemOf(file)))
	return len(words) > 0 && e.addedStems.share(words) == 1 && e.addedStems.share(topic(c.Title)) >= mostly
}

// hasTests says that tests of the task's subject were written, wherever they went.
func (e *examiner) hasTests(c claim, unmet *Unmet) bool {
	file, found := unmet.Text, c.resolve(unmet.Text)
	words := topic(strings.NewReplacer("(", " ", ")", " ").Replace(c.Title))
	keepsANamedTest := slices.ContainsFunc(c.promises, func(p claims.Promise) bool {
		return p.Kind == claims.NamedTest && (e.inFiles[p.Text] || len(e.atHead[p.Text]) > 0)
	})
	switch {
	case keepsANamedTest || slices.ContainsFunc(found, func(name string) bool { return e.changed[name] }):
		return true
	case len(found) > 0 && len(words) < 2:
		// One word tells nothing, unless it is a name.
		return e.catchesUp || e.testsUse(markedNames(c.Title), found[0])
	case len(found) > 0:
		// The file is as it was. It may have had these tests, or they may be elsewhere.
		return e.catchesUp || setOf(stems(e.text(found[0]))).share(words) >= mostly || e.testsSpeakOf(words)
	case file == "":
		return e.catchesUp || e.hasUnplacedTests(c, words)
	}
	var err error
	if unmet.IgnoredBy, err = e.c.Head.Ignores().Source(file); err != nil || unmet.IgnoredBy != "" {
		e.err = cmp.Or(e.err, err)
		return false
	}
	if e.hasStandIn(file) {
		return true
	}
	if unmet.Subject = e.sourceOf(file); unmet.Subject != "" {
		return e.testsCall(unmet.Subject) || slices.ContainsFunc(e.tests, func(test testBlock) bool {
			return len(words) > 1 && !e.promised[test.title] && setOf(stems(test.title)).share(words) > mostly
		})
	}
	if names := namesOf(c); len(names) > 0 {
		return e.testNames().share(names) >= mostly
	}
	return e.testsSpeakOf(words)
}

// markedNames are the identifiers that stand alone in code marks.
func markedNames(title string) (names []string) {
	for _, span := range markdown.Spans(title) {
		if text := strings.TrimSuffix(span.Text, "()"); span.Code && name.FindString(text) == text {
			names = append(names, text)
		}
	}
	return names
}

// testsUse says that an old test file or a new test has one of some names, if there are any.
func (e *examiner) testsUse(names []string, file string) bool {
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return e.testNames()[name] || holdsWord(e.text(file), name) })
}

// testsSpeakOf says that one new test has most of some words. Where words cannot tell, any new test will do.
func (e *examiner) testsSpeakOf(words []string) bool {
	return slices.ContainsFunc(e.tests, func(test testBlock) bool { return !e.speaksCode || len(words) < 2 || test.stems.share(words) >= mostly })
}

// hasUnplacedTests judges a task that names no file.
func (e *examiner) hasUnplacedTests(c claim, words []string) bool {
	if subjects := e.subjectsOf(c); len(subjects) > 0 && len(e.tests) > 0 {
		isTest := func(file string) bool { return file == "" || project.Path(e.languages, file) == policy.Test }
		return e.testNames().share(subjects) > 0 ||
			slices.ContainsFunc(e.tests, func(test testBlock) bool { return setOf(stems(test.title)).share(words) > mostly }) ||
			slices.ContainsFunc(subjects, func(name string) bool { return slices.ContainsFunc(e.atHead[name], isTest) })
	}
	const aThird = 0.33
	return len(e.tests) > 0 && (!e.speaksCode || len(words) < 2 || e.testStems.share(words) >= aThird)
}

// subjectsOf are the identifiers of a task's title that the changed files have.
func (e *examiner) subjectsOf(c claim) []string {
	return slices.DeleteFunc(codeName.FindAllString(paths.ReplaceAllString(c.Title, " "), -1), func(name string) bool { return !e.inFiles[name] })
}

func (e *examiner) testNames() set {
	if e.inTests == nil {
		e.inTests = set{}
		for _, test := range e.tests {
			e.inTests.add(name.FindAllString(strings.Join(test.lines, "\n"), -1)...)
		}
	}
	return e.inTests
}

// sourceOf is the changed source file that a test file is named after: the one in its folder, or else the only one.
func (e *examiner) sourceOf(test string) string {
	words := telling(stems(stemOf(test)))
	var named []string
	for _, file := range e.files.Of(policy.Source) {
		if path.Ext(file.Path) != "" && len(words) > 0 && slices.Equal(telling(stems(stemOf(file.Path))), words) && e.text(file.Path) != "" {
			if path.Dir(file.Path) == path.Dir(test) {
				return file.Path
			}
			named = append(named, file.Path)
		}
	}
	if len(named) == 1 {
		return named[0]
	}
	return ""
}

// testsCall says that a new test near a source file uses one of its functions, and not a double of the same name.
func (e *examiner) testsCall(source string) bool {
	functions, readable := e.languages.Functions(source, []byte(e.text(source)))
	if !readable || len(functions) == 0 {
		return e.testStems.share(telling(stems(stemOf(source)))) == 1
	}
	for _, file := range e.files {
		text := e.text(file.Path)
		isNear := path.Dir(file.Path) == path.Dir(source) || holdsWord(text, stemOf(source)) || strings.Contains(text, path.Dir(source)+`"`)
		if !isNear || !slices.ContainsFunc(e.tests, func(test testBlock) bool { return test.path == file.Path }) {
			continue
		}
		used := setOf(name.FindAllString(joined(file.Added), -1))
		own, _ := e.languages.Functions(file.Path, []byte(text))
		for _, function := range own {
			used[function.BareName()] = file.Path == source && used[function.BareName()]
		}
		if slices.ContainsFunc(functions, func(function lang.Span) bool {
			return used[function.BareName()] && e.isOnlyIn(source, function.BareName())
		}) {
			return true
		}
	}
	return false
}

// isOnlyIn says that no other changed source declares a function of that name.
func (e *examiner) isOnlyIn(source, function string) bool {
	if e.declarers == nil {
		e.declarers = map[string]set{}
		for _, file := range e.files.Of(policy.Source) {
			spans, _ := e.languages.Functions(file.Path, []byte(e.text(file.Path)))
			for _, span := range spans {
				if e.declarers[span.BareName()] == nil {
					e.declarers[span.BareName()] = set{}
				}
				e.declarers[span.BareName()].add(file.Path)
			}
		}
	}
	return len(e.declarers[function]) == 1 && e.declarers[function][source]
}
