package page

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

// pieces are the parts from which awkward pages are made.
func pieces() []string {
	return []string{
		`<a href=/1>`, `<a href="/2>x">`, `<A HREF='/3'>`, `<aREA href=/4>`, `<img src=/5>`, `</a>`, `<p>`, `<h1>`, `</p>`, `text`, ` `, "\n",
		`<div title="`, `<div title='`, `<div a=b`, `</div x="`, `<my-card x = "`, `"`, `'`, `=`, `>`, `<`, `</`, `/>`, "\x00", `<a-b href=/6>`,
		`<!--`, `-->`, `<!x`, `<?php`, `<script>`, `</script>`, `<style>`, `<style/>`, `</style>`, `<textarea>`, `</textarea>`, `<xmp>`,
		`<title>`, `</title>`, `<svg>`, `</svg>`, `</SVG>`, `<noscript>`, `</noscript>`, `<template>`, `</template>`, `<iframe src=/7>`, `</iframe>`,
		`<meta name=robots content=noindex>`, `<meta http-equiv=refresh content="0;/8">`, `<base href=/b/>`, `<input type=password>`,
		`<a`, `<img`, `<script`, `<svg`, `<h1`, `<link rel=canonical`, `</script`, ` href`, ` href=`, ` href="/9"`, ` href=""`, ` src='/10'`, ` src=/11`, ` nomodule`,
		` HREF="/12"`, ` href="/13?a&amp;b"`, " href=\"/\r14\"", "\r", "\f", `/`, `noindex`, `</SCRIPT>`, `<![CDATA[`, `]]>`, `<template shadowrootmode=open>`,
		`<div`, `<p x="y"`, ` x="y">`, ` x="">`, ` x='y">`, ` x=">`, ` x= ">`, `<br>`, `</body>`, `<b>`, `<canvas>`, `<bGsound>`, `        `,
	}
}

func sameAsWholePage(t *testing.T, document []byte, isXML bool) {
	t.Helper()
	skimmed, whole := new(scanner).scan(&skimmer{rest: document}, isXML), new(scanner).scan(bytes.NewReader(document), isXML)
	if !reflect.DeepEqual(skimmed.Page, whole.Page) || !reflect.DeepEqual(skimmed.links, whole.links) || skimmed.base != whole.base {
		t.Fatalf("%q\nskimmed: %+v %v\nwhole:   %+v %v", document, skimmed.Page, skimmed.links, whole.Page, whole.links)
	}
}

func TestSkimmingLosesNothing(t *testing.T) {
	random, parts := rand.New(rand.NewPCG(1, 2)), pieces()
	for range 100_000 {
		document := []byte("<head>")
		for range random.IntN(14) {
			document = append(document, parts[random.IntN(len(parts))]...)
		}
		sameAsWholePage(t, document, random.IntN(4) == 0)
	}
}

func FuzzSkim(f *testing.F) {
	f.Add([]byte(strings.Join(pieces(), "")), false)
	for _, piece := range pieces() {
		f.Add([]byte(`<p>`+piece+`<a href=/x><b>"'><a href=/y>`), false)
	}
	f.Fuzz(func(t *testing.T, document []byte, isXML bool) {
		sameAsWholePage(t, document, isXML)
	})
}
