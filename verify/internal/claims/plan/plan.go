// Package plan reads an implementation plan: its tasks, their files and criteria, and its verification commands.
package plan

import (
	"errors"
	"fmt"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// ErrNoTasks says that a file is a note and no plan.
var ErrNoTasks = errors.New("the plan has no tasks")

// Parse reads the plan that the repository keeps at path. Its errors leave naming the path to the caller.
func Parse(path string, data []byte) (claims.Plan, error) {
	return parse(path, data, taskCriteria)
}

// ParseAlone is Parse for a plan that no harness's judges go through. There a task that states no criteria has those of
// its steps that run a command and expect it to pass.
func ParseAlone(path string, data []byte) (claims.Plan, error) {
	read, err := parse(path, data, func(task *markdown.Node) []claims.Criterion {
		if stated := taskCriteria(task); len(stated) > 0 {
			return stated
		}
		return passingRuns(task)
	})
	if err != nil {
		return read, err
	}
	dropScratchChecks(read)
	return read, nil
}

func parse(path string, data []byte, criteria func(task *markdown.Node) []claims.Criterion) (claims.Plan, error) {
	document, err := Document(data)
	if err != nil {
		return claims.Plan{}, err
	}
	adoptGroups(document)
	sections := detachTasks(document)
	if len(sections) == 0 {
		return claims.Plan{}, fmt.Errorf(`%w: no heading reads like "### Task 1: title"`, ErrNoTasks)
	}
	if err := CheckTasks(len(sections)); err != nil {
		return claims.Plan{}, err
	}
	read := claims.Plan{
		Path:       path,
		Title:      Title(document),
		Goal:       goal(document, sections[0].node.Line),
		Tasks:      readTasks(sections, criteria),
		Files:      planFiles(document),
		Commands:   verificationCommands(path, document),
		Amendments: amendments(path, document),
	}
	if err := CheckCounts(read); err != nil {
		return claims.Plan{}, err
	}
	return read, nil
}

// Document reads Markdown that no unresolved merge has made meaningless.
func Document(data []byte) (*markdown.Node, error) {
	document, err := markdown.Parse(data)
	if err != nil {
		return nil, err
	}
	if line := conflictLine(document); line > 0 {
		return nil, fmt.Errorf("line %d is a merge conflict marker: resolve the conflict", line)
	}
	return document, nil
}

func conflictLine(document *markdown.Node) int {
	for node := range document.All() {
		for _, line := range node.Lines {
			if marker, _, _ := strings.Cut(line.Text, " "); marker == "<<<<<<<" {
				return line.Number
			}
		}
		if quoteDepth(node) == len(">>>>>>>") {
			return node.Line
		}
	}
	return 0
}

func quoteDepth(node *markdown.Node) int {
	depth := 0
	for ; node.Kind == markdown.Quote && len(node.Children) > 0; node = node.Children[0] {
		depth++
	}
	return depth
}

// Title is a document's first heading of the highest level, or else its first.
func Title(document *markdown.Node) string {
	first := ""
	for node := range document.All() {
		if node.Kind == markdown.Heading && node.Level == 1 {
			return node.Text
		}
		if node.Kind == markdown.Heading && first == "" {
			first = node.Text
		}
	}
	return first
}

func goal(document *markdown.Node, firstTask int) string {
	return proseOf(document, func(node *markdown.Node) bool { return node.Line < firstTask && topicOf(node) != commentary })
}

func proseOf(parent *markdown.Node, wanted func(*markdown.Node) bool) string {
	var lines []string
	parent.Walk(func(node *markdown.Node) bool {
		if node.Kind == markdown.Code || !wanted(node) {
			return false
		}
		if node.Text != "" {
			lines = append(lines, node.Text)
		}
		return true
	})
	return strings.Join(lines, "\n")
}

// Prose is the text below a node, one block a line, without its code blocks.
func Prose(parent *markdown.Node) string {
	return proseOf(parent, func(*markdown.Node) bool { return true })
}

// withDetails is a node's text and all that belongs to it, on one line.
func withDetails(node *markdown.Node) string {
	return strings.TrimSpace(node.Text + " " + strings.ReplaceAll(Prose(node), "\n", " "))
}
