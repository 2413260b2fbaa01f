package java

import (
	"cmp"
	"encoding/xml"
	"io"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// module is a pom.xml of a build.
type module struct {
	dir string
	pom *element
	// optional says that only a profile lists it, so that Maven may not know it by its folder.
	optional bool
}

func detectMaven(p lang.Folder) lang.Toolchain {
	modules := readModules(p, "pom.xml", false, nil)
	program, setup := launcher(p, "mvnw", "mvn")
	found := lang.Toolchain{Name: "Maven", Image: "maven:3-eclipse-temurin-" + strconv.Itoa(mavenJava(p, modules))}
	found.For = func(chosen []lang.Member) lang.Commands {
		var dirs, outputs []string
		whole := len(chosen) == len(found.Members)
		for _, m := range modules {
			if len(modules) == 1 || slices.ContainsFunc(chosen, func(member lang.Member) bool { return member.Dir == m.dir }) {
				dirs, outputs, whole = append(dirs, m.dir), append(outputs, "./"+path.Join(m.dir, "target")), whole || m.optional
			}
		}
		test := program + " -B test"
		if !whole {
			test += " -pl " + lang.Quote(asFolders(dirs)) + " -am"
		}
		commands := lang.Commands{Suite: test, Guessed: true}
		if len(modules) > 1 {
			// Maven builds nothing that depends on a module whose tests fail.
			commands.Suite += " -fae -Dmaven.test.failure.ignore"
		}
		// Maven keeps the classes of some sources that are gone, so none may be there when a control removes one.
		commands.Setup = append(slices.Clone(setup), test+fetchOptions, "rm -rf"+lang.Arguments("", outputs))
		return commands
	}
	if len(modules) > 1 {
		found.Members = mavenMembers(p, modules)
	}
	found.Commands = found.For(found.Members)
	return found
}

// fetchOptions make Surefire start on every class, which is when it fetches its provider, and run no test.
const fetchOptions = " '-Dtest=*#none'" + mayMatchNothing + " -Dmaven.compiler.failOnError=false -Dmaven.test.failure.ignore"

// asFolders is a value for -pl, where a leading "-" or "!" would leave a module out.
func asFolders(dirs []string) string { return "./" + strings.Join(dirs, ",./") }

// readModules adds a module and all that it lists. A file that cannot be read is left for Maven to complain of.
func readModules(p lang.Folder, file string, optional bool, modules []module) []module {
	m := module{dir: path.Dir(file), pom: &element{}, optional: optional}
	if !p.Has(file) || slices.ContainsFunc(modules, func(known module) bool { return known.dir == m.dir }) {
		return modules
	}
	decoder := xml.NewDecoder(strings.NewReader(p.Text(file)))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil }
	decoder.Entity = xml.HTMLEntity
	_ = decoder.Decode(m.pom)
	modules = append(modules, m)
	always := m.pom.texts("modules", "module")
	for _, name := range slices.Concat(always, m.pom.texts("profiles", "profile", "modules", "module")) {
		next := path.Join(m.dir, name)
		if path.Ext(next) != ".xml" {
			next = path.Join(next, "pom.xml")
		}
		modules = readModules(p, next, optional || !slices.Contains(always, name), modules)
	}
	return modules
}

// texts are those of the elements at a path of names.
func (e *element) texts(names ...string) (texts []string) {
	if len(names) == 0 {
		return []string{strings.TrimSpace(e.Text)}
	}
	for _, child := range e.Children {
		if child.XMLName.Local == names[0] {
			texts = append(texts, child.texts(names[1:]...)...)
		}
	}
	return texts
}

func (e *element) text(names ...string) string { return cmp.Or(e.texts(names...)...) }

// uses lists the artifacts that are named below an element: a parent, dependencies, plugins and their own.
// To manage a version is no use, unless it imports a list of them.
func (e *element) uses(managed bool) (artifacts []string) {
	for _, child := range e.Children {
		if name := child.text("artifactId"); name != "" && child.XMLName.Local != "exclusion" && (!managed || child.text("scope") == "import") {
			artifacts = append(artifacts, name)
		}
		artifacts = append(artifacts, child.uses(managed || child.XMLName.Local == "dependencyManagement")...)
	}
	return artifacts
}

var property = regexp.MustCompile(`\$\{([^}]*)\}`)

func mavenMembers(p lang.Folder, modules []module) (members []lang.Member) {
	listed, inherited := modules, []string(nil)
	if !p.Has("src/main", "src/test") || modules[0].pom.text("packaging") == "pom" {
		listed, inherited = modules[1:], modules[0].pom.uses(false)
	}
	for _, m := range listed {
		member := lang.Member{Dir: m.dir, Name: m.pom.text("artifactId")}
		for _, artifact := range slices.Concat(m.pom.uses(false), inherited) {
			// A property may stand for anything.
			pattern := property.ReplaceAllString(artifact, "*")
			for _, other := range listed {
				if matches, _ := path.Match(pattern, other.pom.text("artifactId")); matches && other.dir != m.dir {
					member.Needs = append(member.Needs, other.dir)
				}
			}
		}
		member.Needs = sortedOnce(member.Needs)
		members = append(members, member)
	}
	return members
}

// mavenJava is the JDK for the newest version of Java that any module asks for.
func mavenJava(p lang.Folder, modules []module) int {
	version := pinnedJava(p)
	for _, m := range modules {
		for _, setting := range []string{"release", "target", "source"} {
			for _, text := range slices.Concat(
				m.pom.texts("properties", "maven.compiler."+setting),
				m.pom.texts("build", "plugins", "plugin", "configuration", setting),
				m.pom.texts("build", "pluginManagement", "plugins", "plugin", "configuration", setting),
			) {
				if name := lang.Capture(property, text); name != "" {
					text = cmp.Or(m.pom.text("properties", name), modules[0].pom.text("properties", name))
				}
				if asked := versionIn(text); plainVersion.MatchString(text) && setting == "release" {
					version = max(version, asked, 9) // The compiler of Java 8 has no such option.
				} else if plainVersion.MatchString(text) {
					version = max(version, asked)
				}
			}
		}
		version = max(version, versionIn(m.pom.text("properties", "java.version")))
	}
	return supported(cmp.Or(version, 17))
}

// plainVersion tells the compiler's settings from those of other plugins with the same names.
var plainVersion = regexp.MustCompile(`^(1\.)?\d\d?$`)
