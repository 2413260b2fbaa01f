package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/proofmark/proofmark/verify"
)

// findings are a result's findings by level.
type findings struct {
	blocks, warnings, notes []verify.Finding
	// places are the warnings about unproven lines that open the report, and further the notes about such lines.
	places, further []verify.Finding
}

func byLevel(all []verify.Finding) findings {
	var split findings
	for _, f := range all {
		aboutLine := f.Rule == verify.LineRule
		switch {
		case f.Level == verify.Block:
			split.blocks = append(split.blocks, f)
		case f.Level == verify.Warn && aboutLine && len(split.places) < mostPlaces:
			split.places = append(split.places, f)
		case f.Level == verify.Warn:
			split.warnings = append(split.warnings, f)
		case aboutLine:
			split.further = append(split.further, f)
		default:
			split.notes = append(split.notes, f)
		}
	}
	return split
}

func hasExcerpts(list []verify.Finding) bool {
	return slices.ContainsFunc(list, func(f verify.Finding) bool { return len(f.Excerpts) > 0 })
}

func place(f verify.Finding) string {
	if f.Path != "" && f.Line > 0 {
		return fmt.Sprintf("%s:%d", f.Path, f.Line)
	}
	return f.Path
}

func onlyWarns(f verify.Finding) string {
	return "Only a warning, because " + f.Lowered + "."
}

func waivedBy(w *verify.Waiver) string {
	return "by " + w.By + ": " + w.Reason
}

func differenceLabel(f verify.Finding) string {
	if f.Rule == verify.LineRule {
		return editLabel
	}
	return "before (-) and after (+)"
}

// takeDifference makes one diff of the excerpts "before" and "after", and returns the others as they are.
func takeDifference(all []verify.Excerpt) (difference string, rest []verify.Excerpt) {
	at := slices.IndexFunc(all, func(e verify.Excerpt) bool { return e.Label == "before" })
	if at < 0 || at+1 == len(all) || all[at+1].Label != "after" {
		return "", all
	}
	lines := func(e verify.Excerpt) []byte { return []byte(strings.Trim(Plain(e.Text), "\n") + "\n") }
	var out []string
	// The names and line numbers of a unified diff would be the excerpts', not the file's.
	for _, hunk := range strings.Split(string(diff.Diff("", lines(all[at]), "", lines(all[at+1]))), "\n@@")[1:] {
		_, body, _ := strings.Cut(hunk, "\n")
		out = append(out, strings.TrimSuffix(body, "\n"))
	}
	if len(out) == 0 {
		return "", all
	}
	return strings.Join(out, "\n …\n"), slices.Concat(all[:at], all[at+2:])
}
