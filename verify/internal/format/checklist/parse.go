package checklist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/claims/plan"
	"github.com/proofmark/proofmark/verify/internal/claims/promise"
	"github.com/proofmark/proofmark/verify/internal/format"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

var errNoBoxes = fmt.Errorf(`%w: no line reads like "- [x] title"`, plan.ErrNoTasks)

// countMark opens the id of a task that has none of its own.
const countMark = "#"

var (
	// otherBox is one that Markdown does not know: in progress, queued or failed, or with the star of an optional task.
	otherBox = regexp.MustCompile(`^\[([ xX~!/?>-]?)\]\*?\s+`)
	ownID    = regexp.MustCompile(`^(?:(?i:task) )?([A-Z]{1,2}-?\d+(?:[.-]\d+)*[a-z]?|\d+(?:\.\d+)*[a-z]?)(?:[.:)]*\s+|[.:]$|$)`)
	// tags are marks such as "[P] [US1]" and "P1 US2", which say nothing of the work.
	tags = regexp.MustCompile(`^(?:\*\s+|\[[^\]` + "`" + `]{1,24}\]\s*|(?:P\d?|US\d+)\s+|[—–:-]\s+)+`)
)

// box is an item with a check box.
type box struct {
	node      *markdown.Node
	id, title string
	ticked    bool
	group     string
	parent    *box
	// details are the blocks below it that are no boxes.
	details  []*markdown.Node
	isParent bool
}

func (d dialect) parse(name string, data []byte) (claims.Plan, error) {
	document, err := plan.Document(data)
	if err != nil {
		return claims.Plan{}, err
	}
	section := document
	if d.isStory {
		section = storyTasks(document)
	}
	boxes := adoptUnindented(boxesIn(section, nil, ""))
	leaves := slices.DeleteFunc(boxes, func(b *box) bool { return b.isParent })
	if len(leaves) == 0 {
		return claims.Plan{}, errNoBoxes
	}
	if err := plan.CheckTasks(len(leaves)); err != nil {
		return claims.Plan{}, err
	}
	list := claims.Plan{Path: name, Title: plan.Title(document), Loose: true}
	uses := map[string]int{}
	for i, leaf := range leaves {
		task := leaf.task(i > 0 && leaves[i-1].parent == leaf.parent)
		task.ID = cmp.Or(task.ID, countMark+strconv.Itoa(i+1))
		if uses[task.ID]++; uses[task.ID] > 1 {
			task.ID += countMark + strconv.Itoa(uses[task.ID])
		}
		list.Tasks = append(list.Tasks, task)
		if why := leaf.whyNoClaim(); why != "" {
			format.Defer(&list, i, why)
		}
	}
	if d.isStory {
		addStoryFields(document, list.Tasks)
	}
	return list, plan.CheckCounts(list)
}

func boxesIn(section *markdown.Node, parent *box, group string) (boxes []*box) {
	for _, node := range section.Children {
		b, isBox := readBox(node)
		switch {
		case isBox:
			b.parent, b.group = parent, group
			if parent != nil {
				parent.isParent = true
			}
			boxes = append(append(boxes, b), boxesIn(node, b, group)...)
		case node.Kind == markdown.Quote:
		case node.Kind == markdown.Heading && (node.Level <= 2 || group == ""):
			boxes = append(boxes, boxesIn(node, nil, node.Text)...)
		default:
			if parent != nil {
				parent.details = append(parent.details, node)
			}
			boxes = append(boxes, boxesIn(node, parent, group)...)
		}
	}
	return boxes
}

func readBox(node *markdown.Node) (*box, bool) {
	b, text := &box{node: node, ticked: node.Ticked}, node.Text
	if m := otherBox.FindStringSubmatch(text); m != nil && !node.Box {
		b.ticked, text = strings.EqualFold(m[1], "x"), text[len(m[0]):]
	} else if !node.Box {
		return nil, false
	}
	if m := ownID.FindStringSubmatch(strings.TrimLeft(text, "~* ")); m != nil {
		b.id, text = m[1], strings.Replace(text, m[0], "", 1)
	}
	b.title = tags.ReplaceAllString(text, "")
	return b, node.Kind == markdown.Item && (b.id != "" || b.title != "")
}

// adoptUnindented makes "3." the parent of a "3.1" that follows at its own depth, unless it has details and so is work
// of its own.
func adoptUnindented(boxes []*box) []*box {
	var above *box
	for _, b := range boxes {
		if above != nil && b.parent == above.parent && strings.HasPrefix(b.id, above.id+".") {
			b.parent, above.isParent = above, true
		} else if b.parent == nil {
			if above = nil; b.id != "" && len(b.details) == 0 {
				above = b
			}
		}
	}
	return boxes
}

// task reads a leaf. What its parent says is promised once, by the first of the children.
func (b *box) task(hasElder bool) claims.Task {
	task := claims.Task{ID: b.id, Title: b.title, Line: b.node.Line, Ticked: b.ticked, Group: b.group}
	files, prose := b.files(), b.prose()
	for above := b.parent; above != nil; above = above.parent {
		for _, file := range above.files() {
			if hasElder || above != b.parent {
				file.Action = claims.Listed
			}
			files = append(files, file)
		}
		if above.parent == nil {
			task.Group = strings.TrimSpace(above.id + " " + above.title)
		}
		if promise.WritesTests(above.title) && testWord.Starts(b.title) {
			task.Promises = []claims.Promise{{Kind: claims.Tests}}
		}
	}
	for _, node := range b.details {
		if node.Kind == markdown.Code {
			task.Code += node.Text + "\n"
		}
	}
	task.Files, task.Prose = plan.MergeFiles(files), strings.Join(prose, "\n")
	if runsIt.Starts(b.title) && !strings.HasPrefix(b.title, "`") || isOnlyChecks(b.title) {
		task.Criteria = plan.ChecksIn(b.title, b.node.Line)
	}
	return task
}

var (
	testWord = markdown.Vocabulary{"test"}
	runsIt   = markdown.Vocabulary{"run", "verify", "ensure", "confirm", "validate", "运行", "执行"}
	passWord = markdown.Vocabulary{"pass", "passes", "green", "clean", "succeeds", "通过"}
)

// isOnlyChecks is true of a task such as "`go vet ./...` is clean".
func isOnlyChecks(title string) bool {
	const mostWords = 8
	words := markdown.Words(markdown.Outside(title))
	return strings.HasPrefix(title, "`") && (len(words) == 0 || len(words) <= mostWords && passWord.In(title))
}

func (b *box) prose() (lines []string) {
	for _, node := range b.details {
		if node.Kind != markdown.Code {
			lines = append(lines, node.Text)
		}
	}
	return lines
}

func (b *box) files() []claims.PlannedFile {
	files := plan.FilesIn(b.title, b.node.Line)
	for _, node := range b.details {
		if node.Kind != markdown.Code {
			files = append(files, plan.FilesIn(node.Text, node.Line)...)
		}
	}
	return files
}

const notDone = `skipped|not needed|no longer (?:needed|required|applicable)|not (?:required|applicable|necessary|implemented)|unnecessary|n/a|` +
	`deferred|postponed|descoped|dropped|superseded|obsolete|cancell?ed|out of scope|won'?t (?:do|fix)|跳过|不需要|无需|不要|スキップ`

var (
	// setAside is such a word where a remark begins. In the middle of a sentence it is about the product, unless it is shouted.
	setAside = regexp.MustCompile(`(?i:(?:^|[(\[（—–→]|\s--? |\p{So})\s*(?:` + notDone + `)(?:$|\s*[)\]）:.,;—–(-]|\s+(?:to|until|for|by|as|because|since|per|in)\b))|` +
		`\b(?:SKIPPED|NOT NEEDED|DEFERRED|N/A)(?:$|\s*[:(—–-])`)
	byHand = regexp.MustCompile(`(?i)^\W*(?:manual(?:ly)?\b|smoke[- ]test|手动|手動|人工)|[(\[]manual(?:ly)?\b|\bmanual(?:ly)? (?:test|verif|check|qa|smoke|valid)|\b(?:test|verify|check)\w*\b.*\bmanually\b`)
)

// whyNoClaim says why a task claims nothing, if it does not.
func (b *box) whyNoClaim() string {
	title := markdown.Mask(b.title)
	switch {
	case !b.ticked:
		return "its box is open"
	case strings.HasPrefix(b.title, "~~"):
		return "it is struck out"
	case setAside.MatchString(title) || slices.ContainsFunc(b.prose(), opensWithAside):
		return "it is ticked, and says that it was not done"
	case byHand.MatchString(title):
		return "it is done by hand"
	}
	return ""
}

func opensWithAside(line string) bool {
	at := setAside.FindStringIndex(line)
	return at != nil && at[0] == 0
}
