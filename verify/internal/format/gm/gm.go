// Package gm reads the rows and assumptions that the gm harness keeps in .gm. It deletes finished rows, so they are
// followed through every commit. A witness is prose that can hold a secret: it is never run and never put in a claim.
package gm

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/observe/cited"
)

const (
	// evidence leaves out whatever a program could be, or could be configured by.
	evidence = ".gm/{prd.yml,mutables.yml,**/*.md,**/*.jsonl,**/*.log}"
	// maxTitle is in characters: a row's text can be a page long.
	maxTitle = 120
)

// Format is gm's.
var Format = format.Format{Name: "gm", Signs: []string{".gm"}, Committed: []string{prd.path, mutables.path}, Read: readRun, Plan: Plan}

// readRun finds the one run that a change's rows make up.
func readRun(in format.Input) (format.Found, error) {
	programs := map[string]bool{}
	for _, file := range in.Files {
		programs[file.Path] = file.New.Kind == change.Executable
	}
	found := format.Found{IsEvidence: func(file string) bool { return !programs[file] && doublestar.MatchUnvalidated(evidence, file) }}

	if err := format.CheckVolume(in.Change, maxVersions, func(file string) bool { return file == prd.path || file == mutables.path }); err != nil {
		return found, err
	}
	r, run := &format.Reading{Input: in}, claims.Run{Plan: claims.Plan{Path: prd.path}}
	head, files := r.In(in.Head), cited.In(in.Change)
	work, assumed := follow(r, prd, &run, files), follow(r, mutables, &run, files)
	work.checkReuse()
	listed := work.addTasks()
	if len(listed) > maxRows {
		return found, tooManyRows(prd)
	}
	work.check(listed)
	assumed.check(nil)
	work.checkRelevance(found.IsEvidence)
	plan, folder := head.Entry(prd.path), head.Entry(path.Dir(prd.path))
	if r.Err != nil {
		return found, fmt.Errorf("reading gm's rows: %w", r.Err)
	}
	// A commit message speaks for rows that no commit shows only in a repository that has gm's folder.
	hasRows := len(work.own)+len(assumed.own)+len(run.Unreadable) > 0
	if !hasRows && (len(listed) == 0 || folder.Kind != change.Folder) {
		return found, nil
	}
	// The file can be ignored or deleted, and then there is only the folder to point at.
	if !plan.IsFile() || work.now.refused != nil {
		run.Plan.Path = path.Dir(prd.path)
	}
	worked := slices.ContainsFunc(work.own, func(s sighting) bool { return s.closed || !s.external })
	if !worked && len(listed)+len(assumed.own)+len(run.Unreadable) == 0 {
		run.NoEvidence = "each of its rows is blocked as external"
	}
	found.Runs = []claims.Run{run}
	return found, nil
}

// addTasks makes a task of each of the change's rows, and returns the ids that only commit messages call resolved.
func (h *history) addTasks() map[string]bool {
	run, tasks := h.run, map[string]sighting{}
	for _, s := range h.own {
		tasks[s.id] = s
		run.Plan.Tasks = append(run.Plan.Tasks, s.task())
		if s.closed && s.witness != "" {
			run.Receipts = append(run.Receipts, s.receipt())
		}
	}
	var ids []string
	listed := map[string]bool{}
	for _, commit := range h.Commits {
		for _, r := range resolvedIn(commit.Message) {
			s, isTask := tasks[r.id]
			if listed[r.id] || s.closed || !isTask && h.base.byID[r.id].closed {
				continue
			}
			listed[r.id], ids = true, append(ids, r.id)
			if !isTask {
				run.Plan.Tasks = append(run.Plan.Tasks, r.task())
			}
		}
	}
	if len(ids) > 0 {
		h.unwitnessed(ids)
	}
	return listed
}

func (r row) task() claims.Task {
	return claims.Task{ID: r.id, Title: fmt.Sprintf("%.*s", maxTitle, r.title), Line: r.line}
}

// receipt stands for a closed row's witness, without its text.
func (r row) receipt() claims.Receipt {
	body := format.OneCheck(claims.Verdict{Word: strings.ToUpper(r.status), Good: true, Line: r.line}, "withheld", "")
	return claims.Receipt{Role: "witness", Duty: claims.JudgesTask, Task: r.id, Path: prd.path, Body: body}
}

// Plan reads a prd.yml as a plan whose tasks are its rows. It does not recognise a file of any other name.
func Plan(file string, data []byte) (plan claims.Plan, recognised bool, err error) {
	if !strings.EqualFold(filepath.Base(file), path.Base(prd.path)) {
		return claims.Plan{}, false, nil
	}
	plan.Path = file
	rows, refused := prd.parse(data)
	switch {
	case refused != nil && refused.line > 0:
		return plan, true, fmt.Errorf("line %d: %s", refused.line, refused.cause)
	case refused != nil:
		return plan, true, errors.New(refused.cause)
	}
	for _, r := range rows {
		plan.Tasks = append(plan.Tasks, r.task())
	}
	return plan, true, nil
}
