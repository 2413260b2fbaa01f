package scope

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// Index holds the files that a plan can mean, under names folded for letter case and Unicode form.
type Index struct {
	// files has the real paths for each folded one.
	files  map[string][]string
	sorted []string
	// places holds files and folders, and byBase the same by their last part.
	places map[string]bool
	byBase map[string][]string
}

// NewIndex indexes file paths, which may repeat.
func NewIndex(paths []string) *Index {
	ix := &Index{files: map[string][]string{}, places: map[string]bool{".": true}, byBase: map[string][]string{}}
	for _, file := range paths {
		key := fold(file)
		if !slices.Contains(ix.files[key], file) {
			ix.files[key] = append(ix.files[key], file)
		}
		for place := key; !ix.places[place]; place = path.Dir(place) {
			ix.places[place] = true
			ix.byBase[path.Base(place)] = append(ix.byBase[path.Base(place)], place)
		}
	}
	ix.sorted = slices.Sorted(maps.Keys(ix.files))
	return ix
}

// Follow makes the old name of each moved file, if it is known, mean the new name too.
func (ix *Index) Follow(moves map[string]string) {
	for from, to := range moves {
		if key := fold(from); len(ix.files[key]) > 0 {
			ix.files[key] = append(ix.files[key], to)
		}
	}
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func (ix *Index) has(place string) bool { return ix.places[place] }

func (ix *Index) endingIn(name string) []string {
	var places []string
	for _, place := range ix.byBase[path.Base(name)] {
		if place == name || strings.HasSuffix(place, "/"+name) {
			places = append(places, place)
		}
	}
	return places
}

// below returns the folded names of the files in a folder, at any depth.
func (ix *Index) below(folder string) []string {
	if folder == "." {
		return ix.sorted
	}
	from, _ := slices.BinarySearch(ix.sorted, folder+"/")
	to, _ := slices.BinarySearch(ix.sorted, folder+string('/'+1))
	return ix.sorted[from:to]
}

// matching returns the files in a folder that a glob matches, or that lie in a folder that it matches.
func (ix *Index) matching(folder, glob string) []string {
	var keys []string
	for _, key := range ix.below(folder) {
		rest := strings.TrimPrefix(key, folder+"/")
		if doublestar.MatchUnvalidated(glob, rest) || doublestar.MatchUnvalidated(glob+"/*/**", rest) {
			keys = append(keys, key)
		}
	}
	return ix.written(keys)
}

func (ix *Index) written(keys []string) []string {
	var paths []string
	for _, key := range keys {
		paths = append(paths, ix.files[key]...)
	}
	return paths
}

// spellings returns the file at a place. Of several that differ in case alone, it prefers the one spelt as asked.
func (ix *Index) spellings(place, asked string) []string {
	if !slices.Contains(ix.files[place], asked) {
		return ix.files[place]
	}
	return slices.DeleteFunc(slices.Clone(ix.files[place]), func(file string) bool { return file != asked && fold(file) == place })
}
