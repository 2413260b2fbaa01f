package change

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
)

const (
	// maxDownloadSize bounds the Git LFS files of all checkouts together.
	maxDownloadSize = 2 << 30
	// batchSize is the most objects that GitHub takes in one request.
	batchSize    = 100
	lfsMediaType = "application/vnd.git-lfs+json"
)

// batch is both the request and the answer of the Git LFS batch API.
type batch struct {
	Operation string        `json:"operation"`
	Objects   []batchObject `json:"objects"`
}

type batchObject struct {
	lfsObject
	Actions struct {
		Download struct {
			Href   string            `json:"href"`
			Header map[string]string `json:"header"`
		} `json:"download"`
	} `json:"actions,omitzero"`
	Error struct {
		Message string `json:"message"`
	} `json:"error,omitzero"`
}

// Download fetches the content of the Pointers for later checkouts. It asks only the origin's own server, never one
// that a .lfsconfig names.
func (c *Checkouts) Download(ctx context.Context) error {
	wanted := map[remote][]batchObject{}
	var total int64
	for _, p := range c.pointers {
		if !c.origin.serves(p.remote.url) {
			return fmt.Errorf("this clone lacks the content of %q; run `git lfs fetch` for the base and the head", p.path)
		}
		if total += p.Size; total > maxDownloadSize {
			return fmt.Errorf("they are larger than the limit of %d GiB", maxDownloadSize>>30)
		}
		wanted[p.remote] = append(wanted[p.remote], batchObject{lfsObject: p.lfsObject})
	}
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	for from, objects := range wanted {
		for some := range slices.Chunk(objects, batchSize) {
			if err := c.downloadBatch(ctx, from, some); err != nil {
				return fmt.Errorf("downloading from %q: %w", from, err)
			}
		}
	}
	clear(c.pointers)
	return nil
}

func (c *Checkouts) downloadBatch(ctx context.Context, from remote, objects []batchObject) error {
	request, err := json.Marshal(batch{"download", objects})
	if err != nil {
		return err
	}
	header := map[string]string{"Accept": lfsMediaType, "Content-Type": lfsMediaType}
	if from.trusted {
		header["Authorization"] = c.origin.authorization()
	}
	endpoint := strings.TrimSuffix(strings.TrimRight(from.url, "/"), ".git") + ".git/info/lfs/objects/batch"
	body, err := send(ctx, http.MethodPost, endpoint, header, request)
	if err != nil {
		return err
	}
	defer body.Close()
	var answer batch
	if err := json.NewDecoder(io.LimitReader(body, MaxFileSize)).Decode(&answer); err != nil {
		return err
	}
	offers := map[string]batchObject{}
	for _, offer := range answer.Objects {
		offers[offer.ID] = offer
	}
	for _, object := range objects {
		if err := c.downloadObject(ctx, object.lfsObject, offers[object.ID]); err != nil {
			return fmt.Errorf("the object %.12s: %w", object.ID, err)
		}
	}
	return nil
}

func (c *Checkouts) downloadObject(ctx context.Context, object lfsObject, offer batchObject) error {
	link := offer.Actions.Download
	if link.Href == "" {
		return fmt.Errorf("%s; push it with `git lfs push`", cmp.Or(offer.Error.Message, "the server does not have it"))
	}
	body, err := send(ctx, http.MethodGet, link.Href, link.Header, nil)
	if err != nil {
		return err
	}
	defer body.Close()
	name, err := c.tempPath(object.ID)
	if err != nil {
		return err
	}
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	digest := sha256.New()
	_, err = io.Copy(io.MultiWriter(file, digest), io.LimitReader(body, object.Size))
	if err == nil && hex.EncodeToString(digest.Sum(nil)) != object.ID {
		err = errors.New("the server sent other content")
	}
	return errors.Join(err, file.Close())
}

// send returns the body of a successful answer. Its errors leave out the address, which may be signed.
func send(ctx context.Context, method, address string, header map[string]string, body []byte) (io.ReadCloser, error) {
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	for name, value := range header {
		request.Header.Set(name, value)
	}
	var client http.Client
	if method == http.MethodPost {
		// The token must not follow a redirect.
		client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	}
	response, err := client.Do(request)
	if failure, failed := errors.AsType[*url.Error](err); failed {
		return nil, failure.Err
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	return response.Body, nil
}
