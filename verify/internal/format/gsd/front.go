package gsd

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/verify/internal/markdown"
	"github.com/proofmark/proofmark/verify/internal/yamltree"
)

// front is a file's front matter. Models write it by hand, so each top key is parsed by itself and a broken one costs no other.
type front struct {
	// blocks have each key's text below as many empty lines as keep its line numbers.
	blocks map[string]string
}

var (
	frontMatter = regexp.MustCompile(`(?ms)\A(?:\s*#[^\n]*)?\s*^---[ \t]*\n(.*?)^---[ \t]*$`)
	topKey      = regexp.MustCompile(`(?m)^([A-Za-z][\w-]*):`)
)

const maxFront = 256 << 10

// split parts a file into its front matter and its body, which keeps its line numbers.
func split(data []byte) (front, string, error) {
	if len(data) > markdown.MaxBytes {
		return front{}, "", fmt.Errorf("the file is larger than the limit of %d MiB", markdown.MaxBytes>>20)
	}
	text, f := markdown.Text(data), front{map[string]string{}}
	m := frontMatter.FindStringSubmatchIndex(text)
	if m == nil {
		return f, text, nil
	}
	const mostKeys = 200
	keys := append(topKey.FindAllStringSubmatchIndex(text[m[2]:m[3]], mostKeys), []int{m[3] - m[2]})
	for i, key := range keys[:len(keys)-1] {
		name := strings.ReplaceAll(strings.ToLower(text[m[2]+key[2]:m[2]+key[3]]), "-", "_")
		f.blocks[name] = blanked(text[:m[2]+key[0]]) + text[m[2]+key[0]:m[2]+keys[i+1][0]]
	}
	return f, blanked(text[:m[1]]) + text[m[1]:], nil
}

func blanked(text string) string { return strings.Repeat("\n", strings.Count(text, "\n")) }

// value is nil for a key that is absent or is no YAML.
func (f front) value(key string) *yaml.Node {
	documents, err := yamltree.Parse([]byte(f.blocks[key]), maxFront)
	if err != nil || len(documents) == 0 {
		return nil
	}
	top := documents[0]
	if top.Kind == yaml.DocumentNode && len(top.Content) == 1 {
		top = top.Content[0]
	}
	if top.Kind != yaml.MappingNode || len(top.Content) < 2 {
		return nil
	}
	return top.Content[1]
}

func field(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; mapping != nil && mapping.Kind == yaml.MappingNode && i+1 < len(mapping.Content); i += 2 {
		if strings.EqualFold(mapping.Content[i].Value, key) {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// items takes a lone value for a list of one.
func items(list *yaml.Node) []*yaml.Node {
	switch {
	case list == nil:
		return nil
	case list.Kind == yaml.SequenceNode:
		return list.Content
	}
	return []*yaml.Node{list}
}

func textOf(node *yaml.Node) string {
	if node == nil {
		return ""
	}
	return strings.Join(strings.Fields(node.Value), " ")
}
