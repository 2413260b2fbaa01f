package project

import (
	"slices"

	"github.com/proofmark/proofmark/verify/internal/change"
	"github.com/proofmark/proofmark/verify/internal/lang"
)

// builtFrom finds the committed bundles among some files: those that, at the base, hold all the functions of another
// of them and are several times its size. A change cannot make one, since only the base is read.
func builtFrom(languages lang.Set, base *change.Tree, files []*File) (map[string]bool, error) {
	const fewestFunctions, timesLarger = 3, 5
	files = slices.DeleteFunc(slices.Clone(files), func(file *File) bool {
		return file.Language == nil || file.Language.Bundled == nil || file.Status != change.Modified
	})
	if len(files) < 2 {
		return nil, nil
	}
	contents, holders, largest := map[*File][]byte{}, map[string][]*File{}, 0
	for _, file := range files {
		content, err := base.ReadIfFile(file.Path)
		if err != nil {
			return nil, err
		}
		contents[file] = content
		for _, name := range slices.Compact(slices.Sorted(slices.Values(file.Language.Bundled(file.Path, content)))) {
			holders[name], largest = append(holders[name], file), max(largest, len(content))
		}
	}
	built := map[string]bool{}
	for source, content := range contents {
		if timesLarger*len(content) > largest {
			continue
		}
		functions, held := freeFunctions(languages, source.Path, content), map[*File]int{}
		for name := range functions {
			for _, holder := range holders[name] {
				held[holder]++
			}
		}
		for bundle, count := range held {
			if count == len(functions) && count >= fewestFunctions && len(contents[bundle]) >= timesLarger*len(content) {
				built[bundle.Path] = true
			}
		}
	}
	return built, nil
}

// freeFunctions leaves methods out, whose names classes share for other reasons.
func freeFunctions(languages lang.Set, file string, content []byte) map[string]bool {
	spans, _ := languages.Functions(file, content)
	names := map[string]bool{}
	for _, span := range spans {
		if !span.IsAnonymous() && span.Name == span.BareName() {
			names[span.Name] = true
		}
	}
	return names
}
