package verify

import (
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// FileDiff is what a change does to one file.
type FileDiff struct {
	Path string `redact:"-"`
	// Status is a word such as "added".
	Status string `redact:"-"`
	// Rows are the changed lines with a few around them. Omitted says why there are none, if some changed.
	Rows    []DiffRow
	Omitted string
}

// DiffRow is one line. Old and New are its numbers, and one is 0 on the side that lacks it. A gap has neither.
type DiffRow struct {
	Old, New int
	Text     string
}

const (
	diffContext = 3
	// maxDiffRows keeps a page small enough for a browser.
	maxDiffRows = 20_000
)

// readDiff has source first, then tests, then the rest. Evidence is shown with its tasks.
func readDiff(in input) (diffs []FileDiff, err error) {
	left := maxDiffRows
	for _, class := range []policy.Class{policy.Source, policy.Test, policy.Docs, policy.Companion} {
		for _, file := range in.facts.Files.Of(class) {
			diff := FileDiff{Path: file.Path, Status: string(file.Status)}
			switch changed := len(file.Added) + len(file.Removed); {
			case file.Binary:
				diff.Omitted = "it is binary, or too large"
			case class == policy.Companion:
				diff.Omitted = "it changes as a side effect"
			case in.isSnapshot && !in.facts.Languages.IsCode(file.Path):
				diff.Omitted = "it is no program, and may hold local settings"
			case changed > left:
				diff.Omitted = "the page is full"
			case changed > 0:
				text, err := in.change.Head.ReadIfFile(file.Path)
				if err != nil {
					return nil, err
				}
				diff.Rows = rowsOf(file.File, string(text))
				left -= len(diff.Rows)
			}
			diffs = append(diffs, diff)
		}
	}
	return diffs, nil
}

func rowsOf(file change.File, text string) (rows []DiffRow) {
	var all []DiffRow
	added, removed, old := file.Added, file.Removed, 1
	takeRemoved := func() {
		for ; len(removed) > 0 && removed[0].Number <= old; old, removed = old+1, removed[1:] {
			all = append(all, DiffRow{Old: old, Text: removed[0].Text})
		}
	}
	number := 0
	for line := range strings.Lines(text) {
		takeRemoved()
		number++
		row := DiffRow{New: number, Text: strings.TrimRight(line, "\r\n")}
		if len(added) > 0 && added[0].Number == number {
			added = added[1:]
		} else {
			row.Old, old = old, old+1
		}
		all = append(all, row)
	}
	takeRemoved()
	shown := 0
	for i, row := range all {
		if row.Old > 0 && row.New > 0 {
			continue
		}
		from, to := max(shown, i-diffContext), min(len(all), i+diffContext+1)
		if from > shown && shown > 0 {
			rows = append(rows, DiffRow{})
		}
		rows, shown = append(rows, all[from:to]...), to
	}
	return rows
}
