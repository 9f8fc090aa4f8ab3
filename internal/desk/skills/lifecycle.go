package skills

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

func (s service) pin(r *wire.Request, k skill) (any, error) {
	f := r.Fields()
	pinned := wire.Object{"name": k.Name, "pinned": wire.Required[bool](f, "pinned")}
	if err := cmp.Or(f.Err(), k.requireLocal()); err != nil {
		return nil, err
	}
	return pinned, s.call(r, "skills.pin", pinned, nil)
}

func (s service) archive(r *wire.Request, k skill) (any, error) {
	if err := k.requireLocal(); err != nil {
		return nil, err
	}
	if k.Pinned {
		return nil, wire.Conflict("skill_pinned", k.Name)
	}
	return wire.Object{"name": k.Name}, s.call(r, "skills.archive", hermes.Args{"name": k.Name}, nil)
}

// archivedSkill is named by its folder in the archive.
type archivedSkill struct {
	Name       string  `json:"name"`
	ArchivedAt *string `json:"archivedAt"`
}

func (s service) archived(r *wire.Request) (list []archivedSkill, err error) {
	err = s.call(r, "skills.archived", nil, &list)
	return list, err
}

func (s service) listArchived(r *wire.Request) (any, error) {
	list, err := s.archived(r)
	return wire.Object{"archived": list}, err
}

// changeArchived passes on only a name that the archive lists, so that no other folder can be meant.
func (s service) changeArchived(r *wire.Request, function string) error {
	name := r.PathValue("name")
	if strings.HasPrefix(name, ".") {
		return wire.BadRequest("invalid_name", name)
	}
	list, err := s.archived(r)
	if !slices.ContainsFunc(list, func(a archivedSkill) bool { return a.Name == name }) {
		return cmp.Or(err, error(wire.NotFound("archived_not_found", name)))
	}
	return s.call(r, function, hermes.Args{"folder": name}, nil)
}

func (s service) restore(r *wire.Request) (any, error) {
	return wire.Object{"name": r.PathValue("name")}, s.changeArchived(r, "skills.restore")
}

// purge has no ledger entry to name, since Hermes 0.19.0 keeps no ledger of skills.
func (s service) purge(r *wire.Request) (any, error) {
	return wire.Object{"name": r.PathValue("name"), "ledgerId": nil}, s.changeArchived(r, "skills.purge")
}
