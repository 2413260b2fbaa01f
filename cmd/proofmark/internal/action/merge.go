package action

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/proofmark/proofmark/verify"
)

// merge joins the results that the shards' jobs left, which must be of what this job would verify itself.
func (s step) merge(want verify.Subject) (verify.Result, error) {
	root, err := os.OpenRoot(s.workspace)
	if err != nil {
		return verify.Result{}, err
	}
	defer root.Close()
	options := verify.MergeOptions{From: root.FS(), Subject: want}
	// An artifact is unpacked into a folder of its name, unless it is the only one.
	err = fs.WalkDir(options.From, filepath.ToSlash(s.shards), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == resultFile {
			options.Files = append(options.Files, name)
		}
		return err
	})
	if err != nil {
		return verify.Result{}, fmt.Errorf("no shard's result was found, so see why their jobs failed: %w", err)
	}
	return verify.Merge(options), nil
}
