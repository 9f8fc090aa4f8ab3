package passkeytest

import (
	"crypto/elliptic"
	"math/big"
	"slices"
)

// Case is an assertion that the right key really signed, with one field changed.
type Case struct {
	Name string
	Edit func(*Fields)
	// Refusal is part of the reason that a verifier must give, or "" if the assertion is good.
	Refusal string
}

// Cases returns what every verifier must agree on.
func Cases() []Case {
	set := func(name string, value any) func(*Fields) { return func(f *Fields) { f.Client[name] = value } }
	drop := func(name string) func(*Fields) { return func(f *Fields) { delete(f.Client, name) } }
	flags := func(bits byte) func(*Fields) { return func(f *Fields) { f.Flags = bits } }
	const elsewhere, framed, odd = "not made on a page at", "frame", "flags that no assertion has"
	return []Case{
		{"another port", set("origin", "http://localhost:65535"), ""},
		{"no word of frames", drop("crossOrigin"), ""},
		{"a field that browsers may add", set("other_keys_can_be_added_here", "so do not use a template"), ""},
		{"a passkey that syncs", flags(0b11101), ""},
		{"extensions", func(f *Fields) { f.Flags, f.Rest = 0b1000_0101, append(f.Rest, 0xa0) }, ""},

		{"the type of an enrolment", set("type", "webauthn.create"), "not an assertion"},
		{"the type in capitals", func(f *Fields) { f.Client["TYPE"] = f.Client["type"]; delete(f.Client, "type") }, "not an assertion"},
		{"client data that is no object", func(f *Fields) { f.Client = nil }, "not an assertion"},
		{"another challenge", set("challenge", "47DEQpj8HBSa-_TImW-5JCeuQeRkm5NMpJWZG3hSuFU"), "of something else"},
		{"a padded challenge", func(f *Fields) { f.Client["challenge"] = f.Client["challenge"].(string) + "=" }, "of something else"},
		{"no origin", drop("origin"), elsewhere},
		{"an origin in a list", set("origin", []string{Origin}), elsewhere},
		{"an address", set("origin", "http://127.0.0.1:4173"), elsewhere},
		{"another scheme", set("origin", "https://localhost:4173"), elsewhere},
		{"a name under localhost", set("origin", "http://pack.localhost:4173"), elsewhere},
		{"a name that starts alike", set("origin", "http://localhost:4173.example"), elsewhere},
		{"no port", set("origin", "http://localhost"), elsewhere},
		{"a port too high", set("origin", "http://localhost:65536"), elsewhere},
		{"a port with a zero before it", set("origin", "http://localhost:04173"), elsewhere},
		{"cross-origin", set("crossOrigin", true), framed},
		{"cross-origin as text", set("crossOrigin", "false"), framed},
		{"cross-origin as null", set("crossOrigin", nil), framed},
		{"a top origin", set("topOrigin", Origin), framed},
		{"another relying party", func(f *Fields) { f.Host = "pack.localhost" }, "other than localhost"},
		{"nobody present", flags(0b100), "nobody present"},
		{"nobody verified", flags(0b001), "without a PIN"},
		{"backed up but not eligible", flags(0b10101), odd},
		{"a credential's data", flags(0b100_0101), odd},
		{"extensions that are not there", flags(0b1000_0101), odd},
		{"bytes that are not extensions", func(f *Fields) { f.Rest = append(f.Rest, 0) }, odd},
		{"no counter", func(f *Fields) { f.Rest = nil }, "cannot be read"},
	}
}

// Mirror returns the other ES256 signature that holds for the same message, which takes no key to make.
func Mirror(packed []byte) []byte {
	mirrored := slices.Clone(packed)
	s := mirrored[len(mirrored)-32:]
	new(big.Int).Sub(elliptic.P256().Params().N, new(big.Int).SetBytes(s)).FillBytes(s)
	return mirrored
}
