package gm

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/yamltree"
)

const (
	maxBytes = 2 << 20
	// maxRows is the most rows in a file, and the most that a change may work on.
	maxRows = 20_000
	// maxVersions is the size of both files over all commits. gm writes them anew for every row.
	maxVersions = 256 << 20
)

// ledger is one of gm's two files.
type ledger struct {
	path, noun string
	// closed are the statuses that end a row, and witnessKeys where its proof can be, the engine's own first.
	closed, witnessKeys []string
}

var (
	prd = ledger{".gm/prd.yml", "row",
		[]string{"completed", "done", "complete", "resolved"}, []string{"witness", "witness_evidence", "evidence"}}
	mutables = ledger{".gm/mutables.yml", "mutable",
		[]string{"witnessed", "resolved"}, []string{"witness_evidence", "evidence", "witness"}}
)

var titleKeys = []string{"subject", "title", "text", "description", "body", "task", "claim", "statement"}

// row is a piece of work or an assumption.
type row struct {
	id, title, status string
	line              int
	closed, external  bool
	// witness can hold a secret, so no part of it may leave this package.
	witness   string
	dependsOn []string
}

// same says that two versions of a row claim the same. Rewording a closed row claims nothing new.
func (r row) same(other row) bool {
	return r.id == other.id && r.closed == other.closed && r.witness == other.witness &&
		(r.closed || r.title == other.title && r.status == other.status && r.external == other.external)
}

// refusal is why a file cannot be read, in words that quote none of it.
type refusal struct {
	line  int
	cause string
}

var errorLine = regexp.MustCompile(`^yaml: line (\d+):`)

// invalid keeps only the line of the parser's error, whose words can quote a witness.
func invalid(err error) *refusal {
	var limit *yamltree.LimitError
	if errors.As(err, &limit) {
		return &refusal{limit.Line, limit.Cause}
	}
	refused := &refusal{cause: `it is not valid YAML; quote each value that holds ": " or starts with a punctuation mark`}
	if m := errorLine.FindStringSubmatch(err.Error()); m != nil {
		refused.line, _ = strconv.Atoi(m[1])
	}
	return refused
}

// parse reads a file's rows in order. An id can repeat.
func (l ledger) parse(data []byte) ([]row, *refusal) {
	documents, err := yamltree.Parse(data, maxBytes)
	if err != nil {
		return nil, invalid(err)
	}
	var rows []row
	for _, document := range documents {
		more, refused := l.rows(document.Content[0])
		if refused != nil {
			return nil, refused
		}
		if rows = append(rows, more...); len(rows) > maxRows {
			return nil, &refusal{0, fmt.Sprintf("it has more than the limit of %d rows", maxRows)}
		}
	}
	return rows, nil
}

func (l ledger) rows(list *yaml.Node) ([]row, *refusal) {
	if top, _ := fieldsOf(list); top["items"] != nil {
		list = top["items"]
	}
	if list.Kind != yaml.SequenceNode && list.Tag != "!!null" {
		return nil, &refusal{list.Line, `it is neither a list of rows nor a mapping with "items"`}
	}
	var rows []row
	for _, item := range list.Content {
		f, refused := fieldsOf(item)
		if refused != nil {
			return nil, refused
		}
		r := row{
			id: f.text("id"), line: item.Line, status: strings.ToLower(f.text("status")), title: f.text(titleKeys...),
			witness: f.witness(l.witnessKeys), dependsOn: scalars(f["depends_on"]),
			external: l.path == prd.path && slices.Contains(scalars(f["blockedBy"]), "external"),
		}
		if r.id == "" {
			return nil, &refusal{item.Line, `a row has no "id"`}
		}
		r.closed = slices.Contains(l.closed, r.status)
		rows = append(rows, r)
	}
	return rows, nil
}

// fields are a row's values by key: the engine stores whatever keys the agent sent.
type fields map[string]*yaml.Node

func fieldsOf(node *yaml.Node) (fields, *refusal) {
	f := fields{}
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		key := node.Content[i]
		if f[key.Value] != nil {
			return nil, &refusal{key.Line, "a row has the same key twice"}
		}
		f[key.Value] = node.Content[i+1]
	}
	return f, nil
}

// text is the first value that says something, on one line.
func (f fields) text(keys ...string) string {
	for _, key := range keys {
		if text := strings.Join(scalars(f[key]), " "); claims.Wording(text) != "" {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return ""
}

// witness is the first value that is more than a placeholder.
func (f fields) witness(keys []string) string {
	for _, key := range keys {
		if text := f.text(key); !placeholder.MatchString(claims.Wording(text)) {
			return text
		}
	}
	return ""
}

// placeholder is a wording, so without spaces or punctuation, that only stands where a witness should be.
var placeholder = regexp.MustCompile(`^(?:na|tb[acd]|todo|fixme|wip|no|none|nil|null|nothing|undefined|unknown|pending|later|false|empty|missing|` +
	`placeholder|x+|not(?:applicable|available|needed|required|yet)|tobe(?:determined|done|added|filled(?:in)?)|add|fillin|yet|here|witness|evidence)*$`)

// scalars are the values in a node of any shape.
func scalars(node *yaml.Node) []string {
	if node == nil || node.Tag == "!!null" {
		return nil
	}
	if node.Kind == yaml.ScalarNode {
		return []string{node.Value}
	}
	var values []string
	for i, child := range node.Content {
		if node.Kind != yaml.MappingNode || i%2 == 1 {
			values = append(values, scalars(child)...)
		}
	}
	return values
}
