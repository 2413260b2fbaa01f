package java

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var projects = lang.Projects{
	Marks:    regexp.MustCompile(`^(pom\.xml|(build|settings)\.gradle(\.kts)?)$`),
	Home:     home,
	Detect:   detect,
	Programs: regexp.MustCompile(`^(mvnw?|gradlew?|javac?)$`),
}

func detect(p lang.Folder) lang.Toolchain {
	switch {
	case p.Has("pom.xml"):
		return detectMaven(p)
	case p.Has(gradleSettings...) || p.Has(gradleBuilds...):
		return detectGradle(p)
	case slices.ContainsFunc(p.Glob("**/*.java"), func(file string) bool { return source.IsTest(lang.ParseName(file)) && home(file) == "." }):
		// Of the official images with a JDK, Gradle's has make.
		return lang.Toolchain{Name: "Java", Image: "gradle:jdk" + strconv.Itoa(supported(max(pinnedJava(p), 17)))}
	}
	return lang.Toolchain{}
}

// home is the folder above the one that holds the packages of a test.
func home(test string) string {
	folders := strings.Split(path.Dir(test), "/")
	if at := slices.IndexFunc(folders, func(name string) bool { return name == "src" || name == "test" || name == "tests" }); at >= 0 {
		folders = folders[:at]
	}
	return path.Join(".", path.Join(folders...))
}

// javaVersion finds the 8 in "1.8" and the 17 in "temurin-17.0.2".
var javaVersion = regexp.MustCompile(`(?:^|[^\w.]|_)(?:1[._])?(\d+)`)

// versionIn is 0 for a text that names none.
func versionIn(text string) int {
	version, _ := strconv.Atoi(lang.Capture(javaVersion, text))
	return version
}

func pinnedJava(p lang.Folder) int { return versionIn(lang.Pinned(p, "java", ".java-version")) }

// supported is the first release with long-term support that builds for a version. The images keep up only those.
func supported(version int) int {
	for _, release := range []int{8, 11, 17, 21, 25} {
		if version <= release {
			return release
		}
	}
	return version
}

// launcher gives the program that starts a build tool, and the set-up that it needs. A wrapper that cannot get its
// version hands over to the installed tool, so that a plan's commands which name it work too.
func launcher(p lang.Folder, wrapper, tool string) (program string, setup []string) {
	if !p.Has(wrapper) {
		return tool, nil
	}
	return "./" + wrapper, []string{"chmod +x " + wrapper + " && ./" + wrapper + " --version || echo 'exec " + tool + ` "$@"' >` + wrapper}
}

// withEither runs the arguments with the project's wrapper, if it has one.
func withEither(wrapper, tool, arguments string) string {
	return "if [ -x " + wrapper + " ]; then ./" + wrapper + arguments + "; else " + tool + arguments + "; fi"
}

func sortedOnce(texts []string) []string {
	slices.Sort(texts)
	return slices.Compact(texts)
}
