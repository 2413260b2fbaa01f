// Package yamltree parses YAML within limits on its size, its nesting and what its aliases come to.
package yamltree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"go.yaml.in/yaml/v3"
)

// maxNesting is how deep lists and mappings go.
const maxNesting = 32

// LimitError names the limit that a text is past, and quotes none of the text. Line is 0 for the text as a whole.
type LimitError struct {
	Line  int
	Cause string
}

func (e *LimitError) Error() string { return e.Cause }

var tooDeep = fmt.Sprintf("it nests deeper than the limit of %d levels", maxNesting)

// Parse returns a text's documents with each alias replaced by its target, which may double the size and no more.
// maxBytes is a whole number of KiB. An error is a *LimitError or the parser's.
func Parse(data []byte, maxBytes int) ([]*yaml.Node, error) {
	if len(data) > maxBytes {
		return nil, &LimitError{0, "it is larger than the limit of " + inUnits(maxBytes)}
	}
	var documents []*yaml.Node
	written := expansion{limit: 2 * maxBytes}
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		document := &yaml.Node{}
		switch err := decoder.Decode(document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil && strings.Contains(err.Error(), "exceeded max depth"):
			return nil, &LimitError{0, tooDeep}
		case err != nil:
			return nil, err
		}
		if err := written.expand(document, 0); err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}

type expansion struct{ size, limit int }

func (e *expansion) expand(node *yaml.Node, depth int) error {
	if depth > maxNesting {
		return &LimitError{node.Line, tooDeep}
	}
	if e.size += len(node.Value) + 1; e.size > e.limit {
		return &LimitError{node.Line, "its aliases expand past the limit of " + inUnits(e.limit)}
	}
	for i, child := range node.Content {
		node.Content[i] = cmp.Or(child.Alias, child)
		if err := e.expand(node.Content[i], depth+1); err != nil {
			return err
		}
	}
	return nil
}

func inUnits(size int) string {
	if size%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", size>>20)
	}
	return fmt.Sprintf("%d KiB", size>>10)
}
