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
	"testing"

	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/internal/scenario/scenariotest"
	"github.com/proofmark/proofmark/internal/testneed"
)

// serveImage starts a registry on loopback with one image, tiny:1, and returns its address.
func serveImage(t *testing.T) string {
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
	registry := httptest.NewServer(routes)
	t.Cleanup(registry.Close)
	return registry.Listener.Addr().String()
}

func TestPullsAMissingImageOnce(t *testing.T) {
	t.Parallel()
	var progress []string
	config := Config{Image: serveImage(t) + "/tiny:1", Progress: func(line string) { progress = append(progress, line) }}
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
	name := serveImage(t) + "/absent:1"
	if _, err := New(t.Context(), Config{Image: name}); !errors.Is(err, ErrNoImage) || !strings.Contains(err.Error(), name) {
		t.Errorf("got error %v", err)
	}
}
