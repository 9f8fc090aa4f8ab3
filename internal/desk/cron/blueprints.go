package cron

import (
	"github.com/tieout/tieout/internal/desk/wire"
	"github.com/tieout/tieout/internal/hermes"
)

func (s service) targets(r *wire.Request) ([]wire.Object, error) {
	var platforms []wire.Object
	err := s.Hermes.Call(r.Context(), r.Profile, "schedules.delivery_targets", nil, &platforms)
	return append([]wire.Object{{"id": "local", "name": "Local", "home_target_set": true, "home_env_var": nil}}, platforms...), err
}

func (s service) deliveryTargets(r *wire.Request) (any, error) {
	targets, err := s.targets(r)
	return wire.Object{"targets": targets}, err
}

func (s service) blueprints(r *wire.Request) (any, error) {
	targets, err := s.targets(r)
	if err != nil {
		return nil, err
	}
	var ids []any
	for _, target := range targets {
		ids = append(ids, target["id"])
	}
	var blueprints []wire.Object
	err = s.Hermes.Call(r.Context(), r.Profile, "schedules.blueprints", nil, &blueprints)
	for _, blueprint := range blueprints {
		fields, _ := blueprint["fields"].([]any)
		for _, field := range fields {
			// Hermes' default is the chat that a job was made in, and one made here has none.
			if field, _ := field.(wire.Object); field["name"] == "deliver" {
				field["options"], field["default"] = ids, ids[0]
			}
		}
	}
	return wire.Object{"blueprints": blueprints}, err
}

func (s service) instantiate(r *wire.Request) (any, error) {
	f := r.Fields()
	key, values := f.Text("blueprint"), wire.Or(f, "values", wire.Object{})
	if err := f.Err(); err != nil {
		return nil, err
	}
	return s.add(r, "schedules.instantiate", hermes.Args{"blueprint": key, "values": values, "origin": wire.Object{"source": "deskrpg", "blueprint": key}})
}
