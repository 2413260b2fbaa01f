package scope

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/verify/internal/claims"
)

func planListing(names ...string) claims.Plan {
	task := claims.Task{ID: "1"}
	for _, name := range names {
		task.Files = append(task.Files, claims.PlannedFile{Path: name, Action: claims.Modify})
	}
	return claims.Plan{Tasks: []claims.Task{task}}
}

func TestResolve(t *testing.T) {
	t.Parallel()
	index := NewIndex(strings.Fields("util.go a/util.go a/b/deep.go a-b/x.txt README.md Makefile makefile cafe\u0301.txt " +
		"package.json web/package.json web/src/app.ts web/src/app.css web/app/[slug]/page.tsx web/app/s/page.tsx " +
		"db/0007_users.sql m1.txt m4.txt odd/{a,b}.txt"))
	for listed, want := range map[string]string{
		"util.go":                    "util.go",
		"./a/util.go":                "a/util.go",
		"deep.go":                    "a/b/deep.go",
		"eep.go":                     "",
		"a/":                         "a/b/deep.go a/util.go",
		"a":                          "a/b/deep.go a/util.go",
		"a/...":                      "a/b/deep.go a/util.go",
		"a/*.go":                     "a/util.go",
		"a/**/*.go":                  "a/b/deep.go a/util.go",
		"*.css":                      "web/src/app.css",
		"src/*.ts":                   "web/src/app.ts",
		"web/src/app.{ts, css}":      "web/src/app.css web/src/app.ts",
		"{a/{util,b/deep},util}.go":  "a/b/deep.go a/util.go util.go",
		"odd/{a,b}.txt":              "odd/{a,b}.txt",
		"web/app/[slug]/page.tsx":    "web/app/[slug]/page.tsx",
		"web/*/[slug]/*.tsx":         "web/app/[slug]/page.tsx",
		"m[1-3].txt":                 "m1.txt",
		"db/NNNN_users.sql":          "db/0007_users.sql",
		"db/<number>_users.sql":      "db/0007_users.sql",
		"readme.MD":                  "README.md",
		"Makefile":                   "Makefile",
		"caf\u00e9.txt":              "cafe\u0301.txt",
		"/srv/project/a/util.go":     "a/util.go",
		"C:/code/project/util.go":    "util.go",
		"project/a/util.go":          "a/util.go",
		"new/util.go":                "",
		"package.json":               "package.json",
		"package.json && src/app.ts": "package.json web/package.json web/src/app.ts",
	} {
		got := index.Resolve(planListing(strings.Split(listed, " && ")...)).Tasks[0].Paths()
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%q means %q, want %q", listed, got, want)
		}
	}
}

func TestBracesAreBounded(t *testing.T) {
	t.Parallel()
	task := NewIndex([]string{"ab"}).Resolve(planListing(strings.Repeat("{a,b}", 60))).Tasks[0]
	if len(task.Entries) != 1 {
		t.Errorf("got %d entries, want the pattern as one", len(task.Entries))
	}
}

func TestProseNamesSingleFilesOnly(t *testing.T) {
	t.Parallel()
	plan := claims.Plan{Tasks: []claims.Task{{Mentions: []string{"src/", "*.go", "b.go"}}}}
	got := NewIndex([]string{"src/a.go", "src/b.go"}).Resolve(plan).Tasks[0].Mentioned
	if !slices.Equal(got, []string{"src/b.go"}) {
		t.Errorf("mentioned %q, want src/b.go alone", got)
	}
}

func BenchmarkResolve(b *testing.B) {
	var paths []string
	for i := range 100_000 {
		paths = append(paths, fmt.Sprintf("pkg%d/file%d.go", i/50, i))
	}
	plan := planListing(paths[:2000]...)
	for b.Loop() {
		NewIndex(paths).Resolve(plan)
	}
}
