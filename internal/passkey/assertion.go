package passkey

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Host is the relying party's id. WebAuthn takes no address for one, so 127.0.0.1 will not do.
const Host = "localhost"

// Assertion is what a browser returns when a passkey has signed.
type Assertion struct {
	AuthenticatorData []byte `json:"authenticator_data"`
	ClientData        []byte `json:"client_data"`
	Signature         []byte `json:"signature"`
}

// Challenge returns what a passkey is asked to sign for a payload, as the browser writes it down.
func Challenge(payload []byte) string {
	sum := sha256.Sum256(payload)
	return base64.RawURLEncoding.EncodeToString(sum[:])
}

// IsOrigin reports whether a passkey may sign on a page of this origin: http://localhost:PORT.
func IsOrigin(origin string) bool {
	digits, found := strings.CutPrefix(origin, "http://"+Host+":")
	port, err := strconv.ParseUint(digits, 10, 16)
	return found && err == nil && port > 0 && digits[0] != '0'
}

// Asked returns the challenge and the origin that an assertion gives. Neither has been verified.
func (a Assertion) Asked() (challenge, origin string) {
	client := readClientData(a.ClientData)
	return client.text("challenge"), client.text("origin")
}

// Pack returns the stored form of an assertion by a key of this type: the
// authenticator's data and the client's, each after its length in two bytes, and then the signature.
func (a Assertion) Pack(keyType Type) (packed []byte, err error) {
	if keyType == ES256 {
		if a.Signature, err = fromDER(a.Signature); err != nil {
			return nil, err
		}
	}
	for _, field := range [][]byte{a.AuthenticatorData, a.ClientData} {
		size := len(field)
		if size > math.MaxUint16 {
			return nil, errors.New("is too long")
		}
		packed = append(binary.BigEndian.AppendUint16(packed, uint16(size)), field...)
	}
	return append(packed, a.Signature...), nil
}

func unpack(packed []byte) (a Assertion, ok bool) {
	for _, field := range []*[]byte{&a.AuthenticatorData, &a.ClientData} {
		if len(packed) < 2 {
			return a, false
		}
		end := 2 + int(binary.BigEndian.Uint16(packed))
		if end > len(packed) {
			return a, false
		}
		*field, packed = packed[2:end], packed[end:]
	}
	a.Signature = packed
	return a, true
}

// Verify checks that packed is this key's signature of payload, made at
// localhost by someone whom the authenticator knew. An error's text goes on
// from the words "the passkey's signature".
func Verify(public, payload, packed []byte) error {
	a, ok := unpack(packed)
	if !ok {
		return errors.New("cannot be read")
	}
	clientHash := sha256.Sum256(a.ClientData)
	if !holds(public, slices.Concat(a.AuthenticatorData, clientHash[:]), a.Signature) {
		return errors.New("was altered, or made by another key")
	}
	if err := readClientData(a.ClientData).check(Challenge(payload)); err != nil {
		return err
	}
	return checkAuthenticatorData(a.AuthenticatorData)
}

// clientData is a map because Go would take "TYPE" for a struct's "type", and a browser would not.
type clientData map[string]json.RawMessage

// readClientData returns nil for what is not a JSON object.
func readClientData(data []byte) (fields clientData) {
	if json.Unmarshal(data, &fields) != nil {
		return nil
	}
	return fields
}

func (c clientData) text(name string) (text string) {
	_ = json.Unmarshal(c[name], &text) // what is absent or no string is "", which passes no check
	return text
}

func (c clientData) check(challenge string) error {
	crossOrigin, stated := c["crossOrigin"] // Safari leaves it out when it is false
	switch _, framed := c["topOrigin"]; {
	case c.text("type") != "webauthn.get":
		return errors.New("is not an assertion")
	case c.text("challenge") != challenge:
		return errors.New("is of something else")
	case !IsOrigin(c.text("origin")):
		return errors.New("was not made on a page at http://localhost")
	case framed || stated && string(crossOrigin) != "false":
		return errors.New("was made in another site's frame")
	}
	return nil
}

// The flags of an authenticator's data.
const (
	userPresent    = 1 << 0
	userVerified   = 1 << 2
	backupEligible = 1 << 3
	backedUp       = 1 << 4
	hasCredential  = 1 << 6
	hasExtensions  = 1 << 7
)

// checkAuthenticatorData ignores the counter: passkeys that sync keep none, and a record has no earlier one to compare.
func checkAuthenticatorData(data []byte) error {
	const fixedSize = sha256.Size + 1 + 4
	if len(data) < fixedSize {
		return errors.New("cannot be read")
	}
	host := sha256.Sum256([]byte(Host))
	has := func(flag byte) bool { return data[sha256.Size]&flag != 0 }
	switch {
	case !bytes.Equal(data[:sha256.Size], host[:]):
		return errors.New("was made for a site other than localhost")
	case !has(userPresent):
		return errors.New("was made with nobody present")
	case !has(userVerified):
		return errors.New("was made without a PIN, fingerprint or face")
	case has(hasCredential), has(backedUp) && !has(backupEligible), has(hasExtensions) != (len(data) > fixedSize):
		return errors.New("has flags that no assertion has")
	}
	return nil
}
