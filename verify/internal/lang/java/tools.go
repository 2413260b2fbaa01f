package java

import "github.com/proofmark/proofmark/verify/internal/lang"

var tools = lang.Tools{
	Variables: `JAVA_HOME MAVEN_OPTS MVNW_REPOURL MVNW_USERNAME MVNW_PASSWORD`,
	Links:     map[string]string{".m2/wrapper": "~/.m2/wrapper"},
	Settings: []lang.SettingsFile{
		{From: []string{"~/.m2/settings.xml", "$account/.m2/settings.xml"}, To: ".m2/settings.xml", Rewrite: rewriteMavenSettings},
		{From: []string{"~/.m2/settings-security.xml", "$account/.m2/settings-security.xml"}, To: ".m2/settings-security.xml", Rewrite: copyXML},
		{From: []string{"~/.m2/toolchains.xml", "$account/.m2/toolchains.xml"}, To: ".m2/toolchains.xml", Rewrite: copyXML},
	},
	// Java does not take its home from HOME. This file also holds when a command sets MAVEN_OPTS, which cannot spell a space.
	Files: map[string]string{".mavenrc": `MAVEN_OPTS="$MAVEN_OPTS -Daether.offline.protocols=file"
case $HOME in
*" "*) export _JAVA_OPTIONS="'-Duser.home=$HOME' '-Dmaven.repo.local=$HOME/.m2/repository'" ;;
*) MAVEN_OPTS="$MAVEN_OPTS -Duser.home=$HOME -Dmaven.repo.local=$HOME/.m2/repository" ;;
esac
`},
	Container: lang.Container{
		Caches: []string{".m2", ".gradle"},
		// In Gradle's official image, root's folder is a link to another user's.
		Folders: []string{`"${GRADLE_USER_HOME:-$HOME/.gradle}"`, `"$MAVEN_USER_HOME"`},
	},
}
