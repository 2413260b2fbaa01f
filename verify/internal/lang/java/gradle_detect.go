package java

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var (
	gradleSettings = []string{"settings.gradle", "settings.gradle.kts"}
	gradleBuilds   = []string{"build.gradle", "build.gradle.kts"}
)

const quoted = `['"]([^'"\n]*)['"]`

var (
	// stringOrComment captures a string, so that the "//" of an address is no comment.
	stringOrComment = regexp.MustCompile(`("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|//.*|(?s:/\*.*?\*/)`)
	quotedText      = regexp.MustCompile(quoted)
	include         = regexp.MustCompile(`\binclude[ \t(]\s*((?:` + quoted + `\s*,\s*)*(?:` + quoted + `)?)`)
	includeBuild    = regexp.MustCompile(`\bincludeBuild[ \t(]+` + quoted)
	projectDir      = regexp.MustCompile(`\bproject\(` + quoted + `\)\.projectDir\s*=[^'"\n]*` + quoted)
	projectUse      = regexp.MustCompile(`\bproject\s*\(\s*(?:path\s*[:=]\s*)?` + quoted + `|\bprojects\.([\w.]+)`)
)

func detectGradle(p lang.Folder) lang.Toolchain {
	if !p.Has(gradleSettings...) && p.Nearest(gradleSettings...) != "" {
		return lang.Toolchain{} // It is part of a build further up.
	}
	settings := script(p, gradleSettings)
	members := subprojects(p, settings)
	found := lang.Toolchain{Name: "Gradle", Image: gradleImage(p, members)}
	tested := map[string]bool{}
	for _, member := range members {
		tested[member.Dir] = p.Has(path.Join(member.Dir, "src"))
	}
	// These hold plugins or libraries for any of the others.
	shared := []string{"buildSrc"}
	for _, match := range includeBuild.FindAllStringSubmatch(settings, -1) {
		shared = append(shared, path.Clean(match[1]))
	}
	for _, dir := range slices.DeleteFunc(shared, func(dir string) bool { return dir == "." || !p.Has(dir) }) {
		if strings.HasPrefix(dir, "../") {
			found.Needs = append(found.Needs, dir)
			continue
		}
		for i := range members {
			members[i].Needs = append(members[i].Needs, dir)
		}
		members = append(members, lang.Member{Dir: dir, Name: dir})
	}
	if slices.ContainsFunc(members, func(m lang.Member) bool { return m.Dir != "." }) && listsAll(p, members) {
		found.Members = members
	}
	program, setup := launcher(p, "gradlew", "gradle")
	found.For = func(chosen []lang.Member) lang.Commands {
		var tasks []string
		for _, member := range chosen {
			if tested[member.Dir] {
				tasks = append(tasks, lang.Quote(strings.TrimSuffix(member.Name, ":")+":test"))
			}
		}
		if len(tasks) == 0 || len(chosen) == len(found.Members) {
			tasks = []string{"test"}
		}
		start := program + " --no-daemon --continue "
		// Gradle fetches all that a test task needs before it fails for want of a test.
		fetch := start + strings.Join(tasks, noGradleTest+" ") + noGradleTest + " || true"
		return lang.Commands{Setup: append(slices.Clone(setup), fetch), Suite: start + strings.Join(tasks, " "), Guessed: true}
	}
	found.Commands = found.For(found.Members)
	return found
}

const noGradleTest = " --tests None.none"

// script is the text of the first of the files, without its comments.
func script(p lang.Folder, files []string) string {
	return stringOrComment.ReplaceAllString(p.Text(files...), "$1")
}

// subprojects are those that the settings spell out. Each has its path in Gradle's form as its name.
func subprojects(p lang.Folder, settings string) (members []lang.Member) {
	named := func(text string) string { return ":" + strings.TrimPrefix(text, ":") }
	moved := map[string]string{}
	for _, match := range projectDir.FindAllStringSubmatch(settings, -1) {
		moved[named(match[1])] = strings.NewReplacer("$rootDir/", "", "${rootDir}/", "").Replace(match[2])
	}
	if p.Has("src") {
		members = append(members, lang.Member{Dir: ".", Name: ":"})
	}
	for _, list := range include.FindAllStringSubmatch(settings, -1) {
		for _, match := range quotedText.FindAllStringSubmatch(list[1], -1) {
			name := named(match[1])
			dir := path.Clean(cmp.Or(moved[name], strings.ReplaceAll(name[1:], ":", "/")))
			if p.Has(dir) && !slices.ContainsFunc(members, func(m lang.Member) bool { return m.Dir == dir }) {
				members = append(members, lang.Member{Dir: dir, Name: name})
			}
		}
	}
	for i, member := range members {
		// The root's script can configure any project, so each needs the root and what that names.
		text := script(p.Sub(member.Dir), gradleBuilds) + "\n" + script(p, gradleBuilds)
		uses := projectUse.FindAllStringSubmatch(text, -1)
		for _, other := range members {
			used := slices.ContainsFunc(uses, func(use []string) bool {
				return use[1] != "" && named(use[1]) == other.Name || strings.Contains(use[1], "$") || strings.HasPrefix(accessor(use[2]), accessor(other.Name[1:]))
			})
			if other.Dir != member.Dir && (used || other.Dir == ".") {
				members[i].Needs = append(members[i].Needs, other.Dir)
			}
		}
	}
	return members
}

// accessor is the same for the path "shop:price-list" and for "shop.priceList", by which a script may name it.
func accessor(name string) string {
	return strings.ToLower(strings.NewReplacer(":", ".", "-", "", "_", "").Replace(name)) + "."
}

// listsAll is false where the settings compute some of the projects, so that only Gradle knows them.
func listsAll(p lang.Folder, members []lang.Member) bool {
	return !slices.ContainsFunc(p.Glob("*/**/build.gradle{,.kts}"), func(file string) bool {
		for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
			isMember := slices.ContainsFunc(members, func(m lang.Member) bool { return m.Dir == dir })
			if isMember && dir == path.Dir(file) || p.Sub(dir).Has(gradleSettings...) {
				return false
			}
		}
		return p.Sub(path.Dir(file)).Has("src")
	})
}

var (
	wrapperVersion = regexp.MustCompile(`(?m)^distributionUrl.*gradle-(\d+)\.(\d+)`)
	toolchain      = regexp.MustCompile(`(?:JavaLanguageVersion\.of|jvmToolchain)\(\s*['"]?(\d+)`)
	compatibility  = regexp.MustCompile(`(?:(?:source|target)Compatibility|options\.release(?:\.set)?)[ \t=(]+(.*)`)
)

// gradleImage has the wrapper's major version, on a JDK that it runs on.
func gradleImage(p lang.Folder, members []lang.Member) string {
	text := script(p, gradleBuilds)
	for _, member := range members {
		text += "\n" + script(p.Sub(member.Dir), gradleBuilds)
	}
	major, minor := 0, 0
	if match := wrapperVersion.FindStringSubmatch(p.Text("gradle/wrapper/gradle-wrapper.properties")); match != nil {
		major, _ = strconv.Atoi(match[1])
		minor, _ = strconv.Atoi(match[2])
	}
	usual := 17
	if major > 0 && (major < 7 || major == 7 && minor < 3) {
		usual = 11
	}
	// A toolchain asks for exactly one JDK, while any later one builds for an older version.
	java := supported(cmp.Or(versionIn(lang.Capture(toolchain, text)), pinnedJava(p), max(usual, versionIn(lang.Capture(compatibility, text)))))
	switch {
	case major == 0 || major < 6:
		return fmt.Sprintf("gradle:jdk%d", java)
	case major < 8:
		java = min(java, usual)
	case major == 8:
		java = min(java, 21)
	default:
		java = max(java, 17)
	}
	return fmt.Sprintf("gradle:%d-jdk%d", major, java)
}
