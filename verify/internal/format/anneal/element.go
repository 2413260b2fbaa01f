package anneal

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/internal/ansi"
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

// valuesOf has each element's own text, and those of its items.
func valuesOf(elements []*element) []claims.Statement {
	var found []claims.Statement
	for _, e := range elements {
		if e.Text != "" {
			found = append(found, e.Statement)
		}
		found = append(found, valuesOf(e.children)...)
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

var (
	// terminalCodes come with pasted output, raw or as an entity. XML and YAML forbid them.
	terminalCodes = regexp.MustCompile(`(?:\x1b|&#0*27;|&#x0*1[bB];)(?:` + ansi.AfterEscape + `)?|[\x00-\x08\x0b\x0c\x0e-\x1f]`)
	markup        = regexp.MustCompile(`(?s)<!\[CDATA\[.*?(?:\]\]>|\z)|<!--.*?(?:-->|\z)|` +
		`<(/?)([A-Za-z_][\w.-]*)(?:\s+[A-Za-z_][\w:.-]*\s*=\s*(?:"[^"]*"|'[^']*'|[\w-]+))*\s*(/?)>`)
	asText = strings.NewReplacer("<", "&lt;", "]]>", "]]&gt;")
)

func withoutTerminalCodes(text string) string {
	return terminalCodes.ReplaceAllString(text, "")
}

// piece is a stretch of XML that looks like a tag, a comment or a CDATA section.
type piece struct {
	start, end int
	name       string
	isText     bool
}

// escapeText escapes the "<" that a model leaves bare, as in "a < b" or "usage: greet <name>". Lines keep their numbers.
func escapeText(text string) string {
	var escaped strings.Builder
	done := 0
	for _, p := range pieces(text) {
		if p.isText {
			continue
		}
		escaped.WriteString(asText.Replace(text[done:p.start]))
		switch written := text[p.start:p.end]; {
		case p.name != "":
			escaped.WriteString("<" + asText.Replace(written[1:]))
		case strings.HasPrefix(written, "<!--"):
			escaped.WriteString(strings.Repeat("\n", strings.Count(written, "\n")))
		default:
			escaped.WriteString(written)
		}
		done = p.end
	}
	return escaped.String() + asText.Replace(text[done:])
}

// pieces takes a tag without a partner for text. An opening one that starts its line is a field that was left open.
func pieces(text string) []*piece {
	var all, open []*piece
	opened := map[string]int{}
	for _, at := range markup.FindAllStringSubmatchIndex(text, -1) {
		p := &piece{start: at[0], end: at[1]}
		all = append(all, p)
		if at[4] < 0 {
			continue
		}
		p.name = text[at[4]:at[5]]
		switch closes, empty := at[3] > at[2], at[7] > at[6]; {
		case empty:
			p.isText = closes
		case !closes:
			open = append(open, p)
			opened[p.name]++
		case opened[p.name] == 0:
			p.isText = true
		default:
			for paired := false; !paired; open = open[:len(open)-1] {
				last := open[len(open)-1]
				opened[last.name]--
				paired = last.name == p.name
				last.isText = !paired && !strings.HasSuffix(strings.TrimRight(text[:last.start], " \t"), "\n")
			}
		}
	}
	return all
}
