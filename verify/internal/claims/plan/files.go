package plan

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// planFiles reads the file lists and file tables outside the tasks.
func planFiles(document *markdown.Node) []claims.PlannedFile {
	var files []claims.PlannedFile
	document.Walk(func(node *markdown.Node) bool {
		switch about := topicOf(node); {
		case about == fileList && node.Kind != markdown.Item:
			files = append(files, Files(node)...)
		case node.Kind == markdown.Table && slices.ContainsFunc(node.Cells, actionColumn.Is):
			files = append(files, tableFiles(node, claims.Listed)...)
		default:
			return about == unknown || about == background
		}
		return false
	})
	return distinct(files)
}

// Files reads a field such as "Files": the paths on its own line, in its list and in its tables.
func Files(field *markdown.Node) []claims.PlannedFile {
	action := cmp.Or(actionIn(markdown.Outside(field.Label)), claims.Listed)
	files := entryFiles(field.Value, action, field.Line)
	if field.Kind != markdown.Heading && (len(files) > 0 && !actionBelow(field) || noFiles.Starts(field.Value)) {
		return files
	}
	return distinct(append(files, filesBelow(field, action)...))
}

// actionBelow says that a list that began on the label's line goes on in bullets.
func actionBelow(field *markdown.Node) bool {
	return len(field.Children) > 0 && field.Children[0].Line == field.Line+len(field.Lines) &&
		field.Children[0].Label != "" && actionIn(field.Children[0].Label) != ""
}

func filesBelow(parent *markdown.Node, action claims.FileAction) []claims.PlannedFile {
	var files []claims.PlannedFile
	for i, node := range parent.Children {
		about := topicOf(node)
		inSection := parent.Kind == markdown.Heading
		switch {
		case about == excluded || node.Kind == markdown.Quote:
		case node.Kind == markdown.Code:
			files = append(files, treeFiles(node)...)
		case !inSection && (about == step || about == criteriaList || node.Box && !parent.Children[0].Box):
			return files
		case about == step || about == criteriaList || about == verification || about == commentary:
		case node.Kind == markdown.Table:
			files = append(files, tableFiles(node, action)...)
		case node.Kind == markdown.Paragraph && !startsEntry(node):
			if i > 0 && !inSection {
				return files
			}
		default:
			own := entryFiles(node.Text, action, node.Line)
			files = append(files, own...)
			// Bullets under a file describe it; bullets under a verb or a folder are files.
			if len(own) == 0 || node.Kind == markdown.Paragraph || strings.HasSuffix(own[0].Path, "/") {
				files = append(files, filesBelow(node, cmp.Or(actionIn(markdown.Outside(node.Text)), action))...)
			}
		}
	}
	return files
}

// startsEntry tells a paragraph that lists files from one that talks about the work.
func startsEntry(node *markdown.Node) bool {
	if node.Label != "" {
		return node.Bold || actionIn(node.Label) != ""
	}
	first, _, _ := strings.Cut(node.Text, " ")
	clean, ok := cleanPath(strings.Trim(first, "`,"))
	return ok && surePath(clean)
}

var (
	pathColumn   = markdown.Vocabulary{"file", "files", "path", "paths", "파일", "경로", "文件", "路径"}
	actionColumn = markdown.Vocabulary{"action", "change", "operation", "status", "작업", "변경", "동작", "操作"}
)

func tableFiles(table *markdown.Node, action claims.FileAction) []claims.PlannedFile {
	paths := max(slices.IndexFunc(table.Cells, pathColumn.In), 0)
	actions := slices.IndexFunc(table.Cells, actionColumn.In)
	var files []claims.PlannedFile
	for _, row := range table.Children {
		stated := action
		switch {
		case actions < 0:
		case unchanged.Starts(row.Cells[actions]) || noFiles.Is(row.Cells[actions]):
			stated = claims.Read
		default:
			stated = cmp.Or(leadingAction(row.Cells[actions]), action)
		}
		files = append(files, entryFiles(row.Cells[paths], stated, row.Line)...)
	}
	return files
}

func leadingAction(text string) claims.FileAction {
	first, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return actionIn(first)
}

var treeBranch = regexp.MustCompile(`^([│|\s\x{a0}]*[├└][─-]*\s*)?(\S+)(.*)`)

// treeFiles reads the leaves of a folder tree drawn with "├──". Its folders grant nothing.
func treeFiles(code *markdown.Node) []claims.PlannedFile {
	if !strings.Contains(code.Text, "└─") {
		return nil
	}
	type folder struct {
		path   string
		column int
	}
	var files []claims.PlannedFile
	open := []folder{{column: -1}}
	for i, line := range strings.Split(code.Text, "\n") {
		m := treeBranch.FindStringSubmatch(line)
		if m == nil || m[2] == "│" || len(open) > markdown.MaxNesting {
			continue
		}
		column := utf8.RuneCountInString(m[1])
		for open[len(open)-1].column >= column {
			open = open[:len(open)-1]
		}
		full := path.Join(open[len(open)-1].path, m[2])
		open = append(open, folder{full, column})
		if m[1] != "" && !strings.HasSuffix(m[2], "/") && namesFile(full) && !unchanged.In(m[3]) {
			files = append(files, claims.PlannedFile{Path: full, Action: claims.Listed, Line: code.TextLine() + i})
		}
	}
	return files
}

// distinct keeps the first entry for each path, unless that one only reads the file.
func distinct(files []claims.PlannedFile) []claims.PlannedFile {
	var kept []claims.PlannedFile
	index := map[string]int{}
	for _, file := range files {
		if i, seen := index[file.Path]; !seen {
			index[file.Path] = len(kept)
			kept = append(kept, file)
		} else if kept[i].Action == claims.Read {
			kept[i] = file
		}
	}
	return kept
}
