package observe

import (
	"cmp"
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// A task's snippets speak for it when they have fewestLines of their own. One in every foundOneIn is then a trace.
const (
	fewestLines = 5
	foundOneIn  = 10
)

// tracer looks for each task's work in the change.
type tracer struct {
	c     *change.Change
	found *Scope
	// changedLines holds the squeezed lines that the change adds or removes, and edited the functions that it adds to.
	changedLines, edited map[string]bool
	// unspelled has, by file, the names in the added lines that no task's snippets hold.
	unspelled map[string]map[string]bool
	// err is the first failure to read the repository.
	err error
}

// traceTasks marks the tasks that left no trace, and finds what may excuse a listed file that did not change.
func traceTasks(ctx context.Context, languages lang.Set, c *change.Change, files project.Files, runs []claims.Run, found *Scope) error {
	if len(runs) == 0 || !files.NeedEvidence() {
		return nil
	}
	t := &tracer{c: c, found: found, changedLines: map[string]bool{}, edited: map[string]bool{}}
	for _, file := range files {
		if file.Class != policy.Evidence {
			t.takeIn(languages, file)
		}
	}
	found.StandIns, found.Served = standIns(languages, files, found.Plans), t.served()
	for _, run := range runs {
		plan := found.Plans[run.ID]
		promises := make([]promise, len(plan.Tasks))
		for i, task := range run.Plan.Tasks {
			promises[i] = promiseOf(task)
		}
		t.unspelled = unspelledNames(files, promises)
		for i, task := range plan.Tasks {
			if !task.Deferred && !t.filesShow(plan, task) {
				own := promises[i].without(promises[:i], promises[i+1:])
				plan.Tasks[i].Missing, plan.Tasks[i].Absent = t.lacks(ctx, plan, task, own)
				plan.Tasks[i].Unedited = t.unedited(languages, task, own)
			}
		}
	}
	return t.err
}

func (t *tracer) read(tree *change.Tree, name string) []byte {
	data, err := tree.ReadIfFile(name)
	t.err = cmp.Or(t.err, err)
	return data
}

func (t *tracer) takeIn(languages lang.Set, file project.File) {
	for _, line := range slices.Concat(file.Added, file.Removed) {
		t.changedLines[squeeze(line.Text)] = true
	}
	if file.Language == nil || len(file.Added) == 0 {
		return
	}
	spans, _ := languages.Functions(file.Path, t.read(t.c.Head, file.Path))
	for _, span := range spans {
		i, _ := slices.BinarySearchFunc(file.Added, span.Start, func(line change.Line, start int) int { return line.Number - start })
		if i < len(file.Added) && file.Added[i].Number <= span.End {
			t.edited[span.BareName()] = true
		}
	}
}

// served finds the files that were to be modified and were not, but that use a function which was.
func (t *tracer) served() map[string]bool {
	served := map[string]bool{}
	for _, plan := range t.found.Plans {
		for _, entry := range plan.Entries() {
			if entry.Action != claims.Modify || len(entry.Paths) != 1 || t.found.Changed[entry.Paths[0]] {
				continue
			}
			text := string(t.read(t.c.Head, entry.Paths[0]))
			for name := range namesIn(text) {
				if t.edited[name] && !served[entry.Paths[0]] && strings.Contains(text, name+"(") {
					served[entry.Paths[0]] = true
				}
			}
		}
	}
	return served
}

// standIns pairs each file that was to be created and was not with an unlisted new file of its kind, which has the same
// folder or the same name.
func standIns(languages lang.Set, files project.Files, plans map[claims.RunID]scope.Plan) map[string]string {
	var entries []scope.Entry
	taken := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(plans)) {
		entries = append(entries, plans[id].Entries()...)
	}
	for _, entry := range entries {
		for _, name := range entry.Paths {
			taken[name] = taken[name] || !entry.Wide
		}
	}
	pairs := map[string]string{}
	for _, entry := range entries {
		if len(entry.Paths) > 0 || pairs[entry.Path] != "" || entry.Action != claims.Create && entry.Action != claims.Test {
			continue
		}
		class := project.Path(languages, entry.Path)
		i := slices.IndexFunc(files, func(file project.File) bool {
			near := path.Dir(file.Path) == path.Dir(entry.Path) || path.Base(file.Path) == path.Base(entry.Path)
			return file.Status == change.Added && !taken[file.Path] && near && file.Class == class && path.Ext(file.Path) == path.Ext(entry.Path)
		})
		if i >= 0 {
			pairs[entry.Path], taken[files[i].Path] = files[i].Path, true
		}
	}
	return pairs
}

// filesShow says that the file lists alone keep a task from being absent: it has an edit of its own, works on a file
// that git need never see, or lists nothing where the other tasks do, as one that only verifies.
func (t *tracer) filesShow(plan scope.Plan, task scope.Task) bool {
	shared, deleted := map[string]bool{}, map[string]bool{}
	othersList := false
	for _, other := range plan.Tasks {
		for _, entry := range other.Entries {
			deleted[entry.Path] = deleted[entry.Path] || entry.Action == claims.Delete
			othersList = othersList || other.ID != task.ID
			for _, name := range entry.Paths {
				shared[name] = shared[name] || other.ID != task.ID && !other.Deferred
			}
		}
	}
	if len(task.Entries) == 0 && othersList {
		return true
	}
	return slices.ContainsFunc(task.Entries, func(entry scope.Entry) bool {
		if len(entry.Paths) == 0 {
			return deleted[entry.Path] || entry.Outside() || t.found.Ignored[entry.Path] || t.found.StandIns[entry.Path] != ""
		}
		return slices.ContainsFunc(entry.Paths, func(name string) bool {
			if !t.found.Changed[name] {
				// Another task may be meant to undo this one's edit.
				return t.found.Committed[name] && (shared[name] || deleted[entry.Path])
			}
			return !shared[name] || entry.Action == claims.Create && !entry.Wide || entry.Action == claims.Delete
		})
	})
}

// lacks says whether the head lacks all that a task with no edit of its own promises, and gives an example.
func (t *tracer) lacks(ctx context.Context, plan scope.Plan, task scope.Task, own promise) (missing string, absent bool) {
	paths := namedPaths(task)
	wanted, seen := t.countLines(own, paths)
	isEdited := func(name string) bool { return t.edited[name] }
	if seen > 0 && seen*foundOneIn >= len(wanted) || slices.ContainsFunc(own.declared, isEdited) || t.doneOtherwise(own, paths) {
		return "", false
	}
	names := slices.Concat(own.declared, own.identifiers)
	names = names[:min(len(names), mostSearched)]
	before := t.present(ctx, t.c.MergeBase, names, paths)
	names = slices.DeleteFunc(names, func(name string) bool { return before[name] })
	if len(t.present(ctx, t.c.Head, names, paths)) > 0 || len(names) == 0 && slices.ContainsFunc(own.named, isEdited) {
		return "", false
	}
	if len(names) > 0 {
		missing = names[0]
	} else if len(wanted) > 0 {
		missing = own.lines[wanted[0]]
	}
	edits := slices.ContainsFunc(task.Entries, func(entry scope.Entry) bool { return entry.Action != claims.Test && entry.Action != claims.Listed })
	if edits && !slices.ContainsFunc(task.Paths(), func(name string) bool { return t.found.Changed[name] }) {
		// The boxes of a plan from an earlier change may be ticked for work that the base already has.
		createsNew := slices.ContainsFunc(task.Entries, func(entry scope.Entry) bool { return entry.Action == claims.Create && len(entry.Paths) == 0 })
		return missing, missing != "" || createsNew || t.read(t.c.MergeBase, plan.Path) == nil
	}
	if len(wanted) == 0 && t.lacksWhatItCreates(task) {
		return missing, true
	}
	onlyRunsTests := len(task.Entries) > 0 && !slices.ContainsFunc(task.Entries, func(entry scope.Entry) bool { return entry.Action != claims.Test })
	spelledOut := len(wanted) >= fewestLines || len(names) > 0 && (!onlyRunsTests || len(wanted) > 0)
	return missing, spelledOut && !t.wasCommitted(wanted, paths)
}

// lacksWhatItCreates says that a task was to create files, and that the change neither has them nor speaks of them by
// their names, as it would if their code had gone elsewhere.
func (t *tracer) lacksWhatItCreates(task scope.Task) bool {
	var stems []string
	for _, entry := range task.Entries {
		if entry.Action == claims.Create && !entry.Wide {
			stem, _, _ := strings.Cut(strings.ToLower(path.Base(entry.Path)), ".")
			stems = append(stems, strings.FieldsFunc(stem, func(r rune) bool { return r == '_' || r == '-' })...)
		}
	}
	for line := range t.changedLines {
		if line = strings.ToLower(line); slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(line, stem) }) {
			return false
		}
	}
	return len(stems) > 0
}

// unedited names a function of its files that a task in prose speaks of, if the change touches nothing that it speaks of.
func (t *tracer) unedited(languages lang.Set, task scope.Task, own promise) string {
	paths := namedPaths(task)
	isTouched := func(name string) bool {
		return t.edited[name] || slices.ContainsFunc(paths, func(file string) bool { return t.unspelled[file][name] })
	}
	if len(own.lines) > 0 || slices.ContainsFunc(own.named, isTouched) {
		return ""
	}
	for _, entry := range task.Entries {
		if entry.Action != claims.Modify || len(entry.Paths) != 1 {
			continue
		}
		spans, _ := languages.Functions(entry.Paths[0], t.read(t.c.Head, entry.Paths[0]))
		if i := slices.IndexFunc(spans, func(span lang.Span) bool { return slices.Contains(own.named, span.BareName()) }); i >= 0 {
			return spans[i].Name
		}
	}
	return ""
}

func unspelledNames(files project.Files, promises []promise) map[string]map[string]bool {
	spelled := map[string]string{}
	for _, p := range promises {
		maps.Copy(spelled, p.lines)
	}
	names := map[string]map[string]bool{}
	for _, file := range files {
		names[file.Path] = map[string]bool{}
		for _, line := range file.Added {
			if key := squeeze(line.Text); len(key) < shortestLine || spelled[key] != "" || commentLine.MatchString(line.Text) {
				continue
			}
			for name := range namesIn(line.Text) {
				names[file.Path][name] = true
			}
		}
	}
	return names
}

// doneOtherwise says that one of a task's files gained what the task is about, in code that the plan does not spell out.
func (t *tracer) doneOtherwise(own promise, paths []string) bool {
	return slices.ContainsFunc(paths, func(file string) bool {
		old := slices.Collect(namesIn(string(t.read(t.c.MergeBase, file))))
		return slices.ContainsFunc(own.subjects, func(name string) bool { return t.unspelled[file][name] && !slices.Contains(old, name) })
	})
}

// namedPaths are the files that a task lists or mentions one by one.
func namedPaths(task scope.Task) []string {
	paths := slices.Clone(task.Mentioned)
	for _, entry := range task.Entries {
		if !entry.Wide {
			paths = append(paths, entry.Paths...)
		}
	}
	return paths
}

// countLines gives a task's lines that its files did not hold before, and counts its lines that the change adds or removes.
func (t *tracer) countLines(own promise, paths []string) (wanted []string, seen int) {
	old := t.linesOf(t.c.MergeBase, paths)
	for _, key := range slices.Sorted(maps.Keys(own.lines)) {
		if !old[key] {
			wanted = append(wanted, key)
		}
		if t.changedLines[key] && !old[key] {
			seen++
		}
	}
	// A snippet may also show code to take away.
	now := t.linesOf(t.c.Head, paths)
	for key := range own.lines {
		if old[key] && !now[key] {
			seen++
		}
	}
	return wanted, seen
}

func (t *tracer) linesOf(tree *change.Tree, paths []string) map[string]bool {
	lines := map[string]bool{}
	for _, name := range paths {
		for line := range strings.Lines(string(t.read(tree, name))) {
			lines[squeeze(line)] = true
		}
	}
	return lines
}

// wasCommitted says that some commit held most of the lines, as when a later task rewrote this one's work.
func (t *tracer) wasCommitted(wanted, paths []string) bool {
	return len(wanted) > 0 && slices.ContainsFunc(t.c.Commits, func(commit change.Commit) bool {
		if !slices.ContainsFunc(paths, func(name string) bool { return slices.Contains(commit.Paths, name) }) {
			return false
		}
		held := t.linesOf(commit.Tree, paths)
		return 2*len(slices.DeleteFunc(slices.Clone(wanted), func(key string) bool { return held[key] })) < len(wanted)
	})
}

// present finds which names a tree holds. Plans, receipts and other text speak of work without being it, so they count
// only where the task lists them.
func (t *tracer) present(ctx context.Context, tree *change.Tree, names, listed []string) map[string]bool {
	matches, err := tree.Grep(ctx, names)
	t.err = cmp.Or(t.err, err)
	held := map[string]bool{}
	for _, match := range matches {
		if strings.EqualFold(path.Ext(match.Path), ".md") && !slices.Contains(listed, match.Path) {
			continue
		}
		words := slices.Collect(namesIn(match.Text))
		for _, name := range names {
			if slices.Contains(words, name) || strings.Contains(name, "-") && strings.Contains(match.Text, name) {
				held[name] = true
			}
		}
	}
	return held
}
