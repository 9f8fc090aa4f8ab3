package disk

import "testing"

func TestCreateKeepsTheAccessList(t *testing.T) {
	// user::rw- user:1234:rw- group::--- mask::rw- other::---
	const list = "\x02\x00\x00\x00" +
		"\x01\x00\x06\x00\xff\xff\xff\xff" + "\x02\x00\x06\x00\xd2\x04\x00\x00" + "\x04\x00\x00\x00\xff\xff\xff\xff" +
		"\x10\x00\x06\x00\xff\xff\xff\xff" + "\x20\x00\x00\x00\xff\xff\xff\xff"
	in := folder(t, files{"listed": "", "plain": ""})
	setAttribute(t, in("listed"), posixACL, list)
	must(t, Create(in("listed copy"), nil, in("listed")))
	if got := attribute(in("listed copy"), posixACL); got != list {
		t.Errorf("got %q", got)
	}

	setAttribute(t, in("."), "system.posix_acl_default", list)
	must(t, Create(in("plain copy"), nil, in("plain")))
	if got := attribute(in("plain copy"), posixACL); got != "" {
		t.Errorf("the copy has gained its folder's list %q", got)
	}
}
