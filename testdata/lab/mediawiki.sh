#!/usr/bin/env bash
# MediaWiki in Wikipedia's layout: articles under /wiki/ and in a sitemap, everything else under /w/.
set -euo pipefail
cd "${LAB:?}"
root=$LAB/www/wiki

mkdir -p "$root/sitemap" data/wiki wikitext
cp -rL /usr/share/mediawiki "$root/w" || true # Debian's tree has dangling links
rm -f "$root/w/LocalSettings.php"

# More than ten articles, so that losing one is less than a tenth of the site.
titles=(Sencha Matcha Assam Oolong Chai Puerh Darjeeling Rooibos Jasmine Gyokuro Keemun Teapot Kettle Administration_of_tea)
links=$(printf '[[%s]], ' "${titles[@]//_/ }")
for title in Main_Page "${titles[@]}"; do
  echo "'''$title''' is about tea. See ${links}[[Not written yet]] and [[Green tea]]. [[Category:Tea]]" >"wikitext/$title.txt"
done
echo '#REDIRECT [[Sencha]]' >wikitext/Green_tea.txt

export MW_INSTALL_PATH=$root/w
maintain() { php "$root/w/maintenance/$1.php" "${@:2}"; }
maintain install --dbtype sqlite --dbpath "$LAB/data/wiki" --server https://wiki.kettle.test --scriptpath /w \
  --confpath "$root/w" --skins Vector --pass lab-only-Passw0rd TeaWiki admin
touch change/wiki.{nginx,php}
cat >>"$root/w/LocalSettings.php" <<END
\$wgArticlePath = '/wiki/\$1'; \$wgUsePathInfo = true; \$wgJobRunRate = 0; \$wgCacheDirectory = '$LAB/tmp/wiki';
eval(file_get_contents('$LAB/change/wiki.php'));
END
maintain importTextFiles --overwrite --rc "$LAB"/wikitext/*.txt
maintain runJobs
maintain generateSitemap --fspath "$root/sitemap" --urlpath /sitemap/ --identifier tea --skip-redirects
cp -a data/wiki saved/

# load.php serves the stylesheets and scripts, so a healthy wiki allows it.
cat >"$root/robots.txt" <<END
User-agent: *
Allow: /w/load.php
Disallow: /w/

Sitemap: https://wiki.kettle.test/sitemap/sitemap-index-tea.xml
END

cat >conf.d/wiki.conf <<END
server {
  listen 443 ssl; server_name wiki.kettle.test; root $root;
  include $LAB/change/wiki.nginx;
  location = / { return 301 /wiki/Main_Page; }
  location /wiki/ { rewrite ^ /w/index.php last; }
  location ~ ^/w/.*\.php\$ { include $LAB/php.inc; fastcgi_param MW_INSTALL_PATH $root/w; }
}
END
