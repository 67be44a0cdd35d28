package cli

import (
	"context"
	"errors"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/dse"
	"github.com/netdse/netdse/spaces"
)

// runFlags is what explore and sweep share.
type runFlags struct {
	out     string
	workers countFlag
}

func (f *runFlags) add(command *cobra.Command, outHelp string) {
	command.Flags().StringVar(&f.out, "out", "", outHelp)
	command.Flags().Var(&f.workers, "workers", "designs to evaluate at once; by default one for each processor")
}

const resumeAdvice = "The finished simulations are kept in %s; run the same command to resume."

// inFolder runs work with a progress display and, if a folder is named, with its journal.
func (a *app) inFolder(ctx context.Context, f runFlags, study *spaces.Study, work func(dse.Options) error) (err error) {
	options := dse.Options{Workers: int(f.workers)}
	if f.out != "" {
		options.Folder, err = dse.OpenFolder(f.out)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, options.Folder.Close()) }()
		a.warn(options.Folder.Warnings())
		if err := options.Folder.WriteStudy(study); err != nil {
			return err
		}
	}
	display := a.newProgress()
	options.Progress = display.show
	err = work(options)
	display.end()
	if ctx.Err() != nil && f.out != "" {
		a.sayf(resumeAdvice, f.out)
	}
	return err
}

// defaultFolder makes a safe name for a folder from that of a study.
func defaultFolder(name string) string {
	const longest = 50
	isUnsafe := func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) && !strings.ContainsRune("._-", r) }
	words := strings.FieldsFunc(name, isUnsafe)
	runes := []rune(strings.Trim(strings.Join(words, "-"), ".-"))
	if len(runes) == 0 {
		return "study.results"
	}
	return string(runes[:min(len(runes), longest)]) + ".results"
}
