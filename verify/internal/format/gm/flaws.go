package gm

import (
	"cmp"
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe/cited"
)

const closeRemedy = "Finish it, and commit it closed with a witness."

// flaw is one statement about a row. The text follows the row's name.
func (h *history) flaw(s sighting, kind claims.FlawKind, remedy, format string, args ...any) []claims.Flaw {
	name := fmt.Sprintf("%s %.80q", h.noun, s.id)
	if s.commit != "" {
		name += fmt.Sprintf(" (see commit %.7s)", s.commit)
	}
	flaw := claims.Flaw{Kind: kind, Remedy: remedy, Statement: claims.Statement{
		Text: name + " " + fmt.Sprintf(format, args...), Place: claims.Place{Path: h.path, Line: s.line},
	}}
	if h.path == prd.path {
		flaw.Task = s.id
	}
	return []claims.Flaw{flaw}
}

func doubtful(flaws []claims.Flaw) []claims.Flaw {
	for i := range flaws {
		flaws[i].Doubtful = true
	}
	return flaws
}

// state adds what is wrong with a ledger to the run. Listed are the ids that commit messages call resolved.
func (h *history) state(run *claims.Run, files *cited.Files, listed map[string]bool) error {
	if refused := h.head.refused; refused != nil && h.head != h.base {
		run.Unreadable = append(run.Unreadable, claims.Statement{Text: refused.cause, Place: claims.Place{Path: h.path, Line: refused.line}})
	} else if h.broken != "" {
		run.Flaws = append(run.Flaws, claims.Flaw{
			Kind: claims.Absent, Doubtful: true, Remedy: "Check by hand the rows that this commit closed.",
			Statement: claims.Statement{
				Text:  fmt.Sprintf("%q cannot be read in commit %.7s, so its witnesses there are unchecked", h.path, h.broken),
				Place: claims.Place{Path: h.path},
			},
		})
	}
	for _, s := range h.own {
		if !s.closed {
			run.Flaws = append(run.Flaws, h.open(s, listed[s.id])...)
			continue
		}
		miscited, err := h.miscited(s, files)
		if err != nil {
			return err
		}
		run.Flaws = append(append(run.Flaws, h.unfounded(s)...), miscited...)
	}
	return nil
}

func (h *history) open(s sighting, listed bool) []claims.Flaw {
	switch gone := s.commit != ""; {
	case gone && listed:
		return nil // The run has one flaw for all such rows.
	case gone:
		return doubtful(h.flaw(s, claims.LeftOpen, "Check that the work was done or is not wanted. Commit a row closed before deleting it.",
			"was deleted, and no commit shows it closed"))
	case s.external:
		return doubtful(h.flaw(s, claims.LeftOpen, "Check that the change is whole without it.", "is open, and blocked as %q", "external"))
	default:
		return h.flaw(s, claims.LeftOpen, closeRemedy, "is still open: its status is %.40q", cmp.Or(s.status, "missing"))
	}
}

// unfounded finds a closed row that has no witness, or a mutable that rests on an open one.
func (h *history) unfounded(s sighting) []claims.Flaw {
	if s.witness == "" {
		return h.flaw(s, claims.Absent, witnessRemedy, "is %q with no witness", s.status)
	}
	for _, id := range s.dependsOn {
		if needed, known := h.head.byID[id]; known && !needed.closed && h.path == mutables.path {
			return h.flaw(s, claims.LeftOpen, "Witness the mutable that it depends on.", "is %q but depends on %.80q, which is open", s.status, id)
		}
	}
	return nil
}
