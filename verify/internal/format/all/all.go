// Package all lists the formats that Proofmark reads.
package all

import (
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/format/anneal"
	"github.com/proofmark/proofmark/verify/internal/format/checklist"
	"github.com/proofmark/proofmark/verify/internal/format/description"
	"github.com/proofmark/proofmark/verify/internal/format/glmhammer"
	"github.com/proofmark/proofmark/verify/internal/format/gm"
	"github.com/proofmark/proofmark/verify/internal/format/gsd"
	"github.com/proofmark/proofmark/verify/internal/format/pantheon"
	"github.com/proofmark/proofmark/verify/internal/format/planonly"
)

// Formats has the harnesses first, since planonly takes the plans that they leave. Of two that recognise one plan the
// later wins, so one that goes by a plan's folder stands before those that go by its content.
var Formats = format.Set{
	glmhammer.Format,
	anneal.Format,
	pantheon.Format,
	gm.Format,
	gsd.Format,
	checklist.Format,
	planonly.Format,
	description.Format,
}
