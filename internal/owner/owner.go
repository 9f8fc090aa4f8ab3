// Package owner keeps the owner's keys on disk: the chain of package keyring,
// and each private key locked by its passphrase, as an age file.
//
// A passphrase is only ever an argument here. It is never stored, and no error repeats it.
package owner

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"filippo.io/age"
	"golang.org/x/text/unicode/norm"

	"github.com/tieout/tieout/internal/disk"
	"github.com/tieout/tieout/internal/dsse"
	"github.com/tieout/tieout/internal/keyring"
	"github.com/tieout/tieout/internal/problem"
)

// Folder is where the keys are kept.
type Folder string

// In returns the folder under tieout's home.
func In(home string) Folder { return Folder(filepath.Join(home, "owner")) }

func (f Folder) chainFile() string { return filepath.Join(string(f), "keys.json") }

// KeyFile returns where a private key is kept, unless it is a spare that is kept elsewhere.
func (f Folder) KeyFile(id string) string { return filepath.Join(string(f), id+".age") }

// chainFile is the form in which a chain is stored, and given to those who verify.
type chainFile struct {
	Version int             `json:"tieout_keys"`
	Chain   []dsse.Envelope `json:"chain"`
}

// EncodeRing writes a ring's chain. It holds no secret.
func EncodeRing(r *keyring.Ring) ([]byte, error) {
	data, err := json.MarshalIndent(chainFile{1, r.Chain}, "", "  ")
	return append(data, '\n'), err
}

// DecodeRing reads and checks what EncodeRing wrote.
func DecodeRing(data []byte) (*keyring.Ring, error) {
	var file chainFile
	if json.Unmarshal(data, &file) != nil || file.Version != 1 {
		return nil, errors.New("it is not a list of tieout keys")
	}
	return keyring.Read(file.Chain)
}

// Ring returns the owner's keys, or nil if there are none.
func (f Folder) Ring() (*keyring.Ring, error) {
	if _, err := os.Lstat(f.chainFile()); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	data, err := disk.Read(f.chainFile())
	if err != nil {
		return nil, problem.InFile(f.chainFile(), err)
	}
	ring, err := DecodeRing(data)
	if err != nil {
		return nil, Altered("%s: %v", f.chainFile(), err)
	}
	return ring, nil
}

// Altered is the error for keys that are not as tieout left them.
func Altered(format string, args ...any) error {
	return problem.New("keys_altered", "the owner's keys were altered or lost: "+format, args...).
		WithHint("put tieout's owner folder back from a backup; or start again, with a new fingerprint: tieout owner recover")
}

// Save stores a ring.
func (f Folder) Save(r *keyring.Ring) error {
	data, err := EncodeRing(r)
	if err != nil {
		return err
	}
	return writePrivate(f.chainFile(), data)
}

// SetAside renames the folder, so that a passphrase that is remembered later still opens its keys.
func (f Folder) SetAside(suffix string) error {
	if _, err := os.Lstat(string(f)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return disk.Rename(string(f), string(f)+"-"+suffix)
}

func writePrivate(path string, data []byte) error {
	err := disk.MakeFolder(filepath.Dir(path), 0o700)
	if err == nil {
		err = disk.Write(path, data, 0o600)
	}
	if err != nil {
		return problem.InFile(path, disk.Explain(err))
	}
	return nil
}

// Generate makes a key.
func Generate() *dsse.PrivateKey {
	seed := make([]byte, ed25519.SeedSize)
	_, _ = rand.Read(seed) // never fails
	return fromSeed(seed)
}

func fromSeed(seed []byte) *dsse.PrivateKey {
	key := &dsse.PrivateKey{Private: ed25519.NewKeyFromSeed(seed)}
	key.ID = Public("", key).ID
	return key
}

// Public returns the half of a key that goes into the chain.
func Public(name string, key *dsse.PrivateKey) keyring.Key {
	return keyring.NewKey(name, key.Private[ed25519.SeedSize:])
}

// Lock writes a private key to a file, under a passphrase.
func Lock(path string, signer *dsse.PrivateKey, passphrase string) error {
	// One passphrase must be the same bytes on whichever keyboard it is typed.
	recipient, err := age.NewScryptRecipient(norm.NFC.String(passphrase))
	if err != nil {
		return problem.New("bad_passphrase", "the passphrase is empty").WithHint("choose a few unrelated words")
	}
	var locked bytes.Buffer
	w, err := age.Encrypt(&locked, recipient)
	if err != nil {
		return err
	}
	if _, err := w.Write(signer.Private.Seed()); err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return writePrivate(path, locked.Bytes())
}

// Unlock returns the key that a passphrase opens, with the file that holds it.
// It tries the spare file, if one is given, and else each key that stands but the one to pass over.
func (f Folder) Unlock(ring *keyring.Ring, passphrase, spare, passOver string) (*dsse.PrivateKey, string, error) {
	var files []string
	if spare != "" {
		files = []string{spare}
	}
	for _, key := range ring.Keys {
		if _, err := os.Stat(f.KeyFile(key.ID)); spare == "" && err == nil && !ring.IsRevoked(key.ID) && key.ID != passOver {
			files = append(files, f.KeyFile(key.ID))
		}
	}
	if files == nil {
		return nil, "", problem.New("no_key_file", "no key that could sign this is on this machine").
			WithHint("name a spare key with --key-file; if every key is lost: tieout owner recover")
	}
	for _, file := range files {
		locked, err := disk.Read(file)
		if err != nil {
			return nil, "", problem.InFile(file, err)
		}
		signer := open(locked, passphrase)
		if signer == nil {
			continue
		}
		if _, known := ring.Key(signer.ID); !known || ring.IsRevoked(signer.ID) || signer.ID == passOver {
			return nil, "", problem.New("wrong_key", "%s does not hold a key that may sign this for %s", file, ring.Fingerprint()).
				WithHint("see the keys with: tieout owner show")
		}
		return signer, file, nil
	}
	return nil, "", problem.New("wrong_passphrase", "the passphrase opens none of the owner's keys").
		WithHint("try again; if it is lost for good: tieout owner recover")
}

// open returns nil unless the file is a key that the passphrase opens.
func open(locked []byte, passphrase string) *dsse.PrivateKey {
	// A swapped file must not be able to ask for gigabytes of memory.
	const maxWorkFactor = 20
	identity, err := age.NewScryptIdentity(norm.NFC.String(passphrase))
	if err != nil {
		return nil
	}
	identity.SetMaxWorkFactor(maxWorkFactor)
	r, err := age.Decrypt(bytes.NewReader(locked), identity)
	if err != nil {
		return nil
	}
	seed, err := io.ReadAll(r)
	if err != nil || len(seed) != ed25519.SeedSize {
		return nil
	}
	return fromSeed(seed)
}
