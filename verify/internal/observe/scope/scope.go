// Package scope matches a plan's file lists to the paths of a repository.
package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Plan is a plan with its file lists resolved.
type Plan struct {
	Path string
	// Loose says that its paths are only hints.
	Loose bool
	Tasks []Task
	// Table holds the files listed for the plan as a whole.
	Table []Entry
}

// Task is a task with its file list resolved.
type Task struct {
	ID      string
	Line    int
	Entries []Entry
	// Mentioned are the files that its prose names one by one.
	Mentioned []string
	// Worked are the changed files of the commits that cite a task of a list, or that its evidence cites.
	Worked []string
	// Absent says that the change holds no trace of the task.
	Absent bool
	// Missing is a name or a line that an Absent task promises and the head lacks, if it spells any out.
	Missing string
	// Unedited is a function that a task with no edit of its own speaks of, and that the change leaves as it was.
	Unedited string
	// Deferred says that the task is left for later.
	Deferred bool
}

// Entry is one item of a file list. A brace pattern gives an entry for each of its names, and Read gives none.
type Entry struct {
	claims.PlannedFile
	// Paths are the known files that the entry means.
	Paths []string
	// Wide says that it is a folder or a glob.
	Wide bool
}

// Outside reports whether the entry names a place that is not in the repository.
func (e Entry) Outside() bool { return len(e.Paths) == 0 && isForeign(e.Path) }

// Paths returns the files that the task lists, sorted.
func (t Task) Paths() []string {
	var paths []string
	for _, entry := range t.Entries {
		paths = append(paths, entry.Paths...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// Entries returns the entries of the file table and of every task.
func (p Plan) Entries() []Entry {
	entries := slices.Clone(p.Table)
	for _, task := range p.Tasks {
		entries = append(entries, task.Entries...)
	}
	return entries
}

// Resolve matches a plan's file lists to the known files.
func (ix *Index) Resolve(plan claims.Plan) Plan {
	r := resolver{ix, ix.unstatedFolders(plan)}
	resolved := Plan{Path: plan.Path, Loose: plan.Loose, Table: r.entries(plan.Files)}
	for _, task := range plan.Tasks {
		resolved.Tasks = append(resolved.Tasks, Task{
			ID: task.ID, Line: task.Line, Entries: r.entries(slices.Concat(task.Files, promisedFiles(task))), Mentioned: r.mentioned(task.Mentions), Deferred: task.Deferred != nil,
		})
	}
	return resolved
}

// unstatedFolders finds the folders that a plan's paths are relative to, when the plan does not say. A listed path that
// is the ending of exactly one file reveals such a folder.
func (ix *Index) unstatedFolders(plan claims.Plan) []string {
	var folders []string
	for _, file := range plan.AllFiles() {
		name := fold(clean(file.Path))
		if !strings.Contains(name, "/") || ix.has(name) {
			continue
		}
		if found := ix.endingIn(name); len(found) == 1 {
			folders = append(folders, strings.TrimSuffix(found[0], "/"+name))
		}
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

type resolver struct {
	*Index
	folders []string
}

func (r resolver) entries(files []claims.PlannedFile) []Entry {
	var entries []Entry
	for _, file := range files {
		if file.Action == claims.Read {
			continue
		}
		names := []string{file.Path}
		if len(r.locate(fold(clean(file.Path)))) == 0 {
			names = expandBraces(file.Path)
		}
		for _, name := range names {
			entry := Entry{PlannedFile: file}
			entry.Path = name
			entry.Paths, entry.Wide = r.match(name)
			entries = append(entries, entry)
		}
	}
	return entries
}

func (r resolver) mentioned(names []string) []string {
	var paths []string
	for _, name := range names {
		for _, single := range expandBraces(name) {
			if found, wide := r.match(single); !wide {
				paths = append(paths, found...)
			}
		}
	}
	return paths
}

// match tries a name as it is before it tries it as a pattern, since any character can be part of a file's name.
func (r resolver) match(written string) (paths []string, wide bool) {
	name := clean(written)
	for _, place := range r.locate(fold(name)) {
		inside := r.below(place)
		wide = wide || len(inside) > 0
		paths = append(paths, r.spellings(place, name)...)
		paths = append(paths, r.written(inside)...)
	}
	if len(paths) > 0 {
		return paths, wide
	}
	folder, glob, isPattern := splitPattern(name)
	if !isPattern {
		return nil, false
	}
	for _, place := range r.locate(fold(folder)) {
		paths = append(paths, r.matching(place, fold(glob))...)
	}
	return paths, true
}

// locate finds the files or folders that a folded name means. What is there by that very name, from the root or from
// the plan's unstated folder, rules out whatever only ends in it.
func (r resolver) locate(name string) []string {
	var places []string
	for _, folder := range append([]string{"."}, r.folders...) {
		if place := path.Join(folder, name); r.has(place) {
			places = append(places, place)
		}
	}
	if len(places) > 0 {
		return places
	}
	if places = r.endingIn(name); len(places) > 0 {
		return places
	}
	return r.withoutLead(name)
}

// withoutLead reads a path that starts above the repository: on the author's machine, or with the project's name.
func (r resolver) withoutLead(name string) []string {
	lead, rest, more := strings.Cut(name, "/")
	if !isForeign(name) {
		if !r.has(lead) && strings.Contains(rest, "/") && r.has(rest) {
			return []string{rest}
		}
		return nil
	}
	for ; more; _, rest, more = strings.Cut(rest, "/") {
		if r.has(rest) {
			return []string{rest}
		}
	}
	return nil
}

// Allows reports whether the entry lets the change edit one of its Paths. "Test: ./..." says what to run, and is no
// licence to edit it all.
func (e Entry) Allows(languages lang.Set, file string) bool {
	return e.Action != claims.Test || !e.Wide || project.Path(languages, file) == policy.Test
}

// promisedFiles are those that only a task's promises name.
func promisedFiles(task claims.Task) (files []claims.PlannedFile) {
	for _, promise := range task.Promises {
		name := promise.In
		if promise.Kind == claims.File {
			name = promise.Text
		}
		isListed := func(file claims.PlannedFile) bool { return file.Path == name }
		if name != "" && !slices.ContainsFunc(task.Files, isListed) && !slices.ContainsFunc(files, isListed) {
			files = append(files, claims.PlannedFile{Path: name, Action: claims.Listed, Line: promise.Line})
		}
	}
	return files
}
