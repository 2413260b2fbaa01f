package control

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// Renames holds the new name of each function that the change renames. With it an old test can run on the new source
// and a new one on the old, so that a new name changes no verdict.
type Renames map[string]string

// renamed pairs each function whose name is gone with one in its place that has the same signature and a like body.
func (s *source) renamed() map[string]lang.Span {
	was, is := declarations(s.old, s.before), declarations(s.new, s.after)
	signature := func(d declared) string {
		first, _, _ := strings.Cut(d.nameless(), "\n")
		return first
	}
	return pairUp(s.before, s.after,
		func(old, now lang.Span) bool { return was[old.Name].nameless() == is[now.Name].nameless() },
		func(old, now lang.Span) bool {
			return signature(was[old.Name]) == signature(is[now.Name]) && resembles(was[old.Name], is[now.Name])
		})
}

// renamesOf leaves out a name that stands for something else too, as is seen from a test file that still has the old
// one or already had the new one.
func renamesOf(sources []*source, tests testFiles) Renames {
	renames := Renames{}
	for _, s := range sources {
		for name, now := range s.renamed() {
			if !now.IsAnonymous() {
				renames[lang.Span{Name: name}.BareName()] = now.BareName()
			}
		}
	}
	for _, f := range tests {
		before, after := setOf(codeToken.FindAllString(string(f.old), -1)), setOf(codeToken.FindAllString(string(f.new), -1))
		for old, now := range renames {
			if after[old] || before[now] {
				delete(renames, old)
			}
		}
	}
	return renames
}

// codeToken matches a comment and a literal as a whole, so that no name is found in them.
var codeToken = regexp.MustCompile(`(//|#) .*|"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|[\pL\pN_$]+`)

// forward writes the new names into code.
func (r Renames) forward(code []byte) []byte {
	if len(r) == 0 {
		return code
	}
	return codeToken.ReplaceAllFunc(code, func(name []byte) []byte {
		if now, renamed := r[string(name)]; renamed {
			return []byte(now)
		}
		return name
	})
}

// back writes the old names into code.
func (r Renames) back(code []byte) []byte {
	reverse := Renames{}
	for _, old := range slices.Sorted(maps.Keys(r)) {
		reverse[r[old]] = old
	}
	return reverse.forward(code)
}

// inCode rewrites those of the files that are programs.
func inCode(languages lang.Set, files []sandbox.File, rewrite func([]byte) []byte) []sandbox.File {
	files = slices.Clone(files)
	for i, file := range files {
		if !file.Remove && languages.IsCode(file.Path) {
			files[i].Data = rewrite(file.Data)
		}
	}
	return files
}
