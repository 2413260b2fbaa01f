package policy

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Project is what the policy says of one folder. Its commands run there.
type Project struct {
	// Path is "." for the repository's top.
	Path string
	// Setup and Test are nil when the toolchain decides, and empty when there is none.
	Setup, Test  []string
	Reset, Image string
	Env          []string
	// Needs are paths from the repository's top whose change can break the project.
	Needs []string
}

func (p *Policy) readProjects(node *yaml.Node) error {
	if node.Kind != yaml.SequenceNode {
		return at(node, `expected a list of projects, each of the form "- path: folder"`)
	}
	for _, item := range node.Content {
		var entry Project
		var paths []string
		err := fields(map[string]reader{
			"path": list(&paths, checkPath), "needs": list(&entry.Needs, checkPath), "env": variables(&entry.Env),
			"setup": list(&entry.Setup, nil), "test": list(&entry.Test, nil), "reset": text(&entry.Reset), "image": text(&entry.Image),
		})(item)
		if err != nil {
			return err
		}
		if len(paths) != 1 {
			return at(item, `a project needs one "path", its folder`)
		}
		entry.Path = cleanPath(paths[0])
		for i, need := range entry.Needs {
			entry.Needs[i] = cleanPath(need)
		}
		if slices.ContainsFunc(p.Projects, func(other Project) bool { return other.Path == entry.Path }) {
			return at(item, "the project %q is listed twice", entry.Path)
		}
		p.Projects = append(p.Projects, entry)
	}
	return nil
}

func cleanPath(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func checkPath(name string) error {
	if !filepath.IsLocal(cleanPath(name)) || strings.Contains(name, "*") {
		return fmt.Errorf("%q is not one path inside the repository, such as web or services/api", name)
	}
	return nil
}

// AllEnv is the variables of the top and of every project.
func (p Policy) AllEnv() []string {
	all := slices.Clone(p.Env)
	for _, entry := range p.Projects {
		all = append(all, entry.Env...)
	}
	return all
}
