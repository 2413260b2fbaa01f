package observe

import (
	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/cited"
	"github.com/proofmark/proofmark/verify/internal/claims"
)

// citedFiles finds the citations that no commit from the merge base on bears out.
type citedFiles struct {
	change *change.Change
	files  *cited.Files
}

func (f *citedFiles) dangling(receipts []claims.Receipt) (map[string][]claims.Citation, error) {
	if f.files == nil {
		f.files = cited.In(f.change)
	}
	dangling := map[string][]claims.Citation{}
	for _, r := range receipts {
		for _, citation := range r.Body.Citations {
			file, err := f.files.Find(citation.Path)
			if err != nil {
				return nil, err
			}
			if file.Lines < max(citation.CitedLine, 1) {
				dangling[r.Path] = append(dangling[r.Path], citation)
			}
		}
	}
	return dangling, nil
}
