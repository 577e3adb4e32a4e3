#!/usr/bin/env bash
# Runs Maven on a JDK 25, whatever the default java is. Without an installed Maven, fetches a pinned one.
set -euo pipefail

version=3.9.16
sha512=831a8591fe20c8243b1dbe7d71e3244f31d1665b0804b2e825e38cbbe5ce0cafb8338851f90780735568773e0a6cd07bbec107cda0b896b008b861075358b6f6

JAVA_HOME=$("$(dirname "$0")/bin/blockferry" --java-home javac)
export JAVA_HOME

if command -v mvn >/dev/null; then
  exec mvn "$@"
fi

cache=${XDG_CACHE_HOME:-$HOME/.cache}/blockferry
maven=$cache/apache-maven-$version
if [[ ! -x $maven/bin/mvn ]]; then
  mkdir -p "$cache"
  download=$(mktemp -d "$cache/download.XXXXXX")
  trap 'rm -rf "$download"' EXIT
  url=https://archive.apache.org/dist/maven/maven-3/$version/binaries/apache-maven-$version-bin.tar.gz
  echo "mvnw: Maven is not installed; fetching $url" >&2
  if ! curl --fail --silent --show-error --location --output "$download/maven.tar.gz" "$url"; then
    echo "mvnw: the download failed. Install Maven 3.8.7 or later, and run this again." >&2
    exit 1
  fi
  found=$({ sha512sum || shasum -a 512; } <"$download/maven.tar.gz" 2>/dev/null)
  if [[ ${found%% *} != "$sha512" ]]; then
    echo "mvnw: the download does not have the pinned SHA-512 checksum, so it was discarded." >&2
    exit 1
  fi
  tar -xzf "$download/maven.tar.gz" -C "$download"
  mv "$download/apache-maven-$version" "$cache/"
  rm -rf "$download"
fi
exec "$maven/bin/mvn" "$@"
