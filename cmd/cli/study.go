package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/netdse/netdse/internal/input"
	"github.com/netdse/netdse/spaces"
)

// studySource is the study that a command's arguments name.
type studySource struct {
	app     *app
	example string
	set     []string
	// piped keeps standard input, since a sweep reads its study once for each value.
	piped *string
}

func (a *app) studyFlags(command *cobra.Command) *studySource {
	s := &studySource{app: a}
	command.Args = cobra.MaximumNArgs(1)
	command.Flags().StringVar(&s.example, "example", "", "use the built-in study `NAME` in place of a file")
	command.Flags().StringArrayVar(&s.set, "set", nil, "replace or add a value, as `path.to.key=VALUE`; repeatable")
	return s
}

// load reads the study, and warns of what has no effect in it.
func (s *studySource) load(args []string) (*spaces.Study, error) {
	study, err := s.read(args)
	if err != nil {
		return nil, err
	}
	s.app.warn(study.Warnings())
	return study, nil
}

// loadSteps reads the study once for each value of a key, as studies that are compared with each other.
func (s *studySource) loadSteps(args []string, path string, values []string) (studies []*spaces.Study, _ error) {
	for _, value := range values {
		study, err := s.read(args, path+"="+value)
		if err != nil {
			return nil, err
		}
		studies = append(studies, study)
	}
	studies = spaces.Together(studies)
	s.app.warn(studies[0].Warnings())
	return studies, nil
}

func (s *studySource) read(args []string, more ...string) (*spaces.Study, error) {
	options := spaces.Options{Registry: s.app.registry, Set: slices.Concat(s.set, more)}
	switch {
	case (len(args) == 0) == (s.example == ""):
		return nil, input.Errorf("name one study: a file, - for standard input, or --example NAME (try --example cluster)")
	case s.example != "":
		return spaces.Example(s.example, options)
	case args[0] != "-":
		return spaces.Load(args[0], options)
	}
	if s.piped == nil {
		text, err := input.Read(s.app.stdin, "stdin", spaces.MaxStudyBytes)
		if err != nil {
			return nil, err
		}
		s.piped = &text
	}
	return spaces.Read(strings.NewReader(*s.piped), "stdin", options)
}

// countFlag is a whole number above 0; it stays 0 if the flag is not given.
type countFlag int

func (c *countFlag) String() string { return strconv.Itoa(int(*c)) }
func (c *countFlag) Type() string   { return "N" }

func (c *countFlag) Set(text string) error {
	n, err := strconv.Atoi(text)
	*c = countFlag(n)
	if err != nil || n < 1 {
		return errors.New("it takes a whole number of 1 or more")
	}
	return nil
}
