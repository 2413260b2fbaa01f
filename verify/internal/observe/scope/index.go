package scope

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Index holds the files that a plan can mean, under names folded for letter case and Unicode form.
type Index struct {
	// files are ordered by key.
	files []file
	// byBase has each file under its last part, and under that of each folder which it is the first of.
	// Most plans name their files in full, and never need it.
	byBase func() Names
	moves  map[string]string
}

// file is a real path under its folded name.
type file struct{ key, path string }

// NewIndex indexes file paths, which may repeat.
func NewIndex(paths []string) *Index {
	files := make([]file, len(paths))
	for i, path := range paths {
		files[i] = file{fold(path), path}
	}
	// git lists paths nearly in order, which this sort is the quickest at.
	slices.SortStableFunc(files, func(a, b file) int { return cmp.Or(strings.Compare(a.key, b.key), strings.Compare(a.path, b.path)) })
	ix := &Index{files: slices.Compact(files)}
	ix.byBase = sync.OnceValue(ix.placesByBase)
	return ix
}

func (ix *Index) placesByBase() Names {
	byBase := NewNames(len(ix.files))
	previous := ""
	for i, f := range ix.files {
		// A folder's files stand together, so it is new unless the previous file is in it.
		for place := f.key; place != "" && place != previous && !strings.HasPrefix(previous, place+"/"); {
			folder, base := path.Split(place)
			byBase.Add(base, i)
			place = strings.TrimSuffix(folder, "/")
		}
		previous = f.key
	}
	return byBase
}

// Follow makes the old name of each moved file, if it is known, mean the new name too.
func (ix *Index) Follow(moves map[string]string) {
	ix.moves = moves
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// between returns the files whose keys are at least from and less than to.
func (ix *Index) between(from, to string) []file {
	position := func(key string) int {
		at, _ := slices.BinarySearchFunc(ix.files, key, func(f file, key string) int { return strings.Compare(f.key, key) })
		return at
	}
	return ix.files[position(from):position(to)]
}

func (ix *Index) at(place string) []file { return ix.between(place, place+"\x00") }

// below returns the files in a folder, at any depth.
func (ix *Index) below(folder string) []file {
	if folder == "." {
		return ix.files
	}
	return ix.between(folder+"/", folder+string('/'+1))
}

func (ix *Index) has(place string) bool {
	return place == "." || len(ix.at(place))+len(ix.below(place)) > 0
}

func (ix *Index) endingIn(name string) []string {
	var places []string
	for _, i := range ix.byBase().Near(path.Base(name)) {
		for place := ix.files[i].key; place != ""; place = place[:max(0, strings.LastIndexByte(place, '/'))] {
			if rest, ends := strings.CutSuffix(place, name); ends && (rest == "" || strings.HasSuffix(rest, "/")) {
				places = append(places, place)
			}
		}
	}
	slices.Sort(places)
	// A name can be a file in one commit and a folder in another.
	return slices.Compact(places)
}

// matching returns the files in a folder that a glob matches, or that lie in a folder that it matches.
func (ix *Index) matching(folder, glob string) []string {
	var files []file
	for _, f := range ix.below(folder) {
		rest := strings.TrimPrefix(f.key, folder+"/")
		if doublestar.MatchUnvalidated(glob, rest) || doublestar.MatchUnvalidated(glob+"/*/**", rest) {
			files = append(files, f)
		}
	}
	return ix.written(files)
}

func (ix *Index) written(files []file) []string {
	var paths []string
	for _, f := range files {
		paths = append(paths, f.path)
		if moved := ix.moves[f.path]; moved != "" {
			paths = append(paths, moved)
		}
	}
	return paths
}

// spellings returns the file at a place. Of several that differ in case alone, it prefers the one spelt as asked.
func (ix *Index) spellings(place, asked string) []string {
	files := ix.at(place)
	if exact := (file{place, asked}); slices.Contains(files, exact) {
		files = []file{exact}
	}
	return ix.written(files)
}
