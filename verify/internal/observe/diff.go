package observe

import (
	"context"
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/observe/kept"
	"github.com/proofmark/proofmark/verify/internal/project"
)

// Diff is what the trees and history say about the changed files.
type Diff struct {
	Scope     Scope
	Freshness map[claims.RunID]Freshness
	// Promises has the done tasks of which anything can be said.
	Promises     []kept.Task
	Unwired      []Unwired
	SpecialCases []SpecialCase
	// Gates are the changed files that configure or run Proofmark.
	Gates []project.File
}

// ReadDiff looks up what the diff rules need.
func ReadDiff(ctx context.Context, languages lang.Set, c *change.Change, files project.Files, runs []claims.Run) (Diff, error) {
	diff := Diff{Freshness: map[claims.RunID]Freshness{}}
	var err error
	if diff.Scope, err = readScope(ctx, c, runs); err != nil {
		return Diff{}, fmt.Errorf("match the plan's file lists: %w", err)
	}
	if err = traceTasks(ctx, languages, c, files, claims.Strict(runs), &diff.Scope); err != nil {
		return Diff{}, fmt.Errorf("look for each task's work: %w", err)
	}
	traceCommits(c, files, runs, diff.Scope)
	spelled := func(task claims.Task) []string { return promiseOf(task).declared }
	if diff.Promises, err = kept.Read(ctx, kept.Input{Languages: languages, Change: c, Files: files, Runs: runs, Plans: diff.Scope.Plans, Spelled: spelled}); err != nil {
		return Diff{}, fmt.Errorf("look for what the tasks promise: %w", err)
	}
	packed, err := staleSincePacked(languages, c, files, claims.Strict(runs), diff.Scope)
	if err != nil {
		return Diff{}, fmt.Errorf("compare the source with what was packed: %w", err)
	}
	for _, run := range claims.Strict(runs) {
		freshness, err := readFreshness(ctx, c, files, run, packed)
		if err != nil {
			return Diff{}, fmt.Errorf("compare the source with what was reviewed: %w", err)
		}
		diff.Freshness[run.ID] = freshness
	}
	read := &outlines{languages: languages, head: c.Head, known: map[string]*outlined{}}
	if diff.Unwired, err = readUnwired(ctx, read, c, files); err != nil {
		return Diff{}, fmt.Errorf("look for callers of new functions: %w", err)
	}
	if diff.SpecialCases, err = readSpecialCases(read, files, claims.Planned(runs)); err != nil {
		return Diff{}, fmt.Errorf("compare the new source with the new tests: %w", err)
	}
	if diff.Gates, err = readGates(c, files); err != nil {
		return Diff{}, fmt.Errorf("read the changed workflows: %w", err)
	}
	return diff, nil
}
