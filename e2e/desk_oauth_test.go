package e2e

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// standInFor answers in place of an HTTPS host, for a program that is given the proxy and trusts the certificate.
// The proxy refuses every other host.
func standInFor(t *testing.T, host string, handler http.Handler) (proxy, certificate string) {
	t.Helper()
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), DNSNames: []string{host}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour)}
	template.Subject.CommonName = host
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	service := httptest.NewUnstartedServer(handler)
	service.TLS = &tls.Config{Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}
	service.StartTLS()
	t.Cleanup(service.Close)
	tunnel := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect || r.Host != host+":443" {
			http.NotFound(w, r)
			return
		}
		far, err := net.Dial("tcp", service.Listener.Addr().String())
		if err != nil {
			return
		}
		defer far.Close()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer near.Close()
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}))
	t.Cleanup(tunnel.Close)
	return tunnel.URL, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// The sign-in is Hermes' own. OpenAI's service is a stand-in.
func TestDeskSignsInWithADeviceCode(t *testing.T) {
	t.Parallel()
	d := sharedDesk(t)
	var open, approved atomic.Bool
	proxy, certificate := standInFor(t, "auth.openai.com", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/api/accounts/deviceauth/usercode" && open.Load():
			_, _ = io.WriteString(w, `{"user_code": "ABCD-12345", "device_auth_id": "device", "interval": "1"}`)
		case r.URL.Path == "/api/accounts/deviceauth/token" && approved.Load():
			_, _ = io.WriteString(w, `{"authorization_code": "code", "code_verifier": "verifier"}`)
		case r.URL.Path == "/oauth/token":
			_, _ = io.WriteString(w, `{"access_token": "access-0123456789", "refresh_token": "refresh-0123456789"}`)
		default:
			http.NotFound(w, r)
		}
	}))
	p := d.newProfile("signer", "", "HTTPS_PROXY="+proxy+"\nSSL_CERT_FILE="+d.path("signer", "stand-in.pem")+"\n")
	d.write("signer", "stand-in.pem", certificate)
	const start, sessions = "/oauth/openai-codex/start", "/oauth/openai-codex/sessions/"

	d.call("POST"+p+"/oauth/nous/start", nil).refused(400, "oauth_flow_unsupported")
	d.call("DELETE"+p+"/oauth/deepseek", nil).refused(400, "oauth_flow_unsupported")
	d.call("POST"+p+start, nil).refused(502, "oauth_start_failed").has("detail", "Device code request returned status 404.")

	open.Store(true)
	dropped := d.call("POST"+p+start, nil).is(200).text("sessionId")
	d.call("DELETE"+p+"/oauth/sessions/"+dropped, nil).is(200).has("ok", "true")
	d.call("GET"+p+sessions+dropped, nil).refused(404, "oauth_session_not_found")
	id := d.call("POST"+p+start, nil).is(200).has("userCode", "ABCD-12345", "verificationUrl", "https://auth.openai.com/codex/device", "pollInterval", "5").text("sessionId")
	d.call("GET"+p+sessions+id, nil).is(200).has("status", "pending", "error", "null")
	d.call("GET"+p+"/oauth/nous/sessions/"+id, nil).refused(400, "oauth_session_mismatch")
	d.call("GET /p/bob/deskrpg"+sessions+id, nil).refused(404, "oauth_session_not_found")
	d.call("DELETE /p/bob/deskrpg/oauth/sessions/"+id, nil).is(200).has("ok", "false")

	approved.Store(true)
	d.until("the sign-in ends", func() bool { return d.call("GET"+p+sessions+id, nil).text("status") != "pending" })
	d.holds("the answer", string(d.call("GET"+p+sessions+id, nil).has("status", "approved").body), "!access-")
	d.holds("its auth.json", d.read("signer", "auth.json"), "refresh-0123456789")
	d.holds("hermes auth list", d.hermes("-p", "signer", "auth", "list"), "openai-codex (1 credential")
	d.holds("the root's auth.json", d.read("default", "auth.json"), "!refresh-0123456789")
	d.call("DELETE"+p+"/oauth/openai-codex", nil).is(200).has("ok", "true")
	d.call("DELETE"+p+"/oauth/openai-codex", nil).is(200).has("ok", "false")
	d.holds("its auth.json", d.read("signer", "auth.json"), "!refresh-0123456789")
}
