package change

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// maxSubmodules bounds the submodules of one checkout, nested ones included.
const maxSubmodules = 500

// project is the repository or one of its submodules, at one commit.
type project struct {
	tree *Tree
	// path leads from the checkout's top.
	path   string
	remote remote
	// onBase returns the same project as the base has it, or nil. It may have to fetch.
	onBase func() (*Tree, error)
}

// module is a submodule as .gitmodules and the tree describe it.
type module struct {
	name, path, url, commit string
	// optional is git's "update = none", which a recursive clone leaves empty.
	optional bool
}

type moduleKey struct {
	remote remote
	commit string
}

// modulesOf reads the submodules of a project's tree, by path. An entry that .gitmodules does not list has no address
// to fetch from, so it is left out.
func (c *Checkouts) modulesOf(ctx context.Context, tree *Tree, parentURL string) (map[string]module, error) {
	file, err := tree.Entry(".gitmodules")
	if !file.IsFile() {
		return nil, err
	}
	out, err := tree.repo.git.run(ctx, "config", "--no-includes", "-z", "--list", "--blob", file.ID)
	if err != nil {
		return nil, fmt.Errorf("cannot read .gitmodules: %w", err)
	}
	settings := map[string]string{}
	for setting := range strings.SplitSeq(out, "\x00") {
		key, value, _ := strings.Cut(setting, "\n")
		settings[key] = value
	}
	modules := map[string]module{}
	for key, value := range settings {
		section, isPath := strings.CutSuffix(key, ".path")
		name, isModule := strings.CutPrefix(section, "submodule.")
		if !isPath || !isModule {
			continue
		}
		entry, err := tree.Entry(value)
		if err != nil {
			return nil, err
		}
		if entry.Kind == Submodule && name > modules[entry.Path].name {
			modules[entry.Path] = module{
				name: name, path: entry.Path, commit: entry.ID,
				url: c.origin.resolve(parentURL, settings[section+".url"]), optional: settings[section+".update"] == "none",
			}
		}
	}
	return modules, nil
}

func (c *Checkouts) writeSubmodules(ctx context.Context, parent project, dir string, entries []Entry) error {
	entries = slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Kind != Submodule })
	if len(entries) == 0 {
		return nil
	}
	modules, err := c.modulesOf(ctx, parent.tree, parent.remote.url)
	if err != nil {
		return err
	}
	base, known, err := c.knownToBase(ctx, parent)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		m, listed := modules[entry.Path]
		if !listed || m.optional {
			continue
		}
		twin, trusted := known[m.url]
		child := project{path: path.Join(parent.path, m.path), remote: remote{m.url, trusted}}
		child.onBase = func() (*Tree, error) {
			if !trusted {
				return nil, nil
			}
			return c.obtain(ctx, base.repo, twin, child.remote)
		}
		if child.tree, err = c.obtain(ctx, parent.tree.repo, m, child.remote); err != nil {
			return fmt.Errorf("cannot get the submodule %q at %.12s from %q: %w", child.path, m.commit, child.remote, err)
		}
		if err := c.writeSubmodule(ctx, child, dir, m.path); err != nil {
			return err
		}
	}
	return nil
}

// knownToBase returns a project as the base has it, and the submodules that it has there, by address.
func (c *Checkouts) knownToBase(ctx context.Context, p project) (*Tree, map[string]module, error) {
	base, err := p.onBase()
	if err != nil {
		return nil, nil, fmt.Errorf("cannot get the submodule %q as the base has it: %w", p.path, err)
	}
	if base == nil {
		return nil, nil, nil
	}
	modules, err := c.modulesOf(ctx, base, p.remote.url)
	known := map[string]module{}
	for _, m := range modules {
		if !m.optional && m.name > known[m.url].name {
			known[m.url] = m
		}
	}
	return base, known, err
}

func (c *Checkouts) writeSubmodule(ctx context.Context, p project, parentDir, below string) error {
	if c.written++; c.written > maxSubmodules {
		return fmt.Errorf("there are more than the limit of %d submodules", maxSubmodules)
	}
	// Where the file system ignores letter case, a link can have taken the place of a folder.
	dir := parentDir
	for name := range strings.SplitSeq(below, "/") {
		dir = filepath.Join(dir, name)
		if info, err := os.Lstat(dir); err != nil || !info.IsDir() {
			return fmt.Errorf("the path of the submodule %q collides with a file or link", p.path)
		}
	}
	if held, err := os.ReadDir(dir); err != nil || len(held) > 0 {
		return fmt.Errorf("the path of the submodule %q collides with another folder", p.path)
	}
	return c.write(ctx, p, dir, map[string]string{}, []string{p.tree.Commit})
}

// obtain finds a submodule's commit where its parent keeps submodules, or else fetches it.
func (c *Checkouts) obtain(ctx context.Context, parent *Repo, m module, from remote) (*Tree, error) {
	key := moduleKey{from, m.commit}
	if tree := c.modules[key]; tree != nil {
		return tree, nil
	}
	if !filepath.IsLocal(m.name) {
		return nil, fmt.Errorf("its name %q leads out of the repository; rename it in .gitmodules", m.name)
	}
	for _, gitDir := range []string{parent.git.dir, parent.commonDir} {
		if tree, err := openCommit(ctx, filepath.Join(gitDir, "modules", m.name), m.commit); err == nil {
			c.modules[key] = tree
			return tree, nil
		}
	}
	tree, err := c.fetch(ctx, from, m.commit)
	if err == nil {
		c.modules[key] = tree
	}
	return tree, err
}
