// Package checklist reads task lists that are check boxes: those of spec-kit, OpenSpec, Kiro and BMAD, and any that the
// policy names.
package checklist

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// Format makes a run of each list in which the change ticks a task.
var Format = format.Format{Name: plain.name, Lists: tools(), Read: read, Plan: readFile, AnyPlan: plain.parse}

func readFile(name string, data []byte) (claims.Plan, bool, error) {
	d, known := dialectOf(name)
	if !known {
		return claims.Plan{}, false, nil
	}
	list, err := d.parse(name, data)
	return list, true, err
}

// finder is one search for lists.
type finder struct {
	format.Reading
	allowance format.Allowance
	// formerNames has the lists that the change deletes or moves, by their spec's name.
	formerNames map[string]string
	found       format.Found
}

func read(in format.Input) (format.Found, error) {
	f := finder{Reading: format.Reading{Input: in}, formerNames: map[string]string{}}
	for _, file := range in.Files {
		if d, known := dialectOf(file.OldPath); known && (file.Status == change.Deleted || file.Status == change.Renamed) {
			f.formerNames[d.spec(file.OldPath)] = file.OldPath
		}
	}
	lists, folders := map[string]bool{}, map[string]bool{}
	for _, file := range in.Files {
		d, known := dialectOf(file.Path)
		if file.Status == change.Deleted || in.IsTaken(file.Path) || !in.IsNamed(file.Path) && (!known || !in.Searches()) {
			continue
		}
		run, isRun := f.run(d, file)
		if isRun && f.allowance.Admit() {
			f.found.Runs, lists[file.Path] = append(f.found.Runs, run), true
			folders[path.Dir(file.Path)] = d.ownsFolder
		}
		if excess := f.allowance.Excess(); excess != "" {
			f.found.Runs = append(f.found.Runs, d.run(claims.Plan{Path: file.Path}, format.Say(claims.Place{Path: file.Path}, "%s", excess)))
			break
		}
		// A list in which nothing became done is still no plan for another format to find.
		lists[file.Path] = lists[file.Path] || in.IsNamed(file.Path) && run.Plan.Loose
	}
	f.found.IsEvidence = func(name string) bool {
		for folder := path.Dir(name); folder != "." && !in.IsCode(name); folder = path.Dir(folder) {
			if folders[folder] {
				return true
			}
		}
		return lists[name]
	}
	return f.found, f.Err
}

// run reads one list. Its plan is Loose if the file is a list at all, whether or not the change claims anything of it.
func (f *finder) run(d dialect, file change.File) (claims.Run, bool) {
	files := f.In(f.Head)
	data, ok := files.Bytes(file.Path)
	if ok && !f.allowance.Spend(data) {
		return claims.Run{}, false
	}
	if d.name == plain.name || f.IsNamed(file.Path) {
		// What the policy names and has task headings is a plan, as is a file of no known tool that cannot be read.
		if _, err := plan.ParseAlone(file.Path, data); err == nil && ok || d.name == plain.name && (!ok || !errors.Is(err, plan.ErrNoTasks)) {
			return claims.Run{}, false
		}
	}
	list := claims.Plan{Path: file.Path}
	if ok {
		parsed, err := d.parse(file.Path, data)
		if errors.Is(err, errNoBoxes) {
			if d.alwaysList && !f.IsNamed(file.Path) {
				f.found.Notices = append(f.found.Notices, fmt.Sprintf("%q was not read as a task list: %v", file.Path, err))
			}
			return claims.Run{}, false
		}
		if files.Accept(file.Path, err) {
			list = parsed
		}
	}
	if len(files.Unreadable) > 0 {
		return d.run(list, files.Unreadable...), true
	}
	list = f.claimed(list, f.before(d, file))
	return d.run(list), len(list.Tasks) > 0
}

func (d dialect) run(list claims.Plan, unreadable ...claims.Statement) claims.Run {
	list.Loose = true
	return claims.Run{Harness: d.name, Plan: list, Unreadable: unreadable, NoEvidence: "a task list has no receipts"}
}

// before is the list as the merge base has it, under this name or that of the same spec. Archiving moves a list.
func (f *finder) before(d dialect, file change.File) claims.Plan {
	names := []string{file.Path, f.formerNames[d.spec(file.Path)], d.unarchived(file.Path)}
	if old, known := dialectOf(file.OldPath); !known || old.spec(file.OldPath) == d.spec(file.Path) || renumbered(file) {
		names = append(names, file.OldPath)
	}
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "" }) {
		if data, ok := f.In(f.MergeBase).Bytes(name); ok && f.allowance.Spend(data) {
			old, _ := d.parse(name, data) // A list that could not be read claimed nothing.
			return old
		}
	}
	return claims.Plan{}
}

// renumbered says that git takes a list for another's new name, and that most of its lines are that one's.
func renumbered(file change.File) bool {
	const mostNewLines = 20
	return file.Status == change.Renamed && len(file.Removed) <= mostNewLines
}

// claimed leaves the tasks that became done here, and beside them those that are still open. It has no tasks if none did.
func (f *finder) claimed(list, old claims.Plan) claims.Plan {
	byID, byWords := map[string]bool{}, map[string]int{}
	for _, task := range old.Tasks {
		if task.Ticked {
			byID[task.ID] = !isCounted(task.ID)
			byWords[claims.Wording(task.Title)]++
		}
	}
	list.Tasks = slices.DeleteFunc(list.Tasks, func(task claims.Task) bool {
		words := claims.Wording(task.Title)
		wasDone := task.Ticked && (byID[task.ID] || byWords[words] > 0)
		if wasDone {
			byWords[words]--
		}
		return wasDone
	})
	if !slices.ContainsFunc(list.Tasks, func(task claims.Task) bool { return task.Ticked }) {
		list.Tasks = nil
	}
	said := f.Deferrals(list.Tasks)
	for i, task := range list.Tasks {
		if why := said[task.ID]; why != "" && task.Deferred == nil {
			format.Defer(&list, i, why)
		}
	}
	return list
}

// isCounted says that an id is only a task's place in a list that gives it none.
func isCounted(id string) bool { return strings.HasPrefix(id, countMark) }
