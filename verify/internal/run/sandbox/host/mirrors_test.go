//go:build unix

package host

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/lang/all"
	"github.com/proofmark/proofmark/verify/internal/redact"
)

const mirrorToken = "mirror-t0ken"

// mirror serves one package to each tool, and only for the token. It counts the answers.
func mirror(t *testing.T) (address string, served *atomic.Int32) {
	t.Helper()
	dir := t.TempDir()
	scenariotest.Must(t, writeFiles(dir, greeter("mirrored")))
	scenariotest.Must(t, writeFiles(dir, map[string]string{
		"simple/greeter/index.html": `<a href="/greeter-1-py3-none-any.whl">greeter-1-py3-none-any.whl</a>`,
		"greeter":                   `{"name": "greeter", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": {"name": "greeter", "version": "1.0.0"}}}`,
		"config.json":               `{"dl": "http://127.0.0.1:1", "auth-required": true}`,
		"gr/ee/greeter":             `{"name": "greeter", "vers": "1.0.0", "deps": [], "features": {}, "cksum": "` + strings.Repeat("0", 64) + `"}`,
		"sample/parent/1/parent-1.pom": `<project><modelVersion>4.0.0</modelVersion><groupId>sample</groupId>
			<artifactId>parent</artifactId><version>1</version><packaging>pom</packaging></project>`,
	}))
	asUser(t, dir, `python3 -c 'import backend; backend.build_wheel(".")'`)
	served = new(atomic.Int32)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != mirrorToken && !strings.HasSuffix(r.Header.Get("Authorization"), mirrorToken) {
			w.Header().Set("WWW-Authenticate", `Basic realm="mirror"`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		served.Add(1)
		http.FileServer(http.Dir(dir)).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), served
}

func TestTheUsersMirrorsKeepWorking(t *testing.T) {
	const (
		index      = "http://me:TOKEN@MIRROR/simple"
		pipFile    = "[global]\r\nindex-url = " + index + "\r\n[install]\r\nTarget: ~/target\r\nuser = yes\r\nprefix =\r\n  ~/prefix\r\n"
		pipInstall = `python3 -m pip install greeter; greeter`
		uvInstall  = `uv pip install greeter; greeter`
		cargoFile  = "[source.crates-io]\nreplace-with = 'own'\n[registry]\nglobal-credential-providers = ['cargo:token']\n"
		cargoLock  = `printf '[dependencies]\ngreeter = "1"\n' >>Cargo.toml; cargo generate-lockfile`
	)
	project := map[string]string{
		"Cargo.toml": "[package]\nname = 'app'\nversion = '0.1.0'\n", "src/lib.rs": "",
		"pom.xml": `<project><modelVersion>4.0.0</modelVersion><artifactId>app</artifactId>
			<parent><groupId>sample</groupId><artifactId>parent</artifactId><version>1</version></parent></project>`,
	}
	for name, c := range map[string]struct {
		needs, script string
		files         map[string]string
		env           []string
	}{
		"npm's file": {
			needs: "npm", script: `npm view greeter version`, env: []string{"MIRROR_KEY=TOKEN"},
			files: map[string]string{".npmrc": "\uFEFFregistry=http://MIRROR/\n//MIRROR/:_authToken=${MIRROR_KEY}\n"},
		},
		"npm's variables": {
			needs: "npm", script: `npm view greeter version`,
			env: []string{"npm_config_registry=http://MIRROR/", "npm_config_//MIRROR/:_authToken=TOKEN"},
		},
		"pip's file":     {script: pipInstall, files: map[string]string{".config/pip/pip.conf": pipFile}},
		"pip's old file": {script: pipInstall, files: map[string]string{".pip/pip.conf": pipFile}},
		"pip's named file": {
			script: pipInstall, files: map[string]string{"named.conf": pipFile}, env: []string{"PIP_CONFIG_FILE=~/named.conf"},
		},
		"pip's variables": {script: pipInstall, env: []string{"PIP_INDEX_URL=" + index, "PIP_TARGET=~/target"}},
		"uv's file": {
			needs: "uv", script: uvInstall,
			files: map[string]string{".config/uv/uv.toml": "[[index]]\nurl = '" + index + "'\ndefault = true\n[pip]\ntarget = 'elsewhere'\n"},
		},
		"uv's variables": {
			needs: "uv", script: uvInstall,
			env: []string{"UV_DEFAULT_INDEX=own=http://MIRROR/simple", "UV_INDEX_OWN_USERNAME=me", "UV_INDEX_OWN_PASSWORD=TOKEN"},
		},
		"cargo's files": {needs: "cargo", script: cargoLock, files: map[string]string{
			".cargo/config.toml":      cargoFile + "[registries.own]\nindex = 'sparse+http://MIRROR/'\n",
			".cargo/credentials.toml": "[registries.own]\ntoken = 'Bearer TOKEN'\n",
		}},
		"cargo's variables": {
			needs: "cargo", script: cargoLock, files: map[string]string{".cargo/config.toml": cargoFile},
			env: []string{"CARGO_REGISTRIES_OWN_INDEX=sparse+http://MIRROR/", "CARGO_REGISTRIES_OWN_TOKEN=TOKEN"},
		},
		"Maven's file": {
			needs: "mvn", script: `mvn -B validate`, env: []string{"MIRROR_KEY=TOKEN", "MAVEN_OPTS=-XX:TieredStopAtLevel=1"},
			files: map[string]string{".m2/repository/.keep": "", ".m2/settings.xml": `<?xml version="1.0" encoding="ISO-8859-1"?>
				<settings xmlns="http://maven.apache.org/SETTINGS/1.0.0">
				<servers><server><id>own</id><username>me</username><password>${env.MIRROR_KEY}</password></server></servers>
				<mirrors><mirror><id>own</id><mirrorOf>*</mirrorOf><url>http://MIRROR/</url></mirror></mirrors></settings>`},
		},
	} {
		t.Run(name, func(t *testing.T) {
			testneed.Programs(t, strings.Fields("python3 "+c.needs)...)
			home := newUser(t)
			address, served := mirror(t)
			fill := strings.NewReplacer("MIRROR_KEY", "MIRROR_KEY", "_TOKEN", "_TOKEN", "MIRROR", address, "TOKEN", mirrorToken, "=~", "="+home).Replace
			for name, text := range c.files {
				scenariotest.WriteFile(t, home, name, fill(text))
			}
			for _, pair := range c.env {
				name, value, _ := strings.Cut(fill(pair), "=")
				t.Setenv(name, value)
			}
			watch(t, home)
			w := openWith(t, project)
			succeed(t, w, c.script)
			if served.Load() == 0 {
				t.Error("the mirror was not used")
			}
			if !slices.Contains(Credentials(all.Languages.Tools()), mirrorToken) {
				t.Errorf("the token is not among %q", Credentials(all.Languages.Tools()))
			}
		})
	}
}

func TestCredentials(t *testing.T) {
	encoded := base64.StdEncoding.EncodeToString
	home := newUser(t)
	scenariotest.Must(t, writeFiles(home, map[string]string{
		".npmrc": "//a.test/:_auth=" + encoded([]byte("me:secret-1")) + "\n//b.test/:_password=\"" + encoded([]byte("secret-2")) +
			"\"\r\n; //c.test/:_authToken = secret-3 ; old\nalways-auth=public-1\n//b.test/:username=public-2\n",
		".pip/pip.conf":           "[global]\nextra-index-url =\n  https://secret-4@a.test\n  https://public-3:secret%2D5@public-4.test/a@b\n",
		".cargo/credentials.toml": "registries = { a = { token = \"secret\\u002D6\" } }\n",
		".cargo/config.toml":      "[registry]\ncredential-provider = 'public-5'\n[broken\ntoken = 'secret-7'\n",
		".m2/settings.xml": `<settings><servers><server><id>public-6</id><password><![CDATA[secret-8]]></password><configuration>
			<httpHeaders><property><name>public-7</name><value>Bearer secret-9</value></property></httpHeaders>
			</configuration></server></servers></settings>`,
		"go.env": "GOPROXY=https://me:secret-a@a.test,https://public-8.test\n",
	}))
	t.Setenv("GOENV", home+"/go.env")
	t.Setenv("http_proxy", "me:secret-b@127.0.0.1:1")
	t.Setenv("MAVEN_OPTS", "-Dhttp.proxyPassword=secret-c -Dhttp.proxyHost=public-9")
	t.Setenv("UV_INDEX", "https://secret-d-as-the-name:x@a.test")
	hide := redact.New(Credentials(all.Languages.Tools())).Text
	for secret := range strings.FieldsSeq("1 2 3 4 5 6 7 8 9 a b c d-as-the-name") {
		if got := hide("secret-" + secret); got != "***" {
			t.Errorf("%s shows", got)
		}
	}
	if public := "public-1 public-2 public-3 public-4 public-5 public-6 public-7 public-8 public-9 " + os.Getenv("PATH"); hide(public) != public {
		t.Errorf("too much is hidden: %s", hide(public))
	}
}
