#!/usr/bin/env bash
# WordPress: 41 posts under /YYYY/MM/, ten pages, tags, comments and its own sitemap.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
cd "${LAB:?}"
root=$LAB/www/www

cp -rL /usr/share/wordpress "$root" || true # Debian's tree has dangling links
mkdir -p "$root"/wp-content/{themes,uploads,mu-plugins}
cp -rLn /var/lib/wordpress/wp-content/themes/* "$root/wp-content/themes/" || true
mariadb --no-defaults -S db.sock -e "create database www; grant all on www.* to wp@localhost identified by 'wp'"
cat >"$root/wp-config.php" <<END
<?php
define('DB_NAME', 'www'); define('DB_USER', 'wp'); define('DB_PASSWORD', 'wp');
define('DB_HOST', 'localhost:$LAB/db.sock'); define('DB_CHARSET', 'utf8mb4'); \$table_prefix = 'wp_';
define('WP_HTTP_BLOCK_EXTERNAL', true); define('DISABLE_WP_CRON', true); define('WP_DEFAULT_THEME', 'twentytwentyone');
if (PHP_SAPI == 'cli') \$_SERVER += ['HTTP_HOST' => 'www.kettle.test', 'HTTPS' => 'on'];
if (!defined('ABSPATH')) define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
END

# The change is evaluated, not included, so that PHP's cache never holds it.
touch change/www.{nginx,php}
echo "<?php eval(file_get_contents('$LAB/change/www.php'));" >"$root/wp-content/mu-plugins/lab.php"

php "$here/wordpress.php" "$root" install
php "$here/wordpress.php" "$root" fill
mariadb-dump --no-defaults -S db.sock www >saved/www.sql

cat >conf.d/www.conf <<END
server {
  listen 443 ssl; server_name www.kettle.test kettle.test; root $root; index index.php;
  include $LAB/change/www.nginx;
  location / { try_files \$uri \$uri/ /index.php?\$args; }
  location ~ \.php\$ { try_files \$uri =404; include $LAB/php.inc; }
}
END
