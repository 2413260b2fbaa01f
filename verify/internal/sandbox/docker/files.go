package docker

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/containerd/errdefs"
	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/verify/internal/sandbox"
)

// removeFunction takes a path and its parents. It runs inside the container, since the API cannot remove a file.
const removeFunction = `cd ` + top + `
real() { [ -d "$1" ] && [ ! -L "$1" ]; }
remove() {
  target=$1; shift
  for parent; do
    real "$parent" || return 0
    [ -w "$parent" ] || chmod u+w "$parent"
  done
  if real "$target"; then chmod -R u+rwx "$target"; fi
  rm -rf "$target"
}
`

func (w *workspace) Write(ctx context.Context, files []sandbox.File) error {
	edits, err := sandbox.Edits(top, files)
	if err != nil {
		return err
	}
	var removals []string
	for ; len(edits) > 0 && edits[0].Remove; edits = edits[1:] {
		elements := edits[0].Elements
		removals = append(removals, "remove "+quote(path.Join(elements...))+" "+quote(sandbox.Parents(elements)...))
	}
	if len(removals) > 0 {
		if _, err := w.chore(ctx, removeFunction+strings.Join(removals, "\n")); err != nil {
			return fmt.Errorf("removing files in the container: %w", err)
		}
	}
	date, err := w.clock.Date(ctx, edits)
	if err != nil || len(edits) == 0 {
		return err
	}
	return w.upload(ctx, func(a archive) error { return a.addWrites(edits, date) })
}

func (w *workspace) Collect(ctx context.Context, dir string, limit int64) ([]sandbox.File, error) {
	elements, err := sandbox.Locate(top, dir)
	if err != nil {
		return nil, err
	}
	files, err := w.download(ctx, elements, limit)
	if err != nil && !errdefs.IsNotFound(err) {
		return nil, fmt.Errorf("copying %q out of the container: %w", dir, err)
	}
	if err != nil {
		// The engine answers alike for an absent folder and an absent container.
		if _, err := w.box.engine.ContainerInspect(ctx, w.container, client.ContainerInspectOptions{}); err != nil {
			return nil, fmt.Errorf("inspecting the container: %w", err)
		}
	}
	for i, file := range files {
		files[i].Data = []byte(w.box.redactor.Redact(string(file.Data)))
	}
	return files, nil
}

func (w *workspace) download(ctx context.Context, elements []string, limit int64) ([]sandbox.File, error) {
	for _, parent := range sandbox.Parents(elements) {
		found, err := w.box.engine.ContainerStatPath(ctx, w.container, client.ContainerStatPathOptions{Path: path.Join(top, parent)})
		if err != nil || !found.Stat.Mode.IsDir() {
			return nil, err
		}
	}
	dir := path.Join(top, path.Join(elements...))
	copied, err := w.box.engine.CopyFromContainer(ctx, w.container, client.CopyFromContainerOptions{SourcePath: dir})
	if err != nil {
		return nil, err
	}
	defer copied.Content.Close()
	return regularFiles(tar.NewReader(copied.Content), path.Dir(dir), limit)
}

func regularFiles(entries *tar.Reader, parent string, limit int64) ([]sandbox.File, error) {
	var files []sandbox.File
	contents := map[string][]byte{}
	for {
		header, err := entries.Next()
		if errors.Is(err, io.EOF) {
			return files, nil
		}
		if err != nil {
			return nil, err
		}
		data, found := contents[header.Linkname]
		found = found && header.Typeflag == tar.TypeLink
		if header.Typeflag == tar.TypeReg && header.Size <= limit {
			if data, err = io.ReadAll(entries); err != nil {
				return nil, err
			}
			contents[header.Name], found = data, true
		}
		if found && int64(len(data)) <= limit {
			limit -= int64(len(data))
			files = append(files, sandbox.File{Path: path.Join(parent, header.Name), Data: data, Mode: fs.FileMode(header.Mode).Perm()})
		}
	}
}
