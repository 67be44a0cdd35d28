// Command dist builds the archives of a release, with their checksums. Run it with "make dist".
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/netdse/netdse/internal/version"
)

const mainPackage = "./cmd/netdse"

func main() {
	release := flag.String("version", "devel", "the version of the release")
	out := flag.String("out", "dist", "the folder for the archives")
	flag.Parse()
	if err := run(*release, *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(release, out string, targets []string) error {
	if err := os.MkdirAll(out, 0o777); err != nil {
		return err
	}
	var sums bytes.Buffer
	for _, name := range targets {
		system, arch, _ := strings.Cut(name, "/")
		file, archive, err := target{system: system, arch: arch}.archive(release)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(out, file), archive, 0o666); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive), file)
		fmt.Println(filepath.Join(out, file))
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), sums.Bytes(), 0o666)
}

// target is a GOOS and a GOARCH.
type target struct{ system, arch string }

func (t target) goCommand(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	command.Stderr = os.Stderr
	output, err := command.Output()
	return string(output), err
}

// archive returns the name and the contents of a release's archive.
func (t target) archive(release string) (file string, data []byte, err error) {
	stage, err := os.MkdirTemp("", "netdse-dist")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	name := fmt.Sprintf("netdse-%s-%s-%s", release, t.system, t.arch)
	if err := t.fill(filepath.Join(stage, name), release); err != nil {
		return "", nil, err
	}
	var archive bytes.Buffer
	if t.system == "windows" {
		w := zip.NewWriter(&archive)
		err = errors.Join(w.AddFS(os.DirFS(stage)), w.Close())
		return name + ".zip", archive.Bytes(), err
	}
	compressed := gzip.NewWriter(&archive)
	w := tar.NewWriter(compressed)
	err = errors.Join(w.AddFS(os.DirFS(stage)), w.Close(), compressed.Close())
	return name + ".tar.gz", archive.Bytes(), err
}

// fill puts the binary, the manual and the licences into a folder.
func (t target) fill(dir, release string) error {
	if err := os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "CHANGELOG.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			return err
		}
	}
	notices, err := t.notices()
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "THIRD_PARTY_NOTICES.txt"), notices, 0o666); err != nil {
		return err
	}
	linkerFlags := "-s -w -X " + version.Module + "/internal/version.release=" + release
	_, err = t.goCommand("build", "-trimpath", "-ldflags", linkerFlags, "-o", dir+"/", mainPackage)
	return err
}
