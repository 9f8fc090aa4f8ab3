package work

import (
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/feed"
	"github.com/tieout/tieout/internal/kanban"
)

func (w *routes) feed(b *kanban.Board) feed.Feed {
	return feed.Feed{Homes: w.host.Hermes.Homes, Board: b, Artifacts: w.Artifacts}
}

func queryList(r *wire.Request, name string) []string {
	return strings.FieldsFunc(r.Query(name), func(r rune) bool { return r == ',' || r == ' ' })
}

func (w *routes) events(r *request) (any, error) {
	const usual = 200
	limit, err := r.QueryInt("limit", usual, 1, 500)
	if err != nil {
		limit = usual
	}
	return w.feed(r.board).Read(r.Context(), r.Query("cursor"), limit, queryList(r.Request, "include"))
}

func (w *routes) handoff(r *wire.Request) (any, error) {
	f := r.Fields()
	if f.Err() == nil && strings.Join(f.Keys(), " ") != "board board_cursor carrier_cursor" {
		return nil, wire.BadRequest("invalid_body", "it takes exactly board, board_cursor and carrier_cursor")
	} else if f.Err() != nil {
		return nil, f.Err()
	}
	b, err := w.Boards.Open(r.Context(), wire.Or(f, "board", ""))
	if err != nil {
		return nil, err
	}
	own, carrier := wire.Optional[string](f, "board_cursor"), wire.Or(f, "carrier_cursor", "")
	if f.Err() != nil {
		return nil, wire.BadRequest("invalid_handoff_cursor", "")
	}
	cursor, err := w.feed(b).Handoff(own, carrier)
	return wire.Object{"cursor": cursor}, err
}
