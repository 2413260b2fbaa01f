// Package packform is the form of a packed run: where it lies, and what its manifest says. It knows no harness.
package packform

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// Root holds a folder for each packed run, with files named ManifestName and IgnoreName in it.
const (
	Root         = ".proofmark/runs"
	ManifestName = "manifest.json"
	IgnoreName   = ".gitignore"
)

// version is the format that is written. Every earlier one must stay readable.
const version = 1

// maxListed is the most files, and the most earlier packs, that a manifest may name.
const maxListed = 10_000

// ErrLaterVersion marks a manifest that only a later release can read.
var ErrLaterVersion = errors.New("update Proofmark to the release that packed it")

// Manifest says what a pack holds and which change it is for.
type Manifest struct {
	Version int    `json:"version"`
	Harness string `json:"harness"`
	Plan    string `json:"plan"`
	// Follows names the packs that the change already had.
	Follows []string `json:"follows,omitempty"`
	// Files has the Digest of each file, by its name below the pack's folder.
	Files  map[string]string `json:"files"`
	Change map[string]edit   `json:"change"`
}

type edit struct {
	Before  string     `json:"before"`
	After   string     `json:"after"`
	Renamed bool       `json:"renamed,omitempty"`
	Stray   bool       `json:"stray,omitempty"`
	Lines   lineCounts `json:"lines,omitempty"`
}

// lineCounts are written on one line, so that a manifest does not outgrow the diff that it describes.
type lineCounts map[string]claims.LineCount

func (l lineCounts) MarshalText() ([]byte, error) {
	var items []string
	for _, digest := range slices.Sorted(maps.Keys(l)) {
		items = append(items, fmt.Sprintf("%d:%d:%s", l[digest].Before, l[digest].After, digest))
	}
	return []byte(strings.Join(items, " ")), nil
}

func (l *lineCounts) UnmarshalText(text []byte) error {
	*l = lineCounts{}
	for item := range strings.FieldsSeq(string(text)) {
		var count claims.LineCount
		var digest string
		if _, err := fmt.Sscanf(item, "%d:%d:%s", &count.Before, &count.After, &digest); err != nil {
			return fmt.Errorf("%.60q is not a line count", item)
		}
		(*l)[digest] = count
	}
	return nil
}

// Folder is where the run of a plan is packed.
func Folder(plan string) string {
	return Root + "/" + strings.TrimSuffix(path.Base(plan), path.Ext(plan))
}

// Split divides a path into its pack's folder and its name there.
func Split(file string) (folder, name string, packed bool) {
	below, underRoot := strings.CutPrefix(file, Root+"/")
	run, name, inFolder := strings.Cut(below, "/")
	return Root + "/" + run, name, underRoot && inFolder
}

// IsOwn says whether a name is one that every pack has, whatever its harness.
func IsOwn(name string) bool {
	return name == ManifestName || name == IgnoreName
}

// Digest sums up a file's wording, which neither git's line ends nor a formatter changes.
func Digest(data []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(claims.Wording(markdown.Text(data)))))
}

// New makes the manifest of a run's files, which are by name.
func New(run claims.Run, binding claims.Binding, files map[string][]byte) Manifest {
	m := Manifest{Version: version, Harness: run.Harness, Plan: run.Plan.Path, Files: map[string]string{}, Change: map[string]edit{}}
	for _, folder := range binding.Follows {
		m.Follows = append(m.Follows, path.Base(folder))
	}
	for name, data := range files {
		m.Files[name] = Digest(data)
	}
	for file, e := range binding.Edits {
		m.Change[file] = edit{e.Before, e.After, e.Renamed, e.Stray, e.Lines}
	}
	return m
}

// Parse reads a manifest. The version comes first, since a later format may give any other field a new shape.
func Parse(data []byte) (Manifest, error) {
	text := []byte(markdown.Text(data))
	var format struct{ Version int }
	if err := json.Unmarshal(text, &format); err != nil {
		return Manifest{}, fmt.Errorf("it is not a manifest: %w", NameLimit(err))
	}
	if format.Version > version {
		return Manifest{}, fmt.Errorf("it has format version %d, and this release reads up to %d; %w", format.Version, version, ErrLaterVersion)
	}
	var m Manifest
	if err := json.Unmarshal(text, &m); err != nil {
		return Manifest{}, fmt.Errorf("it is not a manifest: %w", err)
	}
	if m.Version < 1 || m.Harness == "" || m.Plan == "" || m.Files == nil || m.Change == nil {
		return Manifest{}, errors.New(`it lacks one of "version", "harness", "plan", "files" and "change"`)
	}
	if max(len(m.Files), len(m.Follows)) > maxListed {
		return Manifest{}, fmt.Errorf("it lists more than the limit of %d files or packs", maxListed)
	}
	for _, name := range slices.Concat([]string{m.Plan}, m.Follows, slices.Sorted(maps.Keys(m.Files))) {
		if !fs.ValidPath(name) || name == "." {
			return Manifest{}, fmt.Errorf("%.80q is not a plain relative path", name)
		}
	}
	return m, nil
}

// NameLimit gives the JSON decoder's error for deep nesting the figure that it leaves out.
func NameLimit(err error) error {
	if strings.HasSuffix(err.Error(), "exceeded max depth") {
		return errors.New("it nests deeper than the limit of 10000 levels")
	}
	return err
}

// Binding is what the manifest in a folder says of the change.
func (m Manifest) Binding(folder string) *claims.Binding {
	binding := &claims.Binding{Folder: folder, Edits: map[string]claims.BoundEdit{}}
	for _, name := range m.Follows {
		binding.Follows = append(binding.Follows, Root+"/"+name)
	}
	for file, e := range m.Change {
		binding.Edits[file] = claims.BoundEdit{Edit: claims.Edit{Before: e.Before, After: e.After, Lines: e.Lines}, Renamed: e.Renamed, Stray: e.Stray}
	}
	return binding
}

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
