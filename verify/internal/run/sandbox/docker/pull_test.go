//go:build unix

package docker

import (
	"archive/tar"
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

// serveImage starts a registry on loopback with one image, tiny:1, and returns its address. While refusals is above
// zero, it answers as Docker Hub does at its rate limit.
func serveImage(t *testing.T, refusals *atomic.Int32) string {
	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	routes := http.NewServeMux()
	serve := func(path, mediaType string, data []byte) string {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(data))
		routes.HandleFunc(strings.Replace(path, "DIGEST", digest, 1), func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", mediaType)
			_, _ = w.Write(data)
		})
		return fmt.Sprintf(`{"mediaType":%q,"digest":%q,"size":%d}`, mediaType, digest, len(data))
	}
	var layer bytes.Buffer
	files := tar.NewWriter(&layer)
	scenariotest.Must(t, errors.Join(files.WriteHeader(&tar.Header{Name: rand.Text()}), files.Close()))
	config := fmt.Appendf(nil, `{"os":"linux","architecture":%q,"rootfs":{"type":"layers","diff_ids":["sha256:%x"]}}`,
		runtime.GOARCH, sha256.Sum256(layer.Bytes()))
	serve("/v2/{$}", "application/json", []byte("{}"))
	serve("/v2/tiny/manifests/", manifestType, fmt.Appendf(nil, `{"schemaVersion":2,"mediaType":%q,"config":%s,"layers":[%s]}`,
		manifestType,
		serve("/v2/tiny/blobs/DIGEST", "application/vnd.oci.image.config.v1+json", config),
		serve("/v2/tiny/blobs/DIGEST", "application/vnd.oci.image.layer.v1.tar", layer.Bytes())))
	refuse := func(w http.ResponseWriter, status int, code string) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"errors":[{"code":%q,"message":"refused"}]}`, code)
	}
	routes.HandleFunc("/v2/absent/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusNotFound, "MANIFEST_UNKNOWN") })
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if refusals.Load() > 0 && strings.Contains(r.URL.Path, "/manifests/") {
			refuse(w, http.StatusTooManyRequests, "TOOMANYREQUESTS")
			return
		}
		routes.ServeHTTP(w, r)
	}))
	t.Cleanup(registry.Close)
	return registry.Listener.Addr().String()
}

func TestPullsAMissingImageOnce(t *testing.T) {
	t.Parallel()
	var progress []string
	config := Config{Image: serveImage(t, new(atomic.Int32)) + "/tiny:1", Progress: func(line string) { progress = append(progress, line) }}
	s := connect(t, config)
	if !slices.Contains(progress, "pulling "+config.Image) {
		t.Errorf("got progress %q", progress)
	}
	progress = nil
	if connect(t, config); progress != nil {
		t.Errorf("got progress %q for an image that is there", progress)
	}
	_, err := s.engine.ImageRemove(t.Context(), config.Image, client.ImageRemoveOptions{})
	scenariotest.Must(t, err)
}

func TestNoImage(t *testing.T) {
	t.Parallel()
	testneed.Image(t, image)
	name := serveImage(t, new(atomic.Int32)) + "/absent:1"
	progress := func(line string) {
		if strings.Contains(line, " again ") {
			t.Errorf("an absent image is tried again: %s", line)
		}
	}
	if _, err := New(t.Context(), Config{Image: name, Progress: progress}); !errors.Is(err, ErrNoImage) || !strings.Contains(err.Error(), name) {
		t.Errorf("got error %v", err)
	}
}

func TestAPullIsTriedThreeTimes(t *testing.T) {
	t.Parallel()
	testneed.Image(t, image)
	for _, failures := range []int32{2, 3} {
		t.Run(fmt.Sprint(failures, " failures"), func(t *testing.T) {
			t.Parallel()
			var refusals atomic.Int32
			refusals.Store(failures)
			name := serveImage(t, &refusals) + "/tiny:1"
			// The engine makes several requests for one pull, so the failures are counted here.
			s, err := New(t.Context(), Config{Image: name, Progress: func(line string) {
				if strings.Contains(line, " again ") {
					refusals.Add(-1)
				}
			}})
			if failures == 3 {
				if !errors.Is(err, ErrNoImage) || !strings.Contains(err.Error(), "toomanyrequests") {
					t.Errorf("got error %v", err)
				}
				return
			}
			scenariotest.Must(t, err)
			_, err = s.engine.ImageRemove(t.Context(), name, client.ImageRemoveOptions{})
			scenariotest.Must(t, errors.Join(err, s.Close()))
		})
	}
}
