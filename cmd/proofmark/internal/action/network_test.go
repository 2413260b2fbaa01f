//go:build linux

package action

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/proofmark/proofmark/report/github"
)

// privateServer is a name that only the test's proxy can resolve.
const privateServer = "github.invalid"

// behindProxy serves the origin as privateServer under a certificate of its own, through a proxy with a password.
func behindProxy(t *testing.T, origin string) (proxyURL, certificateFile string) {
	t.Helper()
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{privateServer}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = privateServer
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	certificateFile = filepath.Join(t.TempDir(), "ca.pem")
	must(t, os.WriteFile(certificateFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))

	target, err := url.Parse(origin)
	must(t, err)
	front := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(target))
	front.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}}
	front.Config.ErrorLog = log.New(io.Discard, "", 0)
	front.StartTLS()
	t.Cleanup(front.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Set("Authorization", r.Header.Get("Proxy-Authorization"))
		if _, password, _ := r.BasicAuth(); password != "proxy-password" {
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		far, err := new(net.Dialer).DialContext(r.Context(), "tcp", front.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			return
		}
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(far, near) }()
		_, _ = io.Copy(near, far)
	}))
	t.Cleanup(proxy.Close)
	return "http://ci:proxy-password@" + proxy.Listener.Addr().String(), certificateFile
}

// Go reads the proxy and the certificates once, so each job is a process of its own.
func TestAProxyAndAPrivateAuthority(t *testing.T) {
	if os.Getenv("GITHUB_SERVER_URL") == "https://"+privateServer {
		patience := github.PatienceOf(t.Context())
		patience.Pause = time.Millisecond
		os.Exit(Run(github.WithPatience(t.Context(), patience), os.Getenv, os.Stdout))
	}
	j := newJob(t, static, false)
	proxy, authority := behindProxy(t, j.server.URL)
	j.env["GITHUB_SERVER_URL"], j.env["GITHUB_API_URL"] = "https://"+privateServer, "https://"+privateServer+"/api/v3"
	for want, variables := range map[string][]string{
		"Proofmark: pass":               {"https_proxy=" + proxy, "SSL_CERT_FILE=" + authority, "GIT_SSL_CAINFO=" + authority},
		"unknown authority":             {"https_proxy=" + proxy},
		"Proxy Authentication Required": {"https_proxy=" + strings.Replace(proxy, "password", "password-of-old", 1)},
	} {
		j.env["GITHUB_STEP_SUMMARY"] = filepath.Join(t.TempDir(), "summary")
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
		command.Env = append([]string{"PATH=" + os.Getenv("PATH")}, variables...)
		for name, value := range j.env {
			command.Env = append(command.Env, name+"="+value)
		}
		printed, _ := command.CombinedOutput()
		shown := string(printed) + j.read(j.env["GITHUB_STEP_SUMMARY"])
		if !strings.Contains(shown, want) || strings.Contains(shown, "proxy-password") {
			t.Errorf("want %q and no password, got:\n%s", want, shown)
		}
	}
}

func TestGitDoesNotRepeatAProxysPassword(t *testing.T) {
	t.Setenv("no_proxy", "")
	t.Setenv("NO_PROXY", "")
	t.Setenv("https_proxy", "http://ci:proxy-password@127.0.0.1:no-port")
	repo, err := step{}.newRepository(t.Context(), t.TempDir())
	must(t, err)
	_, err = repo.git(t.Context(), "", "ls-remote", "https://"+privateServer+"/a.git")
	if err == nil || strings.Contains(err.Error(), "proxy-password") || !strings.Contains(err.Error(), "proxy") {
		t.Errorf("got error %v", err)
	}
}
