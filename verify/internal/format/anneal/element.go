package anneal

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify/internal/claims"
	"github.com/proofmark/proofmark/verify/internal/yamltree"
)

// The size of an XML or YAML file, and the nesting of XML.
const (
	maxBytes   = 1 << 20
	maxNesting = 32
)

var (
	errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxBytes>>20)
	errTooDeep  = fmt.Errorf("it nests deeper than the limit of %d levels", maxNesting)
)

// element is a node of XML or YAML, since anneal writes the same fields in both. A list's items have no name.
type element struct {
	claims.Statement
	name     string
	children []*element
}

// named lists the children that have one of the names.
func (e *element) named(names ...string) []*element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *element) bool { return !slices.Contains(names, child.name) })
}

// child is the first of named, or an empty element.
func (e *element) child(names ...string) *element {
	return append(e.named(names...), &element{})[0]
}

// below lists the descendants that have one of the names, without what lies within those.
func (e *element) below(names ...string) []*element {
	var found []*element
	for _, child := range e.children {
		if slices.Contains(names, child.name) {
			found = append(found, child)
		} else {
			found = append(found, child.below(names...)...)
		}
	}
	return found
}

// values are an element's own text, or those of its items.
func (e *element) values() []claims.Statement {
	var found []claims.Statement
	if e.Text != "" {
		found = append(found, e.Statement)
	}
	for _, child := range e.children {
		found = append(found, child.values()...)
	}
	return found
}

func parseXML(file, text string) (*element, error) {
	if len(text) > maxBytes {
		return nil, errTooLarge
	}
	decoder := xml.NewDecoder(strings.NewReader(escapeText(text)))
	decoder.Strict = false // A model writes the file, and leaves "&&" unescaped.
	root := &element{}
	err := root.fillXML(decoder, file, 0)
	if errors.Is(err, io.EOF) {
		return root, nil
	}
	return root, err
}

// attributeFields are read from an attribute as from a child.
var attributeFields = []string{"command", "exit_code", "log_path", "evidence_path"}

func (e *element) fillXML(decoder *xml.Decoder, file string, depth int) error {
	if depth > maxNesting {
		return errTooDeep
	}
	var text strings.Builder
	for {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			e.Text = strings.TrimSpace(text.String())
			return nil
		case xml.StartElement:
			line, _ := decoder.InputPos()
			child := &element{name: strings.ToLower(token.Name.Local)}
			child.Place = claims.Place{Path: file, Line: line}
			e.children = append(e.children, child)
			for _, attribute := range token.Attr {
				if field := attribute.Name.Local; slices.Contains(attributeFields, field) {
					child.children = append(child.children, &element{name: field, Statement: claims.Statement{Text: attribute.Value, Place: child.Place}})
				}
			}
			if err := child.fillXML(decoder, file, depth+1); err != nil {
				return err
			}
		}
	}
}

// parseYAML reads a text that begins after a line of a file.
func parseYAML(after claims.Place, text string) (*element, error) {
	documents, err := yamltree.Parse([]byte(text), maxBytes)
	if len(documents) == 0 {
		return &element{}, err
	}
	return fromYAML(documents[0].Content[0], after), nil
}

func fromYAML(node *yaml.Node, after claims.Place) *element {
	e := &element{}
	e.Place = claims.Place{Path: after.Path, Line: after.Line + node.Line}
	if node.Tag != "!!null" {
		e.Text = strings.TrimSpace(node.Value)
	}
	for i, content := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		child := fromYAML(content, after)
		if node.Kind == yaml.MappingNode {
			child.name = strings.ToLower(node.Content[i-1].Value)
		}
		e.children = append(e.children, child)
	}
	return e
}

func valuesOf(elements []*element) []claims.Statement {
	var values []claims.Statement
	for _, e := range elements {
		values = append(values, e.values()...)
	}
	return values
}
