//go:build unix

package docker

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

func TestProxiesReachCommands(t *testing.T) {
	const private = "http://ci:proxy-password@proxy.invalid:3128"
	for name, value := range map[string]string{
		"HTTP_PROXY": "proxy.invalid:3128", "http_proxy": "http://127.0.0.1:3128", "HTTPS_PROXY": private, "https_proxy": private,
		"ALL_PROXY": "", "all_proxy": "", "NO_PROXY": "db", "no_proxy": "db",
	} {
		t.Setenv(name, value)
	}
	var progress string
	w := open(t, connect(t, Config{Image: image, Env: []string{"https_proxy=" + private}, Progress: func(line string) { progress += line }}))
	setUp(t, w, `echo "$HTTP_PROXY|$http_proxy|$HTTPS_PROXY|$https_proxy|$no_proxy"`, "proxy.invalid:3128|||"+private+"|localhost,127.0.0.1,::1,db\n")
	if !strings.HasPrefix(progress, "HTTPS_PROXY holds credentials") || strings.Contains(progress, "proxy-password") {
		t.Errorf("got progress %q", progress)
	}
}

func TestToolsTrustThisMachinesCertificates(t *testing.T) {
	testneed.Image(t, toolchains)
	// The server only lends its certificate to one that runs in the container.
	lender := httptest.NewTLSServer(http.NotFoundHandler())
	lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	scenariotest.Must(t, err)
	pair := slices.Concat(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw}))
	file := filepath.Join(t.TempDir(), "pair.pem")
	scenariotest.Must(t, os.WriteFile(file, pair, 0o600))

	const script = `node -e 'const pair = require("fs").readFileSync("pair.pem")
		require("https").createServer({key: pair, cert: pair}, (_, answer) => answer.end()).listen(8443, "127.0.0.1", () => require("fs").writeFileSync("up", ""))' &
		until [ -f up ]; do kill -0 $!; sleep 0.05; done
		url=https://127.0.0.1:8443/
		if curl -s $url; then echo curl; fi
		if git ls-remote $url; then echo git; fi
		if node -e "require('https').get('$url', () => process.exit())"; then echo node; fi
		if python3 -c "import urllib.request as r; r.urlopen('$url')"; then echo python; fi
		[ -z "$SSL_CERT_FILE" ] || { grep -c PRIVATE "$SSL_CERT_FILE" || grep -qF "$(sed -n 2p /etc/ssl/certs/ca-certificates.crt)" "$SSL_CERT_FILE"; }`
	for trusted, want := range map[string]string{file: "curl\ngit\nnode\npython\n0\n", "": ""} {
		t.Setenv("SSL_CERT_FILE", trusted)
		w := open(t, connect(t, Config{Image: toolchains}))
		scenariotest.Must(t, w.Write(t.Context(), []sandbox.File{{Path: w.Dir() + "/pair.pem", Data: pair}}))
		setUp(t, w, script, want)
	}
}
