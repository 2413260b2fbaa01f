package docker

import (
	"archive/tar"
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"github.com/moby/moby/client"

	"github.com/proofmark/proofmark/verify/internal/run/sandbox"
)

// upload streams what pack adds into the container.
func (w *workspace) upload(ctx context.Context, pack func(archive) error) error {
	reader, writer := io.Pipe()
	packed := make(chan error, 1)
	go func() {
		buffered := bufio.NewWriterSize(writer, 256<<10)
		a := archive{tar.NewWriter(buffered), w.box.owner}
		err := errors.Join(pack(a), a.out.Close(), buffered.Flush())
		writer.CloseWithError(err)
		packed <- err
	}()
	_, err := w.box.engine.CopyToContainer(ctx, w.container, client.CopyToContainerOptions{
		DestinationPath: "/", Content: reader,
	})
	_ = reader.Close()
	if packErr := <-packed; err == nil && !errors.Is(packErr, io.ErrClosedPipe) {
		err = packErr
	}
	if err != nil {
		return fmt.Errorf("copying files into the container: %w", err)
	}
	return nil
}

// archive is a tar stream of files below the workspace's top that belong to the image's user.
type archive struct {
	out   *tar.Writer
	owner owner
}

func (a archive) begin(name string, mode fs.FileMode, header tar.Header) error {
	header.Name, header.Mode = path.Join(top, name)[1:], int64(mode.Perm())
	header.Uid, header.Gid = a.owner.uid, a.owner.gid
	header.Format = tar.FormatPAX // The others round times to seconds.
	return a.out.WriteHeader(&header)
}

func (a archive) addFolder(name string, date time.Time) error {
	return a.begin(name, 0o755, tar.Header{Typeflag: tar.TypeDir, ModTime: date})
}

func (a archive) addWorkspace(checkout string, certificates []byte) error {
	for _, folder := range []string{".", sandbox.CheckoutFolder, sandbox.ScratchFolder, sandbox.HomeFolder, tempFolder} {
		if err := a.addFolder(folder, time.Now()); err != nil {
			return err
		}
	}
	if certificates != nil {
		if err := a.begin(certificatesFile, 0o644, tar.Header{Size: int64(len(certificates)), ModTime: time.Now()}); err != nil {
			return err
		}
		if _, err := a.out.Write(certificates); err != nil {
			return err
		}
	}
	return filepath.WalkDir(checkout, func(source string, entry fs.DirEntry, err error) error {
		if err != nil || source == checkout {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return a.addFile(sandbox.CheckoutFolder+filepath.ToSlash(source[len(checkout):]), source, info)
	})
}

func (a archive) addFile(name, source string, info fs.FileInfo) error {
	switch {
	case info.IsDir():
		return a.begin(name, info.Mode(), tar.Header{Typeflag: tar.TypeDir, ModTime: info.ModTime()})
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(source)
		if err != nil {
			return err
		}
		return a.begin(name, info.Mode(), tar.Header{Typeflag: tar.TypeSymlink, Linkname: filepath.ToSlash(target), ModTime: info.ModTime()})
	}
	file, err := os.Open(source)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := a.begin(name, info.Mode(), tar.Header{Size: info.Size(), ModTime: info.ModTime()}); err != nil {
		return err
	}
	_, err = io.Copy(a.out, file)
	return err
}
