package fetch

import (
	"bytes"
	"net/http"
)

// challenger names the bot protection that answered in a site's place, or
// returns "". A CDN's mere presence, such as a cf-ray header, shows nothing.
func challenger(response *http.Response) string {
	switch header := response.Header; {
	case header.Get("Cf-Mitigated") == "challenge":
		return "Cloudflare"
	case header.Get("X-Amzn-Waf-Action") != "":
		return "AWS WAF"
	case header.Get("X-Vercel-Mitigated") != "":
		return "Vercel"
	case header.Get("Sg-Captcha") != "":
		return "SiteGround"
	case response.StatusCode == http.StatusNotFound: // a site's own page, which may load a vendor's script
		return ""
	case response.StatusCode == http.StatusOK:
		return challengePage(bodyOf(response).data)
	}
	return refusalPage(bodyOf(response).data)
}

// challengePage looks only at the top of a page, for markup that an article
// about bot protection would have had to escape.
func challengePage(page []byte) string {
	top := page[:min(len(page), 2048)]
	_, title, _ := bytes.Cut(top, []byte("<title>"))
	title, _, _ = bytes.Cut(title, []byte("<"))
	switch string(title) {
	case "Just a moment...", "Attention Required! | Cloudflare":
		return "Cloudflare"
	case "Making sure you&#39;re not a bot!", "Making sure you're not a bot!":
		return "Anubis"
	case "Pardon Our Interruption":
		return "Imperva"
	case "DDoS-Guard":
		return "DDoS-Guard"
	case "Vercel Security Checkpoint":
		return "Vercel"
	}
	return ""
}

// refusalPage looks through a page that did not come with status 200.
func refusalPage(page []byte) string {
	for _, sign := range []struct{ text, vendor string }{
		{"_cf_chl_opt", "Cloudflare"},
		{"captcha-delivery.com", "DataDome"},
		{"px-captcha", "HUMAN"},
		{"Incapsula incident ID", "Imperva"},
	} {
		if bytes.Contains(page, []byte(sign.text)) {
			return sign.vendor
		}
	}
	return challengePage(page)
}
