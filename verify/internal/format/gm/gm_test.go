package gm

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/testneed"
)

type label struct {
	Kind     string   `json:"kind"`
	Valid    bool     `json:"valid_yaml"`
	Resolved []string `json:"resolved_ids"`
	Items    []struct {
		ID        string  `json:"id"`
		Status    string  `json:"status"`
		Closed    bool    `json:"closed"`
		Witness   *string `json:"witness_field"`
		Citations []struct {
			Path string `json:"path"`
			Line int    `json:"line"`
		} `json:"citations"`
	} `json:"items"`
}

func TestRealFilesReadAsLabelled(t *testing.T) {
	t.Parallel()
	dir := testneed.Shared(t, "samples/gm")
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	var labels map[string]json.RawMessage
	if err := json.Unmarshal(read("labels.json"), &labels); err != nil {
		t.Fatal(err)
	}
	delete(labels, "_note")
	for name, raw := range labels {
		var l label
		if err := json.Unmarshal(raw, &l); err != nil {
			t.Fatal(err)
		}
		if got, want := describe(l.Kind, read(name)), l.describe(); !slices.Equal(got, want) {
			t.Errorf("%s reads as\n%q\nwant\n%q", name, got, want)
		}
	}
}

func (l label) describe() []string {
	if l.Kind == "commit-message" {
		return l.Resolved
	}
	said := []string{fmt.Sprint(l.Valid)}
	for _, item := range l.Items {
		said = append(said, fmt.Sprint(item.ID, item.Status, item.Closed, item.Witness != nil))
		for _, c := range item.Citations {
			said = append(said, fmt.Sprint(c.Path, c.Line))
		}
	}
	return said
}

func describe(kind string, data []byte) (said []string) {
	if kind == "commit-message" {
		for _, r := range resolvedIn(string(data)) {
			said = append(said, r.id)
		}
		return said
	}
	rows, refused := map[string]ledger{"prd": prd, "mutables": mutables}[kind].parse(data)
	said = []string{fmt.Sprint(refused == nil)}
	for _, r := range rows {
		said = append(said, fmt.Sprint(r.id, r.status, r.closed, r.witness != ""))
		for _, c := range citations(r.witness) {
			said = append(said, fmt.Sprint(c.Path, c.CitedLine))
		}
	}
	return said
}

func TestPlanRefuses(t *testing.T) {
	t.Parallel()
	for cause, text := range map[string]string{
		"larger than":    strings.Repeat("#", maxBytes+1),
		"nests deeper":   "- &a [*a]",
		"aliases expand": "- &a " + strings.Repeat("x", 1<<16) + strings.Repeat("\n- *a", 100),
		"same key twice": "- {id: a, status: pending, status: done}",
		`no "id"`:        "[]\n---\n- status: done",
		"neither a list": "name: other",
		"line 2: ":       "- id: a\n  witness: b: c",
	} {
		if _, recognised, err := Plan("prd.yml", []byte(text)); !recognised || err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestPlanHasRowsAsTasks(t *testing.T) {
	t.Parallel()
	data := []byte("- {id: 1, title: &t Greet}\n- {id: b, subject: *t}")
	if plan, _, err := Plan(".gm/prd.yml", data); err != nil || len(plan.Tasks) != 2 || plan.Tasks[1].Title != "Greet" {
		t.Errorf("got %+v, %v", plan, err)
	}
	if _, recognised, _ := Plan("plan.md", data); recognised {
		t.Error("recognised a file of another name")
	}
}

func TestAPlaceholderIsNoWitness(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		"witness: N/A": "", "witness: TBD.": "", "witness: (none)": "", "witness: '-'": "", "witness: 'TODO: add witness'": "",
		"witness: not applicable": "", "witness: [tbd, tbd]": "",
		"witness: n/a, evidence: 'a.go:3'":  "a.go:3",
		"witness: none of the 9 tests fail": "none of the 9 tests fail",
		"witness: TODO gone from a.go":      "TODO gone from a.go",
	} {
		if rows, refused := prd.parse([]byte("- {id: a, " + fields + "}")); refused != nil || rows[0].witness != want {
			t.Errorf("%s: got %+v, %v", fields, rows, refused)
		}
	}
}

func TestAnEmptyResolvedListTakesNoLaterBullets(t *testing.T) {
	t.Parallel()
	if rows := resolvedIn("Fix\n\nResolved PRD rows:\n\nAlso:\n- docs: reword\n"); len(rows) > 0 {
		t.Errorf("got %+v", rows)
	}
}
