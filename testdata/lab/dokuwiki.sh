#!/usr/bin/env bash
# DokuWiki as shipped: every page is doku.php?id=..., with no robots.txt and no sitemap. It is a natural crawler trap.
set -euo pipefail
cd "${LAB:?}"
root=$LAB/www/doku

cp -rL /usr/share/dokuwiki "$root" || true # Debian's tree has dangling links
rm -rf "$root"/{inc/preload.php,conf,data}
cp -rL /etc/dokuwiki "$root/conf" || true
cp -rL /var/lib/dokuwiki/data data/doku

# Without indexdelay = 0, new pages say noindex for five days.
touch change/doku.{nginx,php}
rm -f "$root/conf/local.php"
cat >"$root/conf/local.php" <<END
<?php
\$conf = ['title' => 'TeaDoku', 'savedir' => '$LAB/data/doku', 'useacl' => 0, 'indexdelay' => 0, 'updatecheck' => 0] + \$conf;
eval(file_get_contents('$LAB/change/doku.php'));
END

for n in {1..40}; do
  echo "  * [[tea$n]]"
  printf '====== Tea %s ======\nAll about tea %s. [[start]]\n' "$n" "$n" >"data/doku/pages/tea$n.txt"
done >data/doku/pages/start.txt
cp -a data/doku saved/

cat >conf.d/doku.conf <<END
server {
  listen 443 ssl; server_name doku.kettle.test; root $root; index doku.php;
  include $LAB/change/doku.nginx;
  location ~ \.php\$ { include $LAB/php.inc; }
}
END
