package change

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// fetchTimeout limits the fetch of one submodule, and that of all Git LFS files.
const fetchTimeout = 10 * time.Minute

// Origin is the repository's address, with a token for its server. The zero value means a user's own clone, whose
// remote "origin" and git settings are used instead.
type Origin struct {
	URL, Token string
}

// remote is where a repository is fetched from.
type remote struct {
	url string
	// trusted says that the base has this address. Any other is the pull request's text, and gets no credential.
	trusted bool
}

// OriginURL is the address that the repository came from.
func (c *Checkouts) OriginURL(ctx context.Context) (string, error) {
	if c.origin.URL != "" {
		return c.origin.URL, nil
	}
	repo := c.change.Repo
	// Like git, take a repository without a remote for its own origin.
	return repo.git.run(ctx, "config", "--default", strings.TrimSuffix(filepath.ToSlash(repo.commonDir), "/.git"), "--get", "remote.origin.url")
}

// serves says whether an address is on the origin's own server.
func (o Origin) serves(address string) bool {
	own, err := url.Parse(o.URL)
	return err == nil && own.Host != "" && strings.HasPrefix(strings.ToLower(address), strings.ToLower(own.Scheme+"://"+own.Host+"/"))
}

func (o Origin) authorization() string {
	return "Basic " + base64.StdEncoding.EncodeToString([]byte("x-access-token:"+o.Token))
}

var sshAddress = regexp.MustCompile(`^(?:ssh://[\w-]+@([\w.-]+)(?::\d+)?/|[\w-]+@([\w.-]+):/?)(.+)$`)

// resolve makes a submodule's address absolute, as git does. The origin's server has a token but no SSH key, so its
// SSH addresses become web addresses.
func (o Origin) resolve(parent, address string) string {
	if strings.HasPrefix(address, "./") || strings.HasPrefix(address, "../") {
		parent, separator := strings.TrimRight(parent, "/"), "/"
		for strings.HasPrefix(address, "./") || strings.HasPrefix(address, "../") {
			var step string
			step, address, _ = strings.Cut(address, "/")
			if last := strings.LastIndexAny(parent, "/:"); step == ".." && last >= 0 {
				parent, separator = parent[:last], parent[last:last+1]
			}
		}
		address = parent + separator + address
	}
	own, err := url.Parse(o.URL)
	if parts := sshAddress.FindStringSubmatch(address); err == nil && parts != nil && strings.EqualFold(parts[1]+parts[2], own.Hostname()) {
		return own.Scheme + "://" + own.Host + "/" + parts[3]
	}
	return address
}

// fetcher returns a git that may reach the remote, with the credentials that are due to it.
func (o Origin) fetcher(dir string, from remote) (git, error) {
	// A stalled transfer fails instead of hanging the check.
	g := git{dir: dir, isolated: true, env: []string{"GIT_HTTP_LOW_SPEED_LIMIT=1", "GIT_HTTP_LOW_SPEED_TIME=120"}}
	switch {
	case from.trusted && o.URL == "":
		g.isolated, g.env = false, append(g.env, "GIT_ALLOW_PROTOCOL=https:http:ssh:git:file")
	case o.serves(from.url):
		// After a redirect git would send the token to the new address.
		g.env = append(g.env, "GIT_ALLOW_PROTOCOL=https:http", "GIT_CONFIG_KEY_0=http.followRedirects", "GIT_CONFIG_VALUE_0=false")
		if from.trusted {
			g.env = append(g.env, "GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_1=http.extraHeader", "GIT_CONFIG_VALUE_1=Authorization: "+o.authorization())
		} else {
			g.env = append(g.env, "GIT_CONFIG_COUNT=1")
		}
	case strings.HasPrefix(from.url, "https://"):
		g.env = append(g.env, "GIT_ALLOW_PROTOCOL=https")
	default:
		return git{}, errors.New("only https addresses are fetched; give one in .gitmodules")
	}
	return g, nil
}

// fetch brings one commit, without its history, into a repository of its own.
func (c *Checkouts) fetch(ctx context.Context, from remote, commit string) (*Tree, error) {
	dir, err := c.tempPath(fmt.Sprint("module-", len(c.modules)))
	if err != nil {
		return nil, err
	}
	fetcher, err := c.origin.fetcher(dir, from)
	if err != nil {
		return nil, err
	}
	if err := (git{dir: c.temp.Path, isolated: true}).create(ctx, "--bare", dir); err != nil {
		return nil, err
	}
	fetcher.options = []string{"--git-dir", dir}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	_, err = fetcher.run(ctx, "fetch", "--quiet", "--depth=1", "--no-tags", "--no-auto-gc", "--no-write-fetch-head", "--", from.url, commit)
	switch {
	case err == nil:
		return openCommit(ctx, dir, commit)
	case from.trusted:
		return nil, fmt.Errorf("%w; check that the commit is pushed, and that the credentials may read it", err)
	}
	return nil, fmt.Errorf("%w; an address that the base lacks gets no credentials, so a private submodule has to be on the base first", err)
}

// openCommit opens the repository at gitDir if it has the commit.
func openCommit(ctx context.Context, gitDir, commit string) (*Tree, error) {
	if _, err := os.Stat(gitDir); err != nil {
		return nil, err
	}
	repo, err := openAt(gitDir, gitDir)
	if err != nil {
		return nil, err
	}
	tree, err := repo.Resolve(ctx, commit)
	if err != nil {
		return nil, errors.Join(err, repo.Close())
	}
	return tree, nil
}

var password = regexp.MustCompile(`://[^/]*@`)

// String is the address without any credential that it holds.
func (r remote) String() string {
	return password.ReplaceAllString(r.url, "://")
}
