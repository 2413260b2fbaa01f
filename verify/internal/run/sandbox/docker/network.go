package docker

import (
	"encoding/pem"
	"fmt"
	"net"
	"net/url"
	"os"
	"slices"
	"strings"
)

const certificatesFile = "certificates.pem"

// proxies returns this machine's proxy variables as NAME=value pairs. An address with a user or password is passed on
// only if the policy names its variable, since the pull request's code can read it.
func proxies(policy []string, network string, progress func(string)) []string {
	var env []string
	proxied := false
	for _, upper := range []string{"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"} {
		for _, name := range []string{upper, strings.ToLower(upper)} {
			switch address := os.Getenv(name); {
			case slices.ContainsFunc(policy, func(pair string) bool { return strings.HasPrefix(pair, name+"=") }):
				proxied = true
			case address == "", isLoopback(address) && network != "host":
			case strings.Contains(address, "@"):
				progress(name + " holds credentials, so commands get it only if the policy's `env` names it")
			default:
				env, proxied = append(env, name+"="+address), true
			}
		}
	}
	if !proxied {
		return nil
	}
	// The proxy cannot reach a server that a test starts.
	direct := []string{"localhost", "127.0.0.1", "::1", os.Getenv("NO_PROXY"), os.Getenv("no_proxy")}
	list := strings.Join(slices.Compact(slices.DeleteFunc(direct, func(hosts string) bool { return hosts == "" })), ",")
	return append(env, "NO_PROXY="+list, "no_proxy="+list)
}

// isLoopback says whether a proxy's address, which may lack its scheme, would lead a container to itself.
func isLoopback(address string) bool {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	return err == nil && (parsed.Hostname() == "localhost" || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// certificates returns those in the file that SSL_CERT_FILE names, without any key that it also holds.
func certificates() (found []byte) {
	rest, _ := os.ReadFile(os.Getenv("SSL_CERT_FILE")) // Go's own client passes over a missing file too.
	for block, rest := pem.Decode(rest); block != nil; block, rest = pem.Decode(rest) {
		if block.Type == "CERTIFICATE" {
			found = append(found, pem.EncodeToMemory(block)...)
		}
	}
	return found
}

// trust returns the variables that lead tools to the certificates, and a script that adds those which the image trusts.
func trust(toolVariables []string) (env []string, script string) {
	const bundle = top + "/" + certificatesFile
	files := "/etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt"
	for _, name := range append([]string{"SSL_CERT_FILE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO"}, toolVariables...) {
		env, files = append(env, name+"="+bundle), files+` "$`+name+`"`
	}
	return env, fmt.Sprintf("for file in %s; do [ ! -r \"$file\" ] || { cat \"$file\"; echo; } >>%s; done\n", files, bundle)
}
