package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/proofmark/proofmark/report/internal/inert"
	"github.com/proofmark/proofmark/verify"
)

// JSON writes the whole result, with every string as it is. An empty list is never null.
func JSON(w io.Writer, r verify.Result) error {
	return writeJSON(w, withLists(r))
}

// PlanJSON writes what was read from a plan.
func PlanJSON(w io.Writer, plan verify.Plan) error {
	return writeJSON(w, plan)
}

func writeJSON[T verify.Result | verify.Plan | verify.Backtest | sarifLog](w io.Writer, value T) error {
	var document strings.Builder
	encoder := json.NewEncoder(&document)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return fmt.Errorf("encode as JSON: %w", err)
	}
	_, err := io.WriteString(w, inert.JSON(document.String()))
	return err
}

func withLists(r verify.Result) verify.Result {
	r.Findings, r.Steps, r.Runs = copied(r.Findings), copied(r.Steps), copied(r.Runs)
	for i := range r.Runs {
		tasks := copied(r.Runs[i].Tasks)
		for j, task := range tasks {
			tasks[j].Receipts, tasks[j].Criteria = copied(task.Receipts), copied(task.Criteria)
		}
		r.Runs[i].Tasks = tasks
	}
	return r
}

// copied is slices.Clone, but never nil.
func copied[T any](list []T) []T {
	return append([]T{}, list...)
}
