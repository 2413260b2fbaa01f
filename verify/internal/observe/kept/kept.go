// Package kept looks at the head for what the done tasks promise. In doubt a promise is kept: work that went into another
// file, or got a name like the promised one, is there.
package kept

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/promise"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Task is a done task with what became of its promises.
type Task struct {
	Run   claims.RunID
	ID    string
	Title string
	Place claims.Place
	Unmet []Unmet
	// Held are the lines of the criteria whose promises were all found just as they are stated.
	Held []int
	// Traceless says that the change holds nothing of the task, and is not catching up on older work.
	Traceless bool
}

// Unmet is a promise that the head does not keep.
type Unmet struct {
	claims.Promise
	// IgnoredBy is the ignore file that hides a missing file.
	IgnoredBy string
	// Subject is the source file that missing tests are for, or the file that missing Work was to be in.
	Subject string
}

// Input is a change with its claims.
type Input struct {
	Languages lang.Set
	Change    *change.Change
	Files     project.Files
	Runs      []claims.Run
	Plans     map[claims.RunID]scope.Plan
	// Spelled lists the functions, types and tests that a task's snippets define.
	Spelled func(claims.Task) []string
}

// mostSearched bounds the names that are looked for beyond the changed files. The rest count as kept.
const mostSearched = 1000

// claim is a task under examination.
type claim struct {
	claims.Task
	listed   scope.Task
	promises []claims.Promise
}

// examiner holds one run against the change.
type examiner struct {
	*corpus
	run    claims.Run
	claims []claim
	// namers counts the tasks that name each file, and promised has the names that some task promises.
	namers   map[string]int
	promised set
	// atHead has the files that hold each text which the changed files lack.
	atHead map[string][]string
	// speaksCode says that most tasks use words that the added lines have, so that a task which does not stands out.
	speaksCode bool
	// catchesUp says that most of what was ticked is not this change's work.
	catchesUp bool
}

// Read examines every task that is claimed.
func Read(ctx context.Context, in Input) ([]Task, error) {
	if len(in.Runs) == 0 {
		return nil, nil
	}
	w := newCorpus(in.Languages, in.Change, in.Files)
	var examiners []*examiner
	wanted := set{}
	for _, run := range in.Runs {
		// A plan that comes with no work is only proposed.
		if run.Plan.Loose || in.Files.NeedEvidence() {
			e := newExaminer(w, in, run)
			examiners = append(examiners, e)
			wanted.add(e.searches()...)
		}
	}
	texts := slices.Sorted(maps.Keys(wanted))
	unsearched := texts[min(len(texts), mostSearched):]
	isEvidence := func(file string) bool {
		_, isChanged := slices.BinarySearchFunc(in.Files, file, func(f project.File, file string) int { return strings.Compare(f.Path, file) })
		return isChanged && !w.changed[file]
	}
	atHead := w.mentions(ctx, in.Change.Head, texts[:len(texts)-len(unsearched)], isEvidence)
	for _, text := range unsearched {
		atHead[text] = []string{""}
	}
	var tasks []Task
	for _, e := range examiners {
		e.atHead = atHead
		for _, c := range e.claims {
			if task := e.examine(c); len(task.Unmet)+len(task.Held) > 0 {
				tasks = append(tasks, task)
			}
		}
	}
	return tasks, w.err
}

func newExaminer(w *corpus, in Input, run claims.Run) *examiner {
	e := &examiner{corpus: w, run: run, namers: map[string]int{}, promised: set{}}
	var withTopic, onTopic, withFiles, withEdits int
	for i, task := range run.Plan.Tasks {
		listed := in.Plans[run.ID].Tasks[i]
		if task.Deferred != nil || listed.Absent {
			continue
		}
		c := claim{Task: task, listed: listed, promises: e.promisesOf(task, listed, in.Spelled(task))}
		e.claims = append(e.claims, c)
		for _, p := range c.promises {
			e.promised.add(p.Text)
		}
		for _, file := range c.files() {
			e.namers[file]++
		}
		if words := topic(task.Title); len(words) > 1 {
			withTopic++
			onTopic += count(w.addedStems.share(words) >= mostly)
		}
		withFiles += count(len(c.files()) > 0)
		withEdits += count(slices.ContainsFunc(c.files(), func(file string) bool { return w.changed[file] }))
	}
	e.speaksCode = withTopic > 0 && 3*onTopic >= 2*withTopic
	e.catchesUp = !in.Files.NeedEvidence() || 2*withEdits < withFiles
	return e
}

// mostly is the share of a task's words that shows it to be about some code.
const mostly = 0.5

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// files are those that the task names one by one, and that some commit has.
func (c claim) files() (files []string) {
	for _, entry := range c.listed.Entries {
		if !entry.Wide {
			files = append(files, entry.Paths...)
		}
	}
	return files
}

// promisesOf leaves a strict plan's file lists to the rules of scope.
func (e *examiner) promisesOf(task claims.Task, listed scope.Task, spelled []string) []claims.Promise {
	promises := slices.Concat(task.Promises, promise.In(task))
	for _, name := range spelled {
		promises = append(promises, claims.Promise{Kind: claims.Name, Text: name, Mild: true})
	}
	if !e.run.Plan.Loose {
		return promises
	}
	writesTests, namesTests := promise.WritesTests(task.Title), false
	for _, entry := range listed.Entries {
		isTest := e.languages.IsCode(entry.Path) && project.Path(e.languages, entry.Path) == policy.Test
		switch {
		case entry.Wide || entry.Outside():
		case isTest && (writesTests || entry.Action != claims.Listed):
			promises, namesTests = append(promises, claims.Promise{Kind: claims.Tests, Text: entry.Path}), true
		case entry.Action != claims.Listed && !slices.ContainsFunc(promises, func(p claims.Promise) bool { return p.Text == entry.Path }):
			promises = append(promises, claims.Promise{Kind: claims.File, Text: entry.Path})
		}
	}
	if writesTests && !namesTests {
		promises = append(promises, claims.Promise{Kind: claims.Tests})
	}
	return promises
}

// searches are the texts to look for beyond the changed files.
func (e *examiner) searches() (texts []string) {
	for _, c := range e.claims {
		for _, p := range c.promises {
			switch p.Kind {
			case claims.Name, claims.NamedTest:
				if !e.hasName(c, p) {
					texts = append(texts, bare(p.Text))
				}
			case claims.File:
				if len(c.resolve(p.Text)) == 0 {
					texts = append(texts, path.Base(p.Text))
				}
			case claims.Tests:
				if p.Text == "" {
					texts = append(texts, e.subjectsOf(c)...)
				}
			}
		}
	}
	return texts
}

// resolve gives the known files that a path of the task means.
func (c claim) resolve(file string) []string {
	if i := slices.IndexFunc(c.listed.Entries, func(entry scope.Entry) bool { return entry.Path == file }); i >= 0 {
		return c.listed.Entries[i].Paths
	}
	return nil
}

func (e *examiner) examine(c claim) Task {
	task := Task{Run: e.run.ID, ID: c.ID, Title: c.Title, Place: claims.Place{Path: e.run.Plan.Path, Line: c.Line}}
	exact := map[int]bool{}
	for _, p := range c.promises {
		unmet, kept := e.check(c, p)
		if !kept && !slices.ContainsFunc(task.Unmet, func(u Unmet) bool { return u.Text == unmet.Text }) {
			task.Unmet = append(task.Unmet, unmet)
		}
		if earlier, begun := exact[p.Line]; p.Line > 0 {
			exact[p.Line] = (earlier || !begun) && e.isExact(c, p)
		}
	}
	for _, line := range slices.Sorted(maps.Keys(exact)) {
		if exact[line] {
			task.Held = append(task.Held, line)
		}
	}
	if file := e.untouched(c); len(task.Unmet) == 0 && file != "" {
		task.Unmet = []Unmet{{Promise: claims.Promise{Kind: claims.Work}, Subject: file}}
	}
	task.Traceless = e.isTraceless(c, task.Unmet)
	return task
}

func (e *examiner) check(c claim, p claims.Promise) (unmet Unmet, kept bool) {
	unmet.Promise = p
	switch p.Kind {
	case claims.File:
		kept = e.hasFile(c, &unmet)
	case claims.Tests:
		kept = e.hasTests(c, &unmet)
	case claims.Name, claims.NamedTest:
		kept = e.hasName(c, p) || len(e.atHead[bare(p.Text)]) > 0
	case claims.Value:
		kept = e.hasValue(c, p)
	case claims.Pattern:
		// A file that only has to be there is often said to contain its own name.
		kept = len(c.resolve(p.In)) == 0 || p.Text == path.Base(p.In) || e.isExact(c, p) || e.hasPattern(p.Text)
	case claims.Length:
		kept = len(c.resolve(p.In)) == 0 || e.isExact(c, p)
	}
	return unmet, kept
}

// untouched is a file that the task was to work on, if it lacks the task's words. Code may have gone elsewhere, so for
// that the added lines must lack them too.
func (e *examiner) untouched(c claim) string {
	words := topic(c.Title)
	if !e.run.Plan.Loose || !e.speaksCode || e.catchesUp || len(words) < 2 || e.hasEdits(c) {
		return ""
	}
	for _, p := range c.promises {
		files := c.resolve(p.Text)
		if p.Kind != claims.File || len(files) != 1 || e.text(files[0]) == "" {
			continue
		}
		share := setOf(stems(e.text(files[0]))).share(words)
		isDocs := project.Path(e.languages, files[0]) == policy.Docs && len(e.files.Of(policy.Docs)) == 0
		if isDocs && share == 0 || e.languages.IsCode(p.Text) && share < mostly && e.addedStems.share(words) < mostly {
			return files[0]
		}
	}
	return ""
}

func (e *examiner) hasEdits(c claim) bool {
	return len(c.listed.Worked) > 0 || slices.ContainsFunc(c.files(), func(file string) bool { return e.changed[file] })
}

// isTraceless asks for more than an unmet promise: the task names code, none of it is there, no edit can be the task's
// own, and the added lines do not speak of it.
func (e *examiner) isTraceless(c claim, unmet []Unmet) bool {
	// A description may tell of a scratch file or of a first attempt.
	if !e.run.Plan.Loose || e.run.Aside || e.catchesUp || len(c.listed.Worked) > 0 {
		return false
	}
	var missing []string
	inWork, class := e.addedStems, policy.Source
	for _, u := range unmet {
		switch {
		case u.Mild || u.IgnoredBy != "" || len(u.Beside) > 0:
		case u.Kind == claims.Name:
			missing = append(missing, u.Text)
		case u.Kind == claims.NamedTest:
			missing, inWork, class = append(missing, u.Text), e.testStems, policy.Test
		case u.Kind == claims.File && e.languages.IsCode(u.Text):
			missing = append(missing, stemOf(u.Text))
		case u.Kind == claims.Tests && u.Text != "" && len(c.resolve(u.Text)) == 0:
			missing, inWork, class = append(missing, stemOf(u.Text)), e.testStems, policy.Test
		}
	}
	keepsAName := slices.ContainsFunc(c.promises, func(p claims.Promise) bool {
		return (p.Kind == claims.Name || p.Kind == claims.NamedTest) && !slices.ContainsFunc(unmet, func(u Unmet) bool { return u.Text == p.Text })
	})
	ownsAnEdit := slices.ContainsFunc(c.files(), func(file string) bool { return e.changed[file] && e.namers[file] == 1 }) ||
		slices.ContainsFunc(e.files.Of(class), func(file project.File) bool {
			return file.Status == change.Added && file.Language != nil && len(file.Added) > 0 && e.namers[file.Path] == 0
		})
	words := telling(stems(strings.Join(missing, " ")))
	return len(words) > 0 && !keepsAName && !ownsAnEdit && inWork.share(words) == 0 && inWork.share(topic(c.Title)) < mostly
}

// stemOf is a file's name without its folder and its endings.
func stemOf(file string) string {
	stem, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	return stem
}
