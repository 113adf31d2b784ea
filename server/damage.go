package server

import (
	"context"

	"github.com/keyshift/keyshift/internal/base/fault"
	"github.com/keyshift/keyshift/store"
)

var errDamaged = fault.New(fault.Internal, "This upload is damaged in the server's database, and the server's log names its row. "+
	"Upload the file again, or restore a backup.")

// damaged logs why an upload cannot be read, and returns what to tell its reader.
// It names the row and not the id, which is the key to the upload.
func (s *Server) damaged(ctx context.Context, u store.Upload, cause error) error {
	s.options.Log.ErrorContext(ctx, "an upload is damaged", "row", u.Row, "error", cause)
	return errDamaged
}

// logDamage logs the uploads whose counts could not be read.
func (s *Server) logDamage(ctx context.Context, uploads ...store.Upload) {
	for _, u := range uploads {
		if u.Damaged {
			s.options.Log.ErrorContext(ctx, "an upload is damaged", "row", u.Row, "error", "its summary is not valid")
		}
	}
}
