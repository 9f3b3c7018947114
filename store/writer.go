package store

import (
	"context"
	"database/sql"
	"fmt"
)

// A Batch is facts that are stored together or not at all.
type Batch struct {
	URLs       []URL
	Seeds      []Seed
	Robots     []Robots
	Sitemaps   []Sitemap
	Responses  []Response
	Renderings []Rendering
	Templates  []Template
	Staged     []Staged
	Files      []File
	SpotChecks []SpotCheck
	Limits     []Limit
}

// A Writer stores a run's batches in order, each while the next is being
// collected. One goroutine uses it.
type Writer struct {
	store   *Store
	run     RunID
	writing chan error // holds the result of the last batch
}

// Writer returns the run's one writer.
func (s *Store) Writer(run RunID) *Writer {
	w := &Writer{store: s, run: run, writing: make(chan error, 1)}
	w.writing <- nil
	return w
}

// Write starts storing a batch, which the caller must leave alone from then on.
// It returns the error of an earlier batch, after which nothing more is stored.
func (w *Writer) Write(batch Batch) error {
	if err := <-w.writing; err != nil {
		w.writing <- err
		return err
	}
	go func() { w.writing <- w.write(batch) }()
	return nil
}

// Wait returns once every batch is stored.
func (w *Writer) Wait() error {
	err := <-w.writing
	w.writing <- err
	return err
}

func (w *Writer) write(batch Batch) error {
	ctx := context.Background() // what was seen is stored even when the crawl is cancelled
	err := w.store.transact(ctx, func(tx *sql.Tx) error {
		return untilError(
			func() error { return urlsTable().insert(ctx, tx, w.run, batch.URLs) },
			func() error { return seedsTable().insert(ctx, tx, w.run, batch.Seeds) },
			func() error { return robotsTable().insert(ctx, tx, w.run, batch.Robots) },
			func() error { return sitemapsTable().insert(ctx, tx, w.run, batch.Sitemaps) },
			func() error { return responsesTable().insert(ctx, tx, w.run, batch.Responses) },
			func() error { return renderingsTable().insert(ctx, tx, w.run, batch.Renderings) },
			func() error { return templatesTable().insert(ctx, tx, w.run, batch.Templates) },
			func() error { return stagedTable().insert(ctx, tx, w.run, batch.Staged) },
			func() error { return filesTable().insert(ctx, tx, w.run, batch.Files) },
			func() error { return spotChecksTable().insert(ctx, tx, w.run, batch.SpotChecks) },
			func() error { return limitsTable().insert(ctx, tx, w.run, batch.Limits) },
		)
	})
	if err != nil {
		return fmt.Errorf("writing %s: %w; make room on the disk, and add --resume to go on from what was stored", FileName, err)
	}
	return nil
}
