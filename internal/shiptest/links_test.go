package shiptest_test

import (
	"io/fs"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"

	"github.com/proofmark/proofmark/internal/testneed"
)

var notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)

// outline returns where a page's links and pictures lead, and the anchors that GitHub gives its headings.
func outline(page []byte) (links, anchors []string) {
	parser := goldmark.New(goldmark.WithExtensions(extension.Table)).Parser()
	repeats := map[string]int{}
	_ = ast.Walk(parser.Parse(text.NewReader(page)), func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		switch node := node.(type) {
		case *ast.Link:
			links = append(links, string(node.Destination))
		case *ast.Image:
			links = append(links, string(node.Destination))
		case *ast.Heading:
			title := strings.ToLower(string(node.Lines().Value(page)))
			anchor := strings.ReplaceAll(notInAnchor.ReplaceAllString(title, ""), " ", "-")
			if repeats[anchor]++; repeats[anchor] > 1 {
				anchor += "-" + strconv.Itoa(repeats[anchor]-1)
			}
			anchors = append(anchors, anchor)
		}
		return ast.WalkContinue, nil
	})
	return links, anchors
}

// resolves reports whether a link on the page from leads to a file, and to a heading if it names one. A link to another
// site is not followed.
func resolves(root fs.FS, from, link string) bool {
	address, err := url.Parse(link)
	if err != nil || address.IsAbs() {
		return err == nil
	}
	target := from
	if address.Path != "" {
		target = path.Join(path.Dir(from), address.Path)
	}
	if address.Fragment == "" {
		_, err := fs.Stat(root, target)
		return err == nil
	}
	page, err := fs.ReadFile(root, target)
	_, anchors := outline(page)
	return err == nil && slices.Contains(anchors, address.Fragment)
}

func brokenLinks(root fs.FS, name string, page []byte) []string {
	links, _ := outline(page)
	return slices.DeleteFunc(links, func(link string) bool { return resolves(root, name, link) })
}

func TestOnlyBrokenLinksAreReported(t *testing.T) {
	t.Parallel()
	page := []byte("# Here\n\n[a](#here) [b](../b.md#the-packs-format) [c](../b.md#twice-1) [d](https://example.com/x.md) `[e](code.md)`\n\n" +
		"| ![f](gone.png) | [g](#gone) |\n|---|---|\n| [h](b.md) | [i](../b.md#fenced) |\n")
	root := fstest.MapFS{
		"docs/a.md": {Data: page},
		"b.md":      {Data: []byte("# The `pack`'s format\n## Twice\n## Twice\n```\n# Fenced\n```\n")},
	}
	want := []string{"gone.png", "#gone", "b.md", "../b.md#fenced"}
	if got := brokenLinks(root, "docs/a.md", page); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinksInTheManualResolve(t *testing.T) {
	t.Parallel()
	root := os.DirFS(testneed.Root())
	for name, page := range projectFiles(t, "README.md", "CONTRIBUTING.md", "docs/*.md") {
		for _, link := range brokenLinks(root, name, page) {
			t.Errorf("%s: the link %s leads nowhere", name, link)
		}
	}
}

func TestPagesThatTheProductNamesExist(t *testing.T) {
	t.Parallel()
	root := os.DirFS(testneed.Root())
	named := regexp.MustCompile(`\bdocs/[\w-]+\.md(#[\w-]+)?`)
	check := func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, "_test.go") || path.Ext(name) == ".txtar":
			// Tests and sample repositories name pages of their own.
			return nil
		}
		source, err := fs.ReadFile(root, name)
		for _, page := range named.FindAllString(string(source), -1) {
			if !resolves(root, ".", page) {
				t.Errorf("%s names %s, which does not exist", name, page)
			}
		}
		return err
	}
	for _, top := range []string{"action.yml", "cmd", "internal", "report", "schemas", "verify"} {
		if err := fs.WalkDir(root, top, check); err != nil {
			t.Error(err)
		}
	}
}
