package action

import (
	"os"
	"path"
	"path/filepath"

	"github.com/proofmark/proofmark/report"
	"github.com/proofmark/proofmark/verify"
)

const resultFile = "result.json"

// writeEvidence writes the folder out in the workspace, and returns the path that later steps find result.json at.
func writeEvidence(workspace, out string, result verify.Result) (string, error) {
	// The workspace may hold a checkout of the pull request, whose links must not lead the folder elsewhere.
	root, err := os.OpenRoot(workspace)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if err := root.MkdirAll(out, 0o755); err != nil {
		return "", err
	}
	if err := report.WriteFolder(filepath.Join(workspace, out), result); err != nil {
		return "", err
	}
	handOver(root, out)
	return path.Join(filepath.ToSlash(out), resultFile), nil
}
