#!/bin/sh
# Makes the repositories in this folder with openssl 3 and keytool. Their keys protect nothing.
set -eu
out=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
pass=pass:secret

certificate() {
  name=$1
  shift
  openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 36500 -keyout "$name.key" -out "$name.crt" "$@"
}
certificate ca -subj /CN=authority
certificate one -CA ca.crt -CAkey ca.key -set_serial 0x01ab -subj /DC=com/DC=example/C=GB/O=Acme/OU=Large/OU=Small/CN=one/emailAddress=one@example.com
certificate two -CA ca.crt -CAkey ca.key -subj /CN=two

export_one() {
  file=$1
  shift
  openssl pkcs12 -export -inkey one.key -in one.crt -certfile ca.crt -name One -passout $pass -out "$file" "$@"
}
export_one openssl.p12
export_one rc2.p12 -legacy
export_one 3des.p12 -certpbe PBE-SHA1-3DES -keypbe PBE-SHA1-3DES -macalg sha1
export_one unencrypted.p12 -certpbe NONE -keypbe NONE -nomac
export_one blank.p12 -passout pass:
export_one unicode.p12 -passout pass:sécret
openssl pkcs12 -export -nokeys -in ca.crt -passout $pass -out openssl-trust.p12
openssl pkcs12 -in openssl.p12 -passin $pass -passout $pass -out converted.pem
openssl ec -in one.key -aes256 -passout $pass -out traditional.pem

openssl pkcs12 -export -inkey two.key -in two.crt -name Two -passout $pass -out two.in
keytool -importcert -noprompt -alias ca -file ca.crt -keystore keytool-trust.p12 -storepass secret
cp keytool-trust.p12 keytool.p12
for source in openssl.p12 two.in; do
  keytool -importkeystore -srckeystore $source -srcstorepass secret -destkeystore keytool.p12 -deststorepass secret
done
cp ./*.p12 ./*.pem "$out"
chmod 644 "$out"/*.p12 "$out"/*.pem
