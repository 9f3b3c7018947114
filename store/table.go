package store

import (
	"cmp"
	"context"
	"database/sql"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// A table maps one kind of fact to its columns, once, for reading and writing.
type table[T any] struct {
	name    string
	columns string
	order   string
	fields  func(*T) []any // pointers, in the order of columns
}

func (t table[T]) insert(ctx context.Context, tx *sql.Tx, run RunID, facts []T) error {
	return insertMany(ctx, tx, t.fields, facts, func(rows int) string { return t.insertion(run, rows) })
}

// insertMany adds rows several to a statement, which is twice as fast as one by one.
func insertMany[T any](ctx context.Context, tx *sql.Tx, fields func(*T) []any, facts []T, statement func(rows int) string) error {
	const valuesAtOnce = 64 // the driver's work grows with the square of this
	columns := len(fields(new(T)))
	for _, rows := range []int{max(1, valuesAtOnce/columns), 1} {
		whole := len(facts) - len(facts)%rows
		if whole == 0 {
			continue
		}
		if err := executeFor(ctx, tx, statement(rows), fields, slices.Chunk(facts[:whole], rows)); err != nil {
			return err
		}
		facts = facts[whole:]
	}
	return nil
}

// executeFor runs a statement once for each chunk, with the fields of its rows as arguments.
func executeFor[T any](ctx context.Context, tx *sql.Tx, query string, fields func(*T) []any, chunks iter.Seq[[]T]) error {
	statement, err := tx.PrepareContext(ctx, query)
	if err != nil {
		return err
	}
	defer statement.Close()
	var values []any
	for chunk := range chunks {
		values = values[:0]
		for i := range chunk {
			values = append(values, fields(&chunk[i])...)
		}
		if _, err := statement.ExecContext(ctx, values...); err != nil {
			return err
		}
	}
	return nil
}

// rows streams a run's facts in the order that they were stored. The value is
// reused, lists included, so a caller copies what it keeps.
func (t table[T]) rows(ctx context.Context, db *sql.DB, run RunID) iter.Seq2[*T, error] {
	return scan(ctx, db, t.fields, "SELECT "+t.columns+" FROM "+t.name+" WHERE run_id = ? ORDER BY "+t.order, run)
}

// each calls take with each of a run's facts. If take is nil, it reads nothing.
func (t table[T]) each(ctx context.Context, db *sql.DB, run RunID, take func(*T)) error {
	if take == nil {
		return nil
	}
	for fact, err := range t.rows(ctx, db, run) {
		if err != nil {
			return err
		}
		take(fact)
	}
	return nil
}

// copyTo stores a run's facts as those of a run in another database.
func (t table[T]) copyTo(ctx context.Context, tx *sql.Tx, to RunID, from *sql.DB, run RunID) error {
	var failure error
	rows := func(yield func([]T) bool) {
		for fact, err := range t.rows(ctx, from, run) {
			failure = err
			if err != nil || !yield([]T{*fact}) {
				return
			}
		}
	}
	return cmp.Or(executeFor(ctx, tx, t.insertion(to, 1), t.fields, rows), failure)
}

func (t table[T]) insertion(run RunID, rows int) string {
	row := "(" + strconv.FormatInt(int64(run), 10) + ", " + t.placeholders() + ")"
	return "INSERT INTO " + t.name + " (run_id, " + t.columns + ") VALUES " + row + strings.Repeat(", "+row, rows-1)
}

func (t table[T]) placeholders() string {
	return "?" + strings.Repeat(", ?", strings.Count(t.columns, ","))
}

// A querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, arguments ...any) (*sql.Rows, error)
}

func scan[T any](ctx context.Context, db querier, fields func(*T) []any, query string, arguments ...any) iter.Seq2[*T, error] {
	return func(yield func(*T, error) bool) {
		rows, err := db.QueryContext(ctx, query, arguments...)
		if err != nil {
			yield(nil, err)
			return
		}
		defer rows.Close()
		var fact T
		destinations := fields(&fact)
		for rows.Next() {
			if err := rows.Scan(destinations...); err != nil {
				yield(nil, err)
				return
			}
			if !yield(&fact, nil) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(nil, err)
		}
	}
}

// collect gathers facts that hold no reused list.
func collect[T any](facts iter.Seq2[*T, error]) ([]T, error) {
	var all []T
	for fact, err := range facts {
		if err != nil {
			return nil, err
		}
		all = append(all, *fact)
	}
	return all, nil
}
