package project

import (
	"path"
	"slices"

	"github.com/proofmark/proofmark/verify/internal/lang"
	"github.com/proofmark/proofmark/verify/internal/policy"
)

// unit is the least that a change can be said to touch: a project, or one member of a workspace.
type unit struct {
	dir     string
	project *Project
	// member is nil for a project that stands alone, and for what a workspace holds outside its members.
	member *lang.Member
	// needs are the paths that it uses, from the repository's top.
	needs []string
	// listed is its entry in the policy, if it has one.
	listed *policy.Project
}

// layout is a tree's units.
type layout struct {
	projects []*Project
	all      []*unit
	byDir    map[string][]*unit
	// users holds, by a path, the units that need it.
	users map[string][]*unit
}

func layoutOf(projects []*Project, listed []policy.Project) *layout {
	l := &layout{projects: projects, byDir: map[string][]*unit{}, users: map[string][]*unit{}}
	add := func(p *Project, member *lang.Member, dir string, needs []string) {
		u := &unit{dir: path.Join(p.Dir, dir), project: p, member: member}
		for _, need := range needs {
			u.needs = append(u.needs, path.Join(p.Dir, need))
		}
		if i := slices.IndexFunc(listed, func(entry policy.Project) bool { return entry.Path == u.dir }); i >= 0 && len(l.byDir[u.dir]) == 0 {
			u.listed, u.needs = &listed[i], append(u.needs, listed[i].Needs...)
		}
		l.all, l.byDir[u.dir] = append(l.all, u), append(l.byDir[u.dir], u)
		for _, need := range u.needs {
			l.users[need] = append(l.users[need], u)
		}
	}
	for _, p := range projects {
		if p.member(p.Dir) == nil {
			add(p, nil, ".", p.Needs)
		}
		for i, member := range p.Members {
			add(p, &p.Members[i], member.Dir, slices.Concat(member.Needs, p.Needs))
		}
	}
	return l
}

// hasTests says whether any suite runs for the unit.
func (u *unit) hasTests() bool {
	switch {
	case u.listed != nil && u.listed.Test != nil:
		return len(u.listed.Test) > 0
	case u.member == nil:
		return u.project.HasTests()
	}
	return u.member.Suite != "" || u.project.For([]lang.Member{*u.member}).Suite != ""
}

// speaks says whether a file is in the unit's language, or is one of that language's manifests or lock files.
func (u *unit) speaks(languages lang.Set, file string) bool {
	language, name := u.project.Language, path.Base(file)
	if language == nil {
		return false
	}
	for manifest, locks := range language.Manifests {
		if name == manifest || slices.Contains(locks, name) {
			return true
		}
	}
	return languages.For(file) == language || language.Marks.MatchString(name)
}

// owners are the units that hold a file, the nearest first. Of those in one folder, one in the file's language comes first.
func (l *layout) owners(languages lang.Set, file string) (owners []*unit) {
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		here := l.byDir[dir]
		if i := slices.IndexFunc(here, func(u *unit) bool { return u.speaks(languages, file) }); i > 0 {
			owners = append(owners, here[i])
		}
		if len(here) > 0 {
			owners = append(owners, here[0])
		}
	}
	return owners
}

// touched are the units whose tests a file can bear on directly. The first is the one that it belongs to.
func (l *layout) touched(languages lang.Set, file string) []*unit {
	owners := l.owners(languages, file)
	own := owners[0]
	touched := []*unit{own}
	// The files of a project without tests may be served, embedded or tested by the one around it.
	for i, outer := range owners[1:] {
		if outer.dir == own.dir || !slices.ContainsFunc(owners[:i+1], (*unit).hasTests) && outer.project != own.project {
			touched = append(touched, outer)
		}
	}
	isCode := languages.IsCode(file)
	switch {
	case own.dir == own.project.Dir && len(own.project.Members) > 0 && (own.member == nil || !isCode):
		// A workspace's own files are its members' settings.
		touched = append(touched, l.where(func(u *unit) bool { return u.project == own.project })...)
	case own.dir == "." && own.project.Language == nil && l.usersOf(file) == nil:
		// Nothing tells which projects use a file that lies outside all of them.
		touched = append(touched, l.where(func(u *unit) bool { return u != own })...)
	}
	return append(touched, l.usersOf(file)...)
}

func (l *layout) where(holds func(*unit) bool) []*unit {
	return slices.DeleteFunc(slices.Clone(l.all), func(u *unit) bool { return !holds(u) })
}

// usersOf are the units that need a path, or a folder that holds it and is no unit.
func (l *layout) usersOf(name string) (users []*unit) {
	for ; name != "." && l.byDir[name] == nil; name = path.Dir(name) {
		users = append(users, l.users[name]...)
	}
	return users
}

// withDependents adds the units that need any of the given ones, however indirectly.
func (l *layout) withDependents(units []*unit) []*unit {
	var all []*unit
	seen := map[*unit]bool{}
	for queue := slices.Clone(units); len(queue) > 0; queue = queue[1:] {
		if u := queue[0]; !seen[u] {
			all, seen[u] = append(all, u), true
			queue = append(queue, l.users[u.dir]...)
		}
	}
	return all
}

// counterpart is the unit of the same folder and language, or nil.
func (l *layout) counterpart(u *unit) *unit {
	here := l.byDir[u.dir]
	if i := slices.IndexFunc(here, func(other *unit) bool { return other.project.Language == u.project.Language }); i >= 0 {
		return here[i]
	}
	if len(here) > 0 && here[0].project.Language == nil {
		return here[0]
	}
	return nil
}
