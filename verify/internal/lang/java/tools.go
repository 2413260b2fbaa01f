package java

import (
	"strings"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

var tools = lang.Tools{
	Variables: `JAVA_HOME MAVEN_OPTS MVNW_REPOURL MVNW_USERNAME MVNW_PASSWORD`,
	Defaults:  map[string]string{"GRADLE_USER_HOME": "~/.gradle"},
	Links: map[string]string{
		".m2/wrapper":              "~/.m2/wrapper",
		".gradle/wrapper":          "$GRADLE_USER_HOME/wrapper",
		".gradle/jdks":             "$GRADLE_USER_HOME/jdks",
		".gradle/caches/modules-2": "$GRADLE_USER_HOME/caches/modules-2",
	},
	Settings: []lang.SettingsFile{
		{From: []string{"~/.m2/settings.xml", "$account/.m2/settings.xml"}, To: ".m2/settings.xml", Rewrite: rewriteMavenSettings},
		{From: []string{"~/.m2/settings-security.xml", "$account/.m2/settings-security.xml"}, To: ".m2/settings-security.xml", Rewrite: copyXML},
		{From: []string{"~/.m2/toolchains.xml", "$account/.m2/toolchains.xml"}, To: ".m2/toolchains.xml", Rewrite: copyXML},
		{From: []string{"$GRADLE_USER_HOME/gradle.properties"}, To: ".gradle/gradle.properties", Syntax: lang.INI},
		{From: []string{"$GRADLE_USER_HOME/init.gradle"}, To: ".gradle/init.gradle"},
		{From: []string{"$GRADLE_USER_HOME/init.gradle.kts"}, To: ".gradle/init.gradle.kts"},
	},
	// A command's processes end with it, so a daemon would only cost its start.
	Env:   []string{"GRADLE_USER_HOME=$HOME/.gradle", "GRADLE_OPTS=-Dorg.gradle.daemon=false"},
	Files: map[string]string{".mavenrc": mavenrc, ".gradle/init.d/proofmark.gradle": gradleInit},
	Container: lang.Container{
		Caches: []string{".m2", ".gradle"},
		// In Gradle's official image, root's folder is a link to another user's.
		Folders: []string{`"$HOME/.gradle"`, `"$MAVEN_USER_HOME"`},
		// The official image sets MAVEN_CONFIG to a folder, and older wrappers take it for an argument.
		Script: `unset MAVEN_CONFIG
export GRADLE_USER_HOME="$HOME/.gradle" GRADLE_OPTS="${GRADLE_OPTS:-} -Dorg.gradle.daemon=false"
if command -v java >/dev/null && ! grep -qs PROOFMARK_HOOKS "$HOME/.mavenrc"; then
	printf '\n%s' ` + posixQuote(mavenrc) + ` >>"$HOME/.mavenrc"
	mkdir -p "$HOME/.gradle/init.d" && printf %s ` + posixQuote(gradleInit) + ` >"$HOME/.gradle/init.d/proofmark.gradle"
fi`,
	},
}

// mavenrc is read by mvn and its wrappers, however they are started. Java does not take its home from HOME, and this
// also holds when a command sets MAVEN_OPTS, which cannot spell a space.
const mavenrc = `[ -z "${PROOFMARK_RESULTS:-}" ] || . "$PROOFMARK_HOOKS/java/mavenrc.sh"
MAVEN_OPTS="-XX:TieredStopAtLevel=1 ${MAVEN_OPTS:-} -Daether.offline.protocols=file"
case $HOME in
*" "*) export _JAVA_OPTIONS="'-Duser.home=$HOME' '-Dmaven.repo.local=$HOME/.m2/repository'" ;;
*) MAVEN_OPTS="$MAVEN_OPTS -Duser.home=$HOME -Dmaven.repo.local=$HOME/.m2/repository" ;;
esac
`

const gradleInit = `if (System.getenv("PROOFMARK_RESULTS")) apply from: System.getenv("PROOFMARK_HOOKS") + "/java/init.gradle"
`

// posixQuote is for a container's shell, which need not be Bash.
func posixQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
