package hermes

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/tieout/tieout/internal/testenv"
)

func TestParseEnv(t *testing.T) {
	got := ParseEnv("\ufeffA=1\r\n# B=2\nexport C = two words # why\nD=\"q\\\"#x\" # why\nE='a # b'\nF=a#b\nG=\nnonsense\nA=last")
	if want := map[string]string{"A": "last", "C": "two words", "D": `q"#x`, "E": "a # b", "F": "a#b", "G": ""}; !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSetInEnvKeepsTheOtherLines(t *testing.T) {
	for _, c := range [][3]string{
		{"# mine\r\nexport K=old\r\nL=1\r\nK=older", "new", "# mine\r\nK=new\r\nL=1\r\n"},
		{"L=1", "two words", "L=1\nK=\"two words\"\n"},
		{"K=1\nKK=2\n", "", "KK=2\n"},
		{"\xff\xfeL\x00=\x001\x00\r\x00\n\x00", "new", "L=1\r\nK=new\r\n"},
		{"L=caf\xe9\n", "new", "L=caf\xe9\nK=new\n"},
	} {
		if got := SetInEnv(c[0], "K", c[1]); got != c[2] {
			t.Errorf("setting %q in %q gave %q, want %q", c[1], c[0], got, c[2])
		}
	}
}

func FuzzEnv(f *testing.F) {
	f.Add("A=1\nexport K='x' # y\r\nB=\"", `a "b" \ #c`)
	f.Fuzz(func(t *testing.T, text, value string) {
		if strings.ContainsAny(value, "\r\n") || !utf8.ValidString(value) || value != strings.TrimSpace(value) || strings.Contains(plainText(text), byteOrderMark) {
			t.Skip()
		}
		want := ParseEnv(text)
		if want["K"] = value; value == "" {
			delete(want, "K")
		}
		if got := ParseEnv(SetInEnv(text, "K", value)); !maps.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestConfigIsReadAsHermesReadsIt(t *testing.T) {
	config, err := ParseConfig([]byte("\ufeffa: {b: first}\r\na: {b: last, on: yes, one: x, list: [1, y]}\r\n"))
	if err != nil || config.String("a.b") != "last" || !config.Bool("a.on", false) || !config.Bool("a.b.none", true) ||
		!slices.Equal(config.Strings("a.one"), []string{"x"}) || !slices.Equal(config.Strings("a.list"), []string{"1", "y"}) {
		t.Errorf("got %v, %v", config, err)
	}
	for _, text := range []string{"key: [secret", "- a list"} {
		if _, err := ParseConfig([]byte(text)); !errors.Is(err, ErrUnreadable) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func FuzzConfig(f *testing.F) {
	f.Add([]byte("a: &x {b: [1]}\nc: {<<: *x}\na: 2\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		if config, err := ParseConfig(data); err != nil && (config != nil || !errors.Is(err, ErrUnreadable)) {
			t.Errorf("got %v, %v", config, err)
		}
	})
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func TestMask(t *testing.T) {
	homes := Homes{t.TempDir(), Default}
	write(t, homes.Path(Default, ".env"), "API_SERVER_KEY=owners-own-secret\nHOME_TOWN=Llandudno\n")
	write(t, homes.Path("ada", ".env"), "MAIL_PASSWORD='correct horse'\n")
	write(t, homes.Path("ada", "config.yaml"), "custom_providers: [{api_key: in-the-config, key_env: Llandudno}]\n")
	got := homes.Mask("ada", "in-the-config, owners-own-secret, correct horse, Llandudno, Bearer abcdefghijklmnop, api_key: abcdefgh1, https://me:pw@host, sk-abcdefghijklmnop")
	if want := "***, ***, ***, Llandudno, Bearer ***, api_key: ***, https://***@host, ***"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestThePythonIsFoundInEachKindOfLauncher(t *testing.T) {
	for launcher, want := range map[string]string{
		"#!/opt/venv/bin/python3.11\nimport sys\n":                                                      "/opt/venv/bin/python3.11",
		"#!/bin/sh\n'''exec' \"/my apps/bin/python3\" \"$0\" \"$@\"\n":                                  "/my apps/bin/python3",
		"#!/usr/bin/env bash\nunset PYTHONPATH\nexec \"/home/a/hermes-agent/venv/bin/hermes\" \"$@\"\n": "/home/a/hermes-agent/venv/bin/python",
	} {
		program := filepath.Join(t.TempDir(), "hermes")
		if write(t, program, launcher); interpreters(program)[0] != want {
			t.Errorf("%q gave %q, want %s first", launcher, interpreters(program), want)
		}
	}
}

func TestOnlyTheGatewaysProfileInheritsSecrets(t *testing.T) {
	t.Setenv("OPENROUTER_API_KEY", "x")
	i := Installation{Homes: Homes{t.TempDir(), Default}}
	if !slices.Contains(i.environment(Default), "OPENROUTER_API_KEY=x") || slices.Contains(i.environment("ada"), "OPENROUTER_API_KEY=x") {
		t.Error("the key should reach the gateway's own profile, and no other")
	}
}

func TestTheBridgeReportsWhatIsMissingAndOutlivesFailures(t *testing.T) {
	i, err := Find(Homes{t.TempDir(), Default}, testenv.Hermes(t))
	if err != nil {
		t.Fatal(err)
	}
	defer i.Close()
	survey := func() {
		t.Helper()
		got, err := i.Survey(t.Context(), "cron.jobs:create_job", "cron.jobs:no_such_name", "no_such.module", "cron")
		if err != nil || got.Version == "" || !slices.Equal(got.Missing, []string{"cron.jobs:no_such_name", "no_such.module"}) {
			t.Fatalf("got %v, %v", got, err)
		}
	}
	survey()
	if _, ok := Raised(i.Call(t.Context(), Default, "survey.survey", Args{"wrong": 1}, nil), "TypeError"); !ok {
		t.Error("an exception was not reported")
	}
	first := i.bridges[Default]
	_ = first.command.Process.Kill()
	<-first.ended
	survey()
	if err := i.Call(t.Context(), "nobody", "survey.survey", nil, nil); err == nil || i.Has("nobody") {
		t.Errorf("a call for a profile that does not exist gave %v", err)
	}
}
