// Package output holds what the writers of netdse's files share: replacing a file as a whole, and writing YAML.
package output

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A draft is the new file until it is whole. Its name is no user's, and no other writer's.
const (
	draftPrefix = ".netdse-"
	draftSuffix = ".part"
)

// Replace writes a file as a whole, so that a kill, a full disk or a power cut leaves the old one or the new.
// It keeps the old file's permissions, and writes through a symbolic link.
func Replace(path string, write func(io.Writer) error) error {
	target, _ := filepath.EvalSymlinks(path) // empty for a new file
	target = cmp.Or(target, path)
	old, _ := os.Stat(target)
	if old != nil && !old.Mode().IsRegular() {
		return fmt.Errorf("writing %s: it is a folder or a device, not a file", path)
	}
	draft := filepath.Join(filepath.Dir(target), draftPrefix+rand.Text()+draftSuffix)
	file, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return Failure(path, err)
	}
	if old != nil {
		_ = file.Chmod(old.Mode().Perm()) // some file systems have no permissions
	}
	buffered := bufio.NewWriter(file)
	err = cmp.Or(write(buffered), buffered.Flush(), file.Sync(), file.Close())
	if err == nil {
		err = os.Rename(draft, target)
	}
	if err != nil {
		return errors.Join(Failure(path, err), os.Remove(draft))
	}
	return nil
}

// Failure names the file that the user knows in an error of the file system. Other errors stay as they are.
func Failure(path string, err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("writing %s: %w", path, failure.Err)
	}
	if failure, ok := errors.AsType[*os.LinkError](err); ok {
		return fmt.Errorf("replacing %s: %w", path, failure.Err)
	}
	return err
}

// RemoveDrafts removes what killed calls of Replace have left in a folder.
func RemoveDrafts(dir string) {
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if name := file.Name(); strings.HasPrefix(name, draftPrefix) && strings.HasSuffix(name, draftSuffix) {
			_ = os.Remove(filepath.Join(dir, name)) // one that stays only takes room
		}
	}
}
