package gm

import (
	"cmp"
	"fmt"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/format"
)

// flaw states a break of the contract at a line of the ledger. The result can be amended until the next call.
func (h *history) flaw(line int, kind claims.FlawKind, remedy, text string, args ...any) *claims.Flaw {
	said := format.Say(claims.Place{Path: h.path, Line: line}, text, args...)
	h.run.Flaws = append(h.run.Flaws, claims.Flaw{Kind: kind, Remedy: remedy, Statement: said})
	return &h.run.Flaws[len(h.run.Flaws)-1]
}

// rowFlaw is a flaw whose text follows a row's name.
func (h *history) rowFlaw(s sighting, kind claims.FlawKind, remedy, text string, args ...any) *claims.Flaw {
	name := fmt.Sprintf("%s %.80q", h.noun, s.id)
	if s.commit != "" {
		name += fmt.Sprintf(" (see commit %.7s)", s.commit)
	}
	flaw := h.flaw(s.line, kind, remedy, "%s %s", name, fmt.Sprintf(text, args...))
	if h.path == prd.path {
		flaw.Task = s.id
	}
	return flaw
}

// check adds what is wrong with a ledger to the run. Listed are the ids that commit messages call resolved.
func (h *history) check(listed map[string]bool) {
	if refused := h.now.refused; refused != nil && h.now != h.base {
		h.run.Unreadable = append(h.run.Unreadable, claims.Statement{Text: refused.cause, Place: claims.Place{Path: h.path, Line: refused.line}})
	} else if h.broken != "" {
		h.flaw(0, claims.Absent, "Check by hand the rows that this commit closed.",
			"%q cannot be read in commit %.7s, so its witnesses there are unchecked", h.path, h.broken).Doubtful = true
	}
	for _, s := range h.own {
		if s.closed {
			h.checkFounded(s)
			h.checkCitations(s)
		} else {
			h.checkOpen(s, listed[s.id])
		}
	}
}

func (h *history) checkOpen(s sighting, listed bool) {
	switch gone := s.commit != ""; {
	case gone && listed: // The run has one flaw for all such rows.
	case gone:
		h.rowFlaw(s, claims.LeftOpen, "Check that the work was done or is not wanted. Commit a row closed before deleting it.",
			"was deleted, and no commit shows it closed").Doubtful = true
	case s.external:
		h.rowFlaw(s, claims.LeftOpen, "Check that the change is whole without it.", "is open, and blocked as %q", "external").Doubtful = true
	default:
		h.rowFlaw(s, claims.LeftOpen, "Finish it, and commit it closed with a witness.", "is still open: its status is %.40q", cmp.Or(s.status, "missing"))
	}
}

// checkFounded finds a closed row that has no witness, or a mutable that rests on an open one.
func (h *history) checkFounded(s sighting) {
	if s.witness == "" {
		h.rowFlaw(s, claims.Absent, witnessRemedy, "is %q with no witness", s.status)
		return
	}
	for _, id := range s.dependsOn {
		if needed, known := h.now.byID[id]; known && !needed.closed && h.path == mutables.path {
			h.rowFlaw(s, claims.LeftOpen, "Witness the mutable that it depends on.", "is %q but depends on %.80q, which is open", s.status, id)
			return
		}
	}
}
