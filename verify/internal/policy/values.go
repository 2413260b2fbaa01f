package policy

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/proofmark/proofmark/internal/nearest"
)

// A reader takes one value of the file into the policy.
type reader func(node *yaml.Node) error

func at(node *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", node.Line, fmt.Errorf(format, args...))
}

// pairs reads a mapping in order. A key with no value counts as left out.
func pairs(read func(key, value *yaml.Node) error) reader {
	return func(node *yaml.Node) error {
		if node.Tag == "!!null" {
			return nil
		}
		if node.Kind != yaml.MappingNode {
			return at(node, `expected lines of the form "key: value"`)
		}
		seen := map[string]int{}
		for pair := range slices.Chunk(node.Content, 2) {
			key := pair[0]
			if line, repeated := seen[strings.ToLower(key.Value)]; repeated {
				return at(key, "%q is already set on line %d", key.Value, line)
			}
			seen[strings.ToLower(key.Value)] = key.Line
			if err := read(key, pair[1]); err != nil {
				return err
			}
		}
		return nil
	}
}

func fields(readers map[string]reader) reader {
	return pairs(func(key, value *yaml.Node) error {
		read, known := readers[strings.ToLower(key.Value)]
		if !known {
			keys := slices.Sorted(maps.Keys(readers))
			return at(key, "unknown key %q; the nearest is %q, and the keys are %s", key.Value, nearest.Word(key.Value, keys), strings.Join(keys, ", "))
		}
		if value.Tag == "!!null" {
			return nil
		}
		return read(value)
	})
}

func text(into *string) reader {
	return func(node *yaml.Node) error {
		if node.Kind != yaml.ScalarNode {
			return at(node, "expected one value, not a list or mapping")
		}
		*into = strings.TrimSpace(node.Value)
		return nil
	}
}

func choice[T ~string](into *T, allowed ...T) reader {
	return func(node *yaml.Node) error {
		*into = T(strings.ToLower(node.Value))
		if slices.Contains(allowed, *into) {
			return nil
		}
		words := make([]string, len(allowed))
		for i, word := range allowed {
			words[i] = string(word)
		}
		return at(node, "%q is not one of %s; the nearest is %q", node.Value, strings.Join(words, ", "), nearest.Word(node.Value, words))
	}
}

// list reads one value or a list of them. The result is never nil, so that "[]" differs from a key left out.
func list(into *[]string, check func(string) error) reader {
	return func(node *yaml.Node) error {
		items := []*yaml.Node{node}
		if node.Kind == yaml.SequenceNode {
			items = node.Content
		}
		*into = []string{}
		for _, item := range items {
			var value string
			if err := text(&value)(item); err != nil {
				return err
			}
			if value == "" {
				continue
			}
			if check != nil {
				if err := check(value); err != nil {
					return at(item, "%w", err)
				}
			}
			*into = append(*into, value)
		}
		return nil
	}
}

func duration(into *time.Duration) reader {
	return func(node *yaml.Node) (err error) {
		if _, err := strconv.ParseFloat(node.Value, 64); err == nil {
			return at(node, "%q has no unit; write %[1]ss or %[1]sm", node.Value)
		}
		if *into, err = time.ParseDuration(strings.ToLower(node.Value)); err != nil || *into <= 0 {
			return at(node, "%q is not a time such as 90s or 15m", node.Value)
		}
		return nil
	}
}

func count(into *int, most int) reader {
	return func(node *yaml.Node) (err error) {
		if *into, err = strconv.Atoi(node.Value); err != nil || *into < 1 || *into > most {
			return at(node, "%q is not a whole number from 1 to %d", node.Value, most)
		}
		return nil
	}
}
