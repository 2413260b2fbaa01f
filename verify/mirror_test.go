//go:build unix

package verify_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario"
	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify"
)

func TestTheUsersMirrorIsUsedAndItsTokenIsNotShown(t *testing.T) {
	testneed.Programs(t, "npm")
	const token = "mirror-t0ken"
	mirror := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer "+token {
			fmt.Fprint(w, `{"name": "greeter", "dist-tags": {"latest": "7.8.9"}, "versions": {"7.8.9": {"name": "greeter", "version": "7.8.9"}}}`)
		}
	}))
	defer mirror.Close()
	home := t.TempDir()
	scenariotest.WriteFile(t, home, ".npmrc", fmt.Sprintf("registry=%s\n//%s/:_authToken=%s\n", mirror.URL, mirror.Listener.Addr(), token))
	scenariotest.WriteFile(t, home, ".pip/pip.conf", "[global]\nindex-url = http://me:pip-t0ken@127.0.0.1:1\n")
	scenariotest.WriteFile(t, home, ".cargo/credentials.toml", "[registry]\ntoken = 'cargo-t0ken'\n")
	scenariotest.WriteFile(t, home, ".m2/settings.xml", "<settings><servers><server><password>maven-t0ken</password></server></servers></settings>")
	scenariotest.WriteFile(t, home, ".config/go/telemetry/mode", "off")
	repo := scenariotest.BuildText(t, `-- @commit main: Start --
-- .github/proofmark.yml --
evidence: optional
test: npm view greeter version; cat ~/.npmrc ~/.pip/pip.conf ~/.cargo/credentials.toml ~/.m2/settings.xml; echo $UV_INDEX; false
-- @commit pr: Add a script --
-- look.sh --
true
`)
	t.Setenv("PYENV_ROOT", cmp.Or(os.Getenv("PYENV_ROOT"), os.Getenv("HOME")+"/.pyenv"))
	t.Setenv("HOME", home)
	t.Setenv("UV_INDEX", "http://uv-t0ken@127.0.0.1:1")
	for _, name := range []string{"CARGO_HOME", "XDG_CONFIG_HOME", "npm_config_registry", "NPM_CONFIG_REGISTRY", "NPM_CONFIG_USERCONFIG"} {
		t.Setenv(name, "")
	}
	result := verify.Verify(t.Context(), verify.Options{Repo: repo, Base: scenario.Base, Head: scenario.Head, Depth: "replay"})
	shown, err := json.Marshal(result)
	scenariotest.Must(t, err)
	for _, want := range []string{"7.8.9", "_authToken=***", "index-url = http://me:***@", "token = '***'", `password\u003e***`} {
		if !strings.Contains(string(shown), want) || strings.Contains(string(shown), "t0ken") {
			t.Fatalf("want %s and no token in %s", want, shown)
		}
	}
}
