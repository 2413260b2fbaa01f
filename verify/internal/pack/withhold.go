package pack

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe"
	"github.com/proofmark/proofmark/verify/internal/observe/scope"
	"github.com/proofmark/proofmark/verify/internal/policy"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// withhold finds the files whose content in the work tree may never be committed: it is not staged, and no plan lists
// it. A digest gives a password away, so a manifest must hold nothing of them. It returns the other unstaged paths.
func (p *packing) withhold(ctx context.Context) (rest []string, err error) {
	unstaged, err := p.work.Unstaged(ctx)
	if err != nil {
		return nil, err
	}
	p.workRepo, p.workFiles = p.change.Repo, p.facts.Files
	paths, err := p.change.Head.Paths()
	if err != nil {
		return nil, err
	}
	listed := listedFiles(p.Languages, p.plans, paths)
	for _, file := range p.workFiles {
		if !unstaged[file.Path] || file.Class == policy.Evidence || file.New.Kind == change.Absent {
			continue
		}
		local := !listed[file.Path]
		if !local {
			if local, err = gainsCredential(file); err != nil {
				return nil, err
			}
		}
		if local {
			p.withheld = append(p.withheld, file)
			delete(unstaged, file.Path)
		}
	}
	return slices.Sorted(maps.Keys(unstaged)), nil
}

// gainsCredential tells a planned file that also holds a local secret, which its author will leave out of the commit.
func gainsCredential(file project.File) (bool, error) {
	if file.Status != change.Modified {
		return false, nil
	}
	var added []string
	for _, line := range file.Added {
		added = append(added, line.Text)
	}
	found, err := Credentials(strings.Join(added, "\n"))
	return len(found) > 0, err
}

// listedFiles are the files that a plan means. A folder or pattern stands for its code alone, since local settings and
// keys lie in the same folders.
func listedFiles(languages lang.Set, plans []claims.Plan, paths []string) map[string]bool {
	index, listed := scope.NewIndex(paths), map[string]bool{}
	for _, plan := range plans {
		for _, file := range plan.Deviations {
			listed[file] = true
		}
		for _, entry := range index.Resolve(plan).Entries() {
			// A short name such as .env can end many paths, and the plan means one at most.
			wide := entry.Wide || len(entry.Paths) > 1
			for _, file := range entry.Paths {
				inWide := languages.IsCode(file) && (entry.Action != claims.Test || project.Path(languages, file) == policy.Test)
				listed[file] = listed[file] || !wide || inWide
			}
		}
	}
	return listed
}

// rebind brings the binding that the reviews already have, and its record of withheld files, up to date. A file that is
// still as the reviews saw it joins the binding once it is staged or committed, and leaves it once it is neither.
func (p *packing) rebind(binding *claims.Binding, record Withheld) error {
	var joining project.Files
	inChange := map[string]bool{}
	for _, file := range p.facts.Files {
		inChange[file.Path] = true
		if id, was := record[file.Path]; was && id == file.New.ID {
			joining = append(joining, file)
			if file.Status == change.Renamed {
				delete(binding.Edits, file.OldPath)
			}
		}
	}
	leaving := slices.DeleteFunc(slices.Clone(p.withheld), func(file project.File) bool {
		_, bound := binding.Edits[file.Path]
		return !bound || inChange[file.Path]
	})
	edits, err := observe.Bind(p.workRepo, leaving)
	if err != nil {
		return err
	}
	for _, file := range leaving {
		if edits[file.Path].After == binding.Edits[file.Path].After {
			record[file.Path] = file.New.ID
			delete(binding.Edits, file.Path)
		}
	}
	maps.DeleteFunc(binding.Edits, func(file string, edit claims.BoundEdit) bool { return edit.Stray && !inChange[file] })
	edits, err = observe.Bind(p.change.Repo, joining)
	maps.Copy(binding.Edits, edits)
	return err
}
