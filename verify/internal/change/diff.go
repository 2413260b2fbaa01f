package change

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
)

// maxFiles is the most files that a change may touch.
const maxFiles = 50_000

// maxLineDiffSize is the size past which git treats a file as binary.
const maxLineDiffSize = "4m"

// The limits of a diff.
const (
	// maxCompared is the size of the changed files, old and new together.
	maxCompared = 1 << 30
	// maxPatchBytes and maxPatchLines are of git's patch, which has no lines of context.
	maxPatchBytes = 128 << 20
	maxPatchLines = 2_000_000
)

var errFiles = fmt.Errorf("the change touches more than the limit of %d files", maxFiles)

// DiffNames compares two trees by name alone, and finds renames.
func (r *Repo) DiffNames(ctx context.Context, from, to *Tree) ([]File, error) {
	files, _, err := r.compare(ctx, from, to)
	return files, err
}

func (r *Repo) compare(ctx context.Context, from, to *Tree, options ...string) (files []File, patch string, err error) {
	if err := r.weigh(ctx, from, to); err != nil {
		return nil, "", err
	}
	var out patchBuffer
	args := []string{"diff-tree", "-r", "-z", "--raw", "--full-index", "--no-abbrev", "--find-renames", "-l2000", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"}
	err = r.git.stream(ctx, nil, &out, slices.Concat(args, options, []string{from.Commit, to.Commit})...)
	if err = cmp.Or(out.refused, err); err != nil {
		return nil, "", err
	}
	if files, patch = readRaw(out.text.String()); len(files) > maxFiles {
		return nil, "", errFiles
	}
	return files, patch, nil
}

// weigh counts and sizes the changed files first, to refuse a change that git would take too long to compare.
func (r *Repo) weigh(ctx context.Context, from, to *Tree) error {
	var before, after []plumbing.Hash
	w := walk{objects: r.objects, visit: func(_ string, ids []plumbing.Hash) error {
		if !ids[0].IsZero() {
			after = append(after, ids[0])
		}
		if !ids[1].IsZero() {
			before = append(before, ids[1])
		}
		// Renames can pair a path that goes with one that comes, so this is the least number of files.
		if max(len(before), len(after)) > maxFiles {
			return errFiles
		}
		return nil
	}}
	if err := w.trees(ctx, to, from); err != nil {
		return err
	}
	var size int64
	for _, id := range slices.Concat(before, after) {
		if size += r.objects.size(id); size > maxCompared {
			return fmt.Errorf("the changed files, old and new, come to more than the limit of %d GiB", maxCompared>>30)
		}
	}
	return nil
}

// patchBuffer collects git's output. Past a limit it fails the write, which closes the pipe and so stops git.
type patchBuffer struct {
	text    strings.Builder
	lines   int
	refused error
}

func (b *patchBuffer) Write(data []byte) (int, error) {
	switch b.lines += bytes.Count(data, []byte("\n")); {
	case b.lines > maxPatchLines:
		b.refused = fmt.Errorf("the diff has more than the limit of %d lines", maxPatchLines)
	case b.text.Len()+len(data) > maxPatchBytes:
		b.refused = fmt.Errorf("the diff is larger than the limit of %d MiB", maxPatchBytes>>20)
	default:
		b.text.Grow(len(data)) // Grow doubles the buffer, which saves copying a large patch many times.
		return b.text.Write(data)
	}
	return 0, b.refused
}

// Diff compares two trees by name and by line, and finds renames.
func (r *Repo) Diff(ctx context.Context, from, to *Tree) ([]File, error) {
	files, patch, err := r.compare(ctx, from, to, "--patch", "--unified=0")
	if err != nil {
		return nil, err
	}
	edits := readPatch(patch)
	for i := range files {
		file := &files[i]
		pairs := []blobPair{{file.Old.ID, file.New.ID}}
		if _, found := edits[pairs[0]]; !found && file.Old.ID != file.New.ID {
			// A change of kind, as from file to link, is printed as a deletion and an addition.
			pairs = []blobPair{{file.Old.ID, ""}, {"", file.New.ID}}
		}
		for _, pair := range pairs {
			if edit := edits[pair]; edit != nil {
				file.Binary = file.Binary || edit.binary
				file.Added, file.Removed = append(file.Added, edit.added...), append(file.Removed, edit.removed...)
			}
		}
	}
	return files, nil
}

// readRaw reads the records ":oldmode newmode oldid newid status NUL path NUL [path NUL]" and returns what follows.
func readRaw(out string) (files []File, rest string) {
	next := func() (field string) {
		field, out, _ = strings.Cut(out, "\x00")
		return field
	}
	for strings.HasPrefix(out, ":") {
		record := strings.Fields(next()[1:])
		file := File{Status: Modified, OldPath: next()}
		file.Path = file.OldPath
		switch record[4][0] {
		case 'A':
			file.Status, file.OldPath = Added, ""
		case 'D':
			file.Status = Deleted
		case 'R':
			file.Status, file.Path = Renamed, next()
		}
		file.Old, file.New = rawEntry(file.OldPath, record[0], record[2]), rawEntry(file.Path, record[1], record[3])
		files = append(files, file)
	}
	return files, out
}

func rawEntry(path, octalMode, id string) Entry {
	mode, _ := filemode.New(octalMode)
	if mode == filemode.Empty {
		return Entry{}
	}
	return Entry{Path: path, Kind: kindOf(mode), ID: id}
}

// blobPair identifies a patch by content, so that no quoted file name has to be read. An absent side is "".
type blobPair struct{ from, to string }

type lineEdits struct {
	binary         bool
	added, removed []Line
}

func readPatch(patch string) map[blobPair]*lineEdits {
	edits := map[blobPair]*lineEdits{}
	current := &lineEdits{}
	var oldLine, newLine int
	inHunk := false
	for line := range strings.Lines(patch) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		switch {
		case strings.HasPrefix(line, "diff --git "):
			inHunk = false
		case strings.HasPrefix(line, "index "):
			from, to, _ := strings.Cut(strings.ReplaceAll(strings.Fields(line)[1], plumbing.ZeroHash.String(), ""), "..")
			current = &lineEdits{}
			edits[blobPair{from, to}] = current
		case strings.HasPrefix(line, "Binary files "):
			current.binary = true
		case strings.HasPrefix(line, "@@ "):
			ranges := strings.SplitN(line, " ", 4)
			oldLine, newLine, inHunk = firstLine(ranges[1]), firstLine(ranges[2]), true
		case inHunk && strings.HasPrefix(line, "+"):
			current.added = append(current.added, Line{newLine, line[1:]})
			newLine++
		case inHunk && strings.HasPrefix(line, "-"):
			current.removed = append(current.removed, Line{oldLine, line[1:]})
			oldLine++
		}
	}
	return edits
}

// firstLine reads 12 from a hunk's "-12,3" or "+12".
func firstLine(hunkRange string) int {
	start, _, _ := strings.Cut(hunkRange[1:], ",")
	number, _ := strconv.Atoi(start)
	return number
}
