#!/usr/bin/env bash
# build.sh INSTALLATION SCRATCH VERSION ARCH OUTPUT: wraps an installation in a .deb.
# IBM MQ has /opt/mqm and /var/mqm, and may link its commands, libraries and headers into /usr.
# So every path here has emcue in it, and the loader's own folders get nothing.
set -euo pipefail

installation=$1 root=$2 version=$3 arch=$4 output=$5
here=$(dirname "$0")
prefix=$root/usr/lib/emcue

mkdir -p "$root"/{DEBIAN,usr/bin,usr/lib/{systemd/system,sysusers.d},usr/share/{cmake,doc,pkgconfig}}
cp -a "$installation" "$prefix"
ln -s ../lib/emcue/bin/emcue "$root/usr/bin/emcue"
ln -s ../../lib/emcue/share/cmake/emcue "$root/usr/share/cmake/emcue"
# A link will not do, since pkg-config takes pcfiledir from where it found the file.
for file in "$prefix"/lib64/pkgconfig/*.pc; do
  sed '/^prefix=/s|$|/lib/emcue|' "$file" >"$root/usr/share/pkgconfig/${file##*/}"
done
mv "$prefix/share/systemd/emcue.service" "$root/usr/lib/systemd/system"
mv "$prefix/share/systemd/emcue.conf" "$root/usr/lib/sysusers.d"
mv "$prefix/share/bash-completion" "$root/usr/share"
mv "$prefix/share/doc/emcue" "$root/usr/share/doc"
cat "$prefix/LICENSE" "$prefix/THIRD_PARTY_NOTICES" >"$root/usr/share/doc/emcue/copyright"
rmdir "$prefix"/share/{doc,systemd}

glibc=$(readelf --version-info "$prefix"/lib64/*.so "$prefix"/samp/bin/* | grep -o 'GLIBC_[0-9][0-9.]*' | sort -V | tail -n 1)
kilobytes=$(find "$root/usr" -type f -printf '%s\n' | awk '{ sum += int(($1 + 1023) / 1024) } END { print sum }')
sed -e "s/@VERSION@/$version/" -e "s/@ARCH@/$arch/" -e "s/@GLIBC@/${glibc#GLIBC_}/" -e "s/@SIZE@/$kilobytes/" \
  "$here/control.in" >"$root/DEBIAN/control"
install -m 755 "$here/prerm.sh" "$root/DEBIAN/prerm"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

find "$root" -type d -exec chmod u=rwx,go=rx,a-s {} +
find "$root" -exec touch --no-dereference --date="@$SOURCE_DATE_EPOCH" {} +
dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$output" >/dev/null
