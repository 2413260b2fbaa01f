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
	name = "gm"
	// evidence leaves out whatever a program could be, or could be configured by.
	evidence = ".gm/{prd.yml,mutables.yml,**/*.md,**/*.jsonl,**/*.log}"
	// maxTitle is in characters: a row's text can be a page long.
	maxTitle = 120
)

// Read finds the one run that a change's rows make up.
func Read(c *change.Change) (format.Found, error) {
	programs := map[string]bool{}
	for _, file := range c.Files {
		programs[file.Path] = file.New.Kind == change.Executable
	}
	found := format.Found{IsEvidence: func(file string) bool { return !programs[file] && doublestar.MatchUnvalidated(evidence, file) }}

	if err := format.CheckVolume(c, name, maxVersions, func(file string) bool { return file == prd.path || file == mutables.path }); err != nil {
		return found, err
	}
	work, assumed := follow(c, prd), follow(c, mutables)
	run := claims.Run{Harness: name, Plan: claims.Plan{Path: prd.path}, Flaws: work.reused()}
	listed := addTasks(&run, work)
	if len(listed) > maxRows {
		return found, tooManyRows(prd)
	}
	files := cited.In(c)
	plan, err := c.Head.Entry(prd.path)
	folder, folderErr := c.Head.Entry(path.Dir(prd.path))
	aside, asideErr := work.elsewhere(files, found.IsEvidence)
	if err := errors.Join(err, folderErr, asideErr, work.err, assumed.err, work.state(&run, files, listed), assumed.state(&run, files, nil)); err != nil {
		return found, fmt.Errorf("reading gm's rows: %w", err)
	}
	// A commit message speaks for rows that no commit shows only in a repository that has gm's folder.
	hasRows := len(work.own)+len(assumed.own)+len(run.Unreadable) > 0
	if !hasRows && (len(listed) == 0 || folder.Kind != change.Folder) {
		return found, nil
	}
	run.Flaws = append(run.Flaws, aside...)
	// The file can be ignored or deleted, and then there is only the folder to point at.
	if !plan.IsFile() || work.head.refused != nil {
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
func addTasks(run *claims.Run, work *history) map[string]bool {
	tasks := map[string]sighting{}
	for _, s := range work.own {
		tasks[s.id] = s
		run.Plan.Tasks = append(run.Plan.Tasks, s.task())
		if s.closed && s.witness != "" {
			run.Receipts = append(run.Receipts, s.receipt())
		}
	}
	var ids []string
	listed := map[string]bool{}
	for _, commit := range work.change.Commits {
		for _, r := range resolvedIn(commit.Message) {
			s, isTask := tasks[r.id]
			if listed[r.id] || s.closed || !isTask && work.base.byID[r.id].closed {
				continue
			}
			listed[r.id], ids = true, append(ids, r.id)
			if !isTask {
				run.Plan.Tasks = append(run.Plan.Tasks, r.task())
			}
		}
	}
	if len(ids) > 0 {
		run.Flaws = append(run.Flaws, unwitnessed(ids))
	}
	return listed
}

func (r row) task() claims.Task {
	return claims.Task{ID: r.id, Title: fmt.Sprintf("%.*s", maxTitle, r.title), Line: r.line}
}

// receipt stands for a closed row's witness, without its text.
func (r row) receipt() claims.Receipt {
	return claims.Receipt{Role: "witness", Duty: claims.JudgesTask, Task: r.id, Path: prd.path, Body: claims.Body{
		Verdict: claims.Verdict{Word: strings.ToUpper(r.status), Good: true, Line: r.line},
		Checks:  []claims.Check{{Number: 1, Answer: claims.Yes, Basis: "withheld", Line: r.line}},
	}}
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
