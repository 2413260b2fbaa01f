package harness

import (
	"path/filepath"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/harness/anneal"
	"github.com/proofmark/proofmark/verify/internal/harness/gm"
	"github.com/proofmark/proofmark/verify/internal/harness/pantheon"
	"github.com/proofmark/proofmark/verify/internal/plan"
)

// ReadPlan reads one file as the harness that it belongs to would.
func ReadPlan(path string, data []byte) (claims.Plan, error) {
	path = filepath.ToSlash(path)
	for _, read := range []func(string, []byte) (claims.Plan, bool, error){gm.Plan, pantheon.Plan, anneal.Plan} {
		if found, recognised, err := read(path, data); recognised {
			return found, err
		}
	}
	if strings.Contains(path, "glm-hammer/") {
		return plan.Parse(path, data)
	}
	return plan.ParseAlone(path, data)
}
