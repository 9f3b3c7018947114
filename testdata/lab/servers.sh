#!/usr/bin/env bash
# Starts MariaDB and php-fpm, and configures nginx, which the tests start anew for each change.
set -euo pipefail
cd "${LAB:?}"
mkdir www conf.d tmp change data saved

openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout site.key -out site.pem -days 2 \
  -subj /CN=kettle.test -addext 'subjectAltName=DNS:kettle.test,DNS:*.kettle.test'

mariadb-install-db --no-defaults --datadir="$LAB/db" --user=root --skip-test-db
mariadbd --no-defaults --datadir="$LAB/db" --user=root --socket="$LAB/db.sock" --pid-file="$LAB/db.pid" --skip-networking &

cat >fpm.conf <<END
[global]
error_log = $LAB/fpm.log
[www]
user = root
listen = $LAB/fpm.sock
pm = static
pm.max_children = 4
php_admin_value[session.save_path] = $LAB/tmp
END
fpm=(/usr/sbin/php-fpm*)
"${fpm[-1]}" --allow-to-run-as-root --fpm-config "$LAB/fpm.conf"

cat >php.inc <<END
include /etc/nginx/fastcgi_params;
fastcgi_param SCRIPT_FILENAME \$document_root\$fastcgi_script_name;
fastcgi_pass unix:$LAB/fpm.sock;
END

# One process, so that no worker outlives a change and answers by the old rules.
cat >nginx.conf <<END
daemon off; master_process off; user root; pid $LAB/nginx.pid; error_log stderr emerg;
events {}
http {
  include /etc/nginx/mime.types; access_log off; gzip on;
  client_body_temp_path $LAB/tmp; fastcgi_temp_path $LAB/tmp; proxy_temp_path $LAB/tmp;
  scgi_temp_path $LAB/tmp; uwsgi_temp_path $LAB/tmp;
  ssl_certificate $LAB/site.pem; ssl_certificate_key $LAB/site.key;
  server { listen 80 default_server; return 301 https://\$host\$request_uri; }
  include $LAB/conf.d/*.conf;
}
END

until mariadb --no-defaults -S db.sock -e 'select 1' &>/dev/null; do
  ((SECONDS < 60)) || { echo "MariaDB did not start"; exit 1; }
  sleep 0.1
done
