package main

import (
	"context"
	"os"
	"path/filepath"

	"marceau/internal/front/check"
	"marceau/internal/session"
	"marceau/internal/stream/diag"
	"marceau/internal/syntax"
	"marceau/internal/value"
)

// checkFiles reports the faults of scripts, and gives the status of the worst.
func checkFiles(s *session.Session, names []string) (status int) {
	for _, name := range names {
		err := s.Do(context.Background(), nil, func(t *value.Thread) error {
			text, err := os.ReadFile(name)
			if err != nil {
				return err
			}
			source := &syntax.Source{Name: name, Path: filepath.Clean(t.Path(name)), Text: string(text)}
			faults, err := check.Script(t, s, source)
			if err != nil {
				s.Report(diag.Locate(err, syntax.Span{}, ""))
				status = session.StatusSyntaxError
			}
			for _, fault := range faults {
				s.Report(fault)
				status = max(status, session.StatusFailure)
			}
			return nil
		})
		if err != nil {
			status = refuse(max(status, session.StatusFailure), "%v", err)
		}
	}
	return status
}
