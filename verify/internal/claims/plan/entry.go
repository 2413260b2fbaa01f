package plan

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/markdown"
)

// move lasts until both of its ends are known.
const move claims.FileAction = "move"

// verbs are in order of precedence: "Create/Modify" promises no more than a change, and "Create tests" creates.
var verbs = []struct {
	action claims.FileAction
	words  markdown.Vocabulary
}{
	{move, markdown.Vocabulary{"move", "moved", "rename", "renamed", "이동", "移动", "重命名"}},
	{claims.Modify, markdown.Vocabulary{
		"modify", "modified", "edit", "update", "updated", "rewrite", "change", "extend", "append", "replace", "refactor", "regenerate",
		"수정", "확장", "변경", "修改",
	}},
	{claims.Create, markdown.Vocabulary{"create", "created", "new", "add", "생성", "신설", "신규", "新建", "创建", "新增"}},
	{claims.Delete, markdown.Vocabulary{"delete", "deleted", "remove", "removed", "삭제", "删除"}},
	{claims.Read, markdown.Vocabulary{"read", "review", "reference", "inspect", "verify", "unchanged", "keep", "참조", "읽기", "只读"}},
	{claims.Test, markdown.Vocabulary{"test", "tests", "테스트", "测试"}},
}

var (
	noFiles     = markdown.Vocabulary{"none", "no", "n a", "nothing", "read only", "없음", "无"}
	unchanged   = markdown.Vocabulary{"no change", "no changes", "unchanged", "read only", "do not", "must not", "무수정", "변경 없음"}
	conditional = markdown.Vocabulary{"if", "optional", "optionally", "potentially", "possibly", "maybe", "as needed", "필요시", "필요 시", "可选"}
	either      = markdown.Vocabulary{"or", "또는", "或"}
	joiners     = markdown.Vocabulary{"and", "or", "plus", "also", "to", "into", "및", "또는", "와", "과", "和", "或"}
	arrow       = regexp.MustCompile(`→|->|=>|⇒|^\s*(?:to|into)\s*$`)
	remarkStart = regexp.MustCompile(`^\s*[:\x{ff1a}]|[—–]|\s--?\s|\.\s`)
	clauseEnd   = regexp.MustCompile(`[;,\x{ff1b}\x{ff0c}、]|\.\s|\sand\s`)
)

func actionIn(text string) claims.FileAction {
	for _, verb := range verbs {
		if verb.words.In(text) {
			return verb.action
		}
	}
	return ""
}

// entry reads one line of a file list from left to right. Paths count until the line turns to describing them.
type entry struct {
	action claims.FileAction
	line   int
	files  []claims.PlannedFile
	// gap is the prose since the last code span.
	gap string
	// describing is set after a dash, a colon or a full stop, where code spans are symbols and other files.
	describing bool
	// justListed is set while the last code span was a file of the list.
	justListed bool
}

func entryFiles(text string, action claims.FileAction, line int) []claims.PlannedFile {
	e := entry{action: action, line: line}
	for _, piece := range entryPieces(text) {
		switch {
		case piece.Remark:
			e.remark(piece.Text)
		case piece.Code:
			e.code(piece.Text)
		default:
			e.gap += piece.Text
		}
	}
	if e.justListed && (unchanged.Starts(e.gap) || conditional.Starts(e.gap)) {
		e.remark(e.gap)
	}
	for i := range e.files {
		if e.files[i].Action == move {
			e.files[i].Action = claims.Listed
		}
	}
	return e.files
}

// entryPieces finds the paths of an entry that has no backticks around its first one.
func entryPieces(text string) []markdown.Piece {
	head, _, quoted := strings.Cut(markdown.Outside(text), "`")
	if quoted && !remarkStart.MatchString(head) {
		return markdown.Pieces(text)
	}
	var out strings.Builder
	for _, piece := range markdown.Pieces(text) {
		if !piece.Code && !piece.Remark {
			piece.Raw = quotePaths(piece.Raw)
		}
		out.WriteString(piece.Raw)
	}
	return markdown.Pieces(out.String())
}

// remark lets "(new)" or "(if needed)" qualify the file before it.
func (e *entry) remark(text string) {
	if !e.justListed {
		return
	}
	switch last := &e.files[len(e.files)-1]; {
	case unchanged.Starts(text):
		last.Action = claims.Read
	case conditional.Starts(text):
		last.Action = claims.Listed
	case last.Action == claims.Listed:
		last.Action = cmp.Or(leadingAction(text), claims.Listed)
	}
}

func (e *entry) code(text string) {
	gap, follows := e.gap, e.justListed
	e.gap, e.justListed = "", false
	clean, isPath := cleanPath(text)
	if !isPath && onlyJoins(gap) {
		clean, isPath = oddPath(text, cmp.Or(actionIn(gap), e.action))
	}
	lead, listed := e.admits(gap, clean, follows)
	if len(e.files) == 0 || isPath && listed {
		e.action = cmp.Or(actionIn(lead), e.action)
	}
	if !isPath || !listed {
		return
	}
	file := claims.PlannedFile{Path: clean, Action: e.action, Line: e.line}
	switch {
	case follows && arrow.MatchString(gap) && (e.action == move || !strings.Contains(gap, "to")):
		e.files[len(e.files)-1].Action, file.Action = claims.Delete, claims.Create
	case follows && either.In(gap):
		e.files[len(e.files)-1].Action, file.Action = claims.Listed, claims.Listed
	case conditional.In(lead):
		file.Action = claims.Listed
	}
	e.files, e.justListed, e.describing = append(e.files, file), true, false
}

// admits decides whether a path after this prose is part of the list, and gives the words that lead up to it.
func (e *entry) admits(gap, clean string, follows bool) (lead string, listed bool) {
	if len(e.files) == 0 {
		_, value, _ := strings.Cut(gap, ":")
		e.describing = e.describing || noFiles.Starts(gap) && !strings.Contains(gap, ":") || noFiles.Starts(value) || unchanged.In(gap)
		return gap, !e.describing
	}
	if follows && !e.describing && onlyJoins(gap) && !remarkStart.MatchString(gap) {
		return gap, true
	}
	e.describing = e.describing || remarkStart.MatchString(gap)
	clauses := clauseEnd.Split(gap, -1)
	lead = clauses[len(clauses)-1]
	if len(clauses) == 1 || !onlyJoins(lead) {
		return lead, false
	}
	if e.describing {
		initial := strings.TrimSpace(lead)
		return lead, actionIn(lead) != "" && (surePath(clean) || initial != strings.ToLower(initial))
	}
	return lead, surePath(clean) || actionIn(lead) != ""
}

func onlyJoins(text string) bool {
	return !slices.ContainsFunc(markdown.Words(text), func(word string) bool { return !joiners.Is(word) && actionIn(word) == "" })
}
