package web

import (
	"reflect"

	"github.com/tieout/tieout/internal/ops"
)

// object is a JSON object.
type object = map[string]any

// OpenAPI describes the API, as an OpenAPI 3.1 document.
func OpenAPI() any {
	types := schemas{}
	asJSON := func(t reflect.Type) object { return object{"application/json": object{"schema": types.of(t)}} }
	failure := object{"description": "It failed or was refused.", "content": asJSON(reflect.TypeFor[Failure]())}
	paths := object{}
	for _, op := range ops.Table() {
		info := op.Describe()
		parameters := []object{{"$ref": "#/components/parameters/project"}}
		if info.Role == ops.Owner {
			for _, name := range []string{"passphrase", "newPassphrase", "passkey", "assertion"} {
				parameters = append(parameters, object{"$ref": "#/components/parameters/" + name})
			}
		}
		paths[apiPrefix+info.Name] = object{"post": object{
			"operationId": info.Name,
			"description": info.Description,
			"x-role":      info.Role.String(),
			"security":    []object{{"token": []string{}}},
			"parameters":  parameters,
			"requestBody": object{"required": true, "content": asJSON(info.Input)},
			"responses": object{
				"200":     object{"description": "It was done.", "content": asJSON(info.Output)},
				"default": object{"$ref": "#/components/responses/failure"},
			},
		}}
	}
	parameter := func(in, name, description string) object {
		return object{"in": in, "name": name, "description": description, "schema": object{"type": "string"}}
	}
	return object{
		"openapi": "3.1.0",
		"info": object{
			"title": "tieout", "version": ops.VersionNumber,
			"description": "Each route is one operation. x-role is the least role that may call it: reader, agent or owner.",
		},
		"paths": paths,
		"components": object{
			"schemas":   types.named(),
			"responses": object{"failure": failure},
			"parameters": object{
				"project":       parameter("query", "project", "A project's id. Without it, the call is made in the folder where the server was started."),
				"passphrase":    parameter("header", passphraseHeader, "The passphrase of the owner's key, percent-encoded."),
				"newPassphrase": parameter("header", newPassphraseHeader, "The passphrase for a key that is being made, percent-encoded."),
				"passkey":       parameter("header", passkeyHeader, "The credential id of the passkey to sign with, in base64. The call changes nothing, and fails with needs_assertion and a challenge."),
				"assertion":     parameter("header", assertionHeader, "Answers a challenge, once, on the same call again: JSON with authenticator_data, client_data and signature, each in base64."),
			},
			"securitySchemes": object{"token": object{
				"type": "http", "scheme": "bearer",
				"description": `POST {"code": CODE} to /session, with the code of the sign-in address, for a token that lasts while the server runs.`,
			}},
		},
	}
}
