package pack

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/pack/packform"
)

const (
	ignoreText = "# A pack is committed whole, whatever the rules above this folder ignore.\n!*/\n!*.md\n!*.json\n!*.jsonl\n!.gitignore\n"
	// staging is where a pack is put together. git never looks into a folder named .git, so nothing half-written gets
	// committed. An ignore file would be missing for a moment at each end.
	staging = ".proofmark/.packing/.git"
)

// ErrRefused marks what the user has to put right before a pack can be written.
var ErrRefused = errors.New("nothing was packed")

// write puts a pack in the work tree at top in one step, and says whether that changed anything.
func write(top string, m packform.Manifest, files map[string][]byte) (changed bool, err error) {
	manifest, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return false, err
	}
	if len(manifest) >= change.MaxFileSize {
		return false, fmt.Errorf("%w: the manifest would be %w; split the change", ErrRefused, change.ErrTooLarge)
	}
	folder := packform.Folder(m.Plan)
	if err := cmp.Or(needFolders(top, folder), needFolders(top, staging)); err != nil {
		return false, err
	}
	target, stage := filepath.Join(top, folder), filepath.Join(top, staging)
	if err := clearStage(stage, filepath.Dir(target)); err != nil {
		return false, err
	}
	old, err := readFolder(target)
	if err != nil {
		return false, err
	}
	next := maps.Clone(files)
	next[packform.ManifestName], next[packform.IgnoreName] = append(manifest, '\n'), []byte(ignoreText)
	if err := keepOthers(folder, old, next); err != nil {
		return false, err
	}
	if maps.EqualFunc(old, next, sameText) {
		return false, nil
	}
	return true, errors.Join(replace(target, stage, next), clearStage(stage, filepath.Dir(target)))
}

func needFolders(top, folder string) error {
	for dir := folder; dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(filepath.Join(top, dir)); err == nil && !info.IsDir() {
			return fmt.Errorf("%w: %q is a file or link, where a folder is needed; move it away", ErrRefused, dir)
		}
	}
	return nil
}

// clearStage first puts back a pack that was moved aside and got no successor.
func clearStage(stage, packs string) error {
	aside, _ := os.ReadDir(filepath.Join(stage, "old")) // Usually there is none.
	for _, entry := range aside {
		target := filepath.Join(packs, entry.Name())
		if _, err := os.Lstat(target); errors.Is(err, fs.ErrNotExist) {
			if err := os.Rename(filepath.Join(stage, "old", entry.Name()), target); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(filepath.Dir(stage))
}

func sameText(a, b []byte) bool { return markdown.Text(a) == markdown.Text(b) }

func readFolder(dir string) (map[string][]byte, error) {
	files, folder := map[string][]byte{}, os.DirFS(dir)
	err := fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%w: %q in the pack's folder is not a regular file; move it away", ErrRefused, name)
		}
		files[name], err = fs.ReadFile(folder, name)
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	return files, err
}

// keepOthers carries over the files that no pack wrote.
func keepOthers(folder string, old, next map[string][]byte) error {
	var earlier packform.Manifest
	data, packed := old[packform.ManifestName]
	if packed {
		var err error
		if earlier, err = packform.Parse(data); err != nil {
			return fmt.Errorf("%w: cannot read %q: %w. If it is damaged, restore it or delete its folder", ErrRefused, folder+"/"+packform.ManifestName, err)
		}
	}
	for name, content := range old {
		fresh, needed := next[name]
		switch {
		case earlier.Files[name] != "" || packed && packform.IsOwn(name):
		case !needed:
			next[name] = content
		case !sameText(content, fresh):
			return fmt.Errorf("%w: %q is in the way, and no manifest lists it; move it away", ErrRefused, folder+"/"+name)
		}
	}
	return nil
}

func replace(target, stage string, files map[string][]byte) error {
	fresh := filepath.Join(stage, "new")
	for name, data := range files {
		if err := writeFile(filepath.Join(fresh, name), data); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	if exchange(fresh, target) == nil {
		return nil
	}
	// Either there is no pack yet, or the file system cannot swap two folders.
	aside := filepath.Join(stage, "old", filepath.Base(target))
	if err := os.Mkdir(filepath.Dir(aside), 0o755); err != nil {
		return err
	}
	if err := os.Rename(target, aside); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(fresh, target)
}

func writeFile(name string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	return os.WriteFile(name, data, 0o644)
}
