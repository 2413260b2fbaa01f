package java

import (
	"cmp"
	"encoding/xml"
	"html"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"

	"github.com/proofmark/proofmark/verify/internal/lang"
)

// element is any part of one of Maven's files.
type element struct {
	XMLName  xml.Name
	Text     string     `xml:",chardata"`
	Children []*element `xml:",any"`
}

var mavenVariable = regexp.MustCompile(`\$\{(?:env\.([^}]+)|user\.home)\}`)

// parseXML fills in the variables that the file names, since commands do not inherit them.
func parseXML(text string, user lang.User) (*element, error) {
	decoder := xml.NewDecoder(strings.NewReader(mavenVariable.ReplaceAllStringFunc(text, func(reference string) string {
		return cmp.Or(html.EscapeString(user.Getenv(cmp.Or(mavenVariable.FindStringSubmatch(reference)[1], "HOME"))), reference)
	})))
	decoder.CharsetReader, decoder.Entity = charset.NewReaderLabel, xml.HTMLEntity
	var top element
	return &top, decoder.Decode(&top)
}

// child adds the element if it is missing.
func (e *element) child(name string) *element {
	at := slices.IndexFunc(e.Children, func(child *element) bool { return child.XMLName.Local == name })
	if at < 0 {
		at, e.Children = len(e.Children), append(e.Children, &element{XMLName: xml.Name{Local: name}})
	}
	return e.Children[at]
}

// settings returns the file's text and its entries.
func (e *element) settings() (string, []lang.Setting) {
	var found []lang.Setting
	var visit func(e *element, inHeaders bool)
	visit = func(e *element, inHeaders bool) {
		e.XMLName.Space, e.Text = "", strings.TrimSpace(e.Text)
		key := e.XMLName.Local
		if key == "master" || inHeaders && key == "value" {
			key = "secret"
		}
		found = append(found, lang.Setting{Key: key, Value: e.Text})
		for _, child := range e.Children {
			visit(child, inHeaders || key == "httpHeaders")
		}
	}
	visit(e, false)
	data, _ := xml.MarshalIndent(e, "", "  ") // What was read as XML can be written as XML.
	return string(data), found
}

// copyXML leaves out a broken file, whose credentials cannot be found.
func copyXML(text string, user lang.User) (string, []lang.Setting) {
	top, err := parseXML(text, user)
	if err != nil {
		return "", nil
	}
	return top.settings()
}

// userRepository lets Maven copy from the user's local repository, which it cannot share without installing there.
// A mirror that names it keeps one for * from taking its place.
const userRepository = `<settings>
<mirror><id>user-downloads</id><mirrorOf>user-downloads</mirrorOf><url>URL</url></mirror>
<profile><id>user-downloads</id><activation><activeByDefault>true</activeByDefault></activation>
<repositories><repository>REPOSITORY</repository></repositories>
<pluginRepositories><pluginRepository>REPOSITORY</pluginRepository></pluginRepositories>
</profile></settings>`

const repositoryFields = `<id>user-downloads</id><url>URL</url>
<releases><checksumPolicy>ignore</checksumPolicy></releases><snapshots><checksumPolicy>ignore</checksumPolicy></snapshots>`

func rewriteMavenSettings(text string, user lang.User) (string, []lang.Setting) {
	top, err := parseXML(cmp.Or(strings.TrimSpace(text), "<settings/>"), user)
	if err != nil {
		// Its credentials cannot be found, so Maven gets another broken file to name.
		return "<the-users-settings.xml-is-not-well-formed", nil
	}
	local := top.child("localRepository")
	if cache := user.FirstExisting(strings.TrimSpace(local.Text), "~/.m2/repository", "$account/.m2/repository"); cache != "" {
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(cache), "/")}
		addition := strings.ReplaceAll(userRepository, "REPOSITORY", repositoryFields)
		added, _ := parseXML(strings.ReplaceAll(addition, "URL", html.EscapeString(address.String())), user)
		mirrors, profiles := top.child("mirrors"), top.child("profiles")
		mirrors.Children = append(mirrors.Children, added.child("mirror"))
		profiles.Children = append(profiles.Children, added.child("profile"))
	}
	top.Children = slices.DeleteFunc(top.Children, func(child *element) bool { return child == local })
	return top.settings()
}
