// Package output writes the files that netdse makes.
package output

import (
	"errors"
	"io"
	"os"
)

// Replace writes a file as a whole, so that a kill leaves the old one or the new.
func Replace(path string, write func(io.Writer) error) error {
	file, err := os.Create(path + ".part")
	if err != nil {
		return err
	}
	if err = errors.Join(write(file), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	return nil
}
