package observe

import (
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/observe/cited"
)

// findDangling finds the citations that no commit from the merge base on bears out.
func findDangling(files *cited.Files, receipts []claims.Receipt) (map[string][]claims.Citation, error) {
	dangling := map[string][]claims.Citation{}
	for _, r := range receipts {
		for _, citation := range r.Body.Citations {
			file, err := files.Find(citation)
			if err != nil {
				return nil, err
			}
			if !file.HasLine {
				dangling[r.Path] = append(dangling[r.Path], citation)
			}
		}
	}
	return dangling, nil
}
