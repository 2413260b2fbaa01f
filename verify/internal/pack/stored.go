package pack

import "github.com/proofmark/proofmark/verify/internal/change"

// Stored is a pack as one commit has it.
type Stored struct {
	Tree     *change.Tree
	Folder   string
	Manifest Manifest
}

// FindAll returns each different pack that the trees hold, in their order. It passes over those that it cannot read.
func FindAll(trees []*change.Tree) ([]Stored, error) {
	var found []Stored
	seen := map[change.Entry]bool{}
	for _, tree := range trees {
		folders, err := tree.Children(Root)
		if err != nil {
			return nil, err
		}
		for _, folder := range folders {
			if seen[folder] {
				continue
			}
			seen[folder] = true
			data, _ := tree.Read(folder.Path + "/" + ManifestName)
			if manifest, err := Parse(data); err == nil {
				found = append(found, Stored{tree, folder.Path, manifest})
			}
		}
	}
	return found, nil
}
