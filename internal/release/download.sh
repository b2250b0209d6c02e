#!/usr/bin/env bash
# A step of action.yml. If the action's ref is a release, or a commit, tag or
# branch that is at one, it puts that release's binary in
# $RUNNER_TEMP/ci-triage-bin and sets the output "found". Otherwise the action
# builds itself. Only a download that does not match its checksum is an error.
set -euo pipefail

give_up() {
  echo "Building from source: $1."
  exit 0
}

# The runner keeps an action in _actions/OWNER/NAME/REF. github.action_ref will
# not do: inside another composite action, it is that one's.
path=${GITHUB_ACTION_PATH//\\//}
[[ $path =~ .*/_actions/([^/]+/[^/]+)/(.*[^/]) ]] || give_up "the action is a local one"
repository=$GITHUB_SERVER_URL/${BASH_REMATCH[1]}
ref=${BASH_REMATCH[2]}

version_form='v[0-9]+[.][0-9]+[.][0-9]+(-[0-9A-Za-z.-]+)?'
version=$ref
if [[ ! $ref =~ ^$version_form$ ]]; then
  refs=$(GIT_TERMINAL_PROMPT=0 git -C "$RUNNER_TEMP" -c credential.helper= ls-remote --heads --tags "$repository") ||
    give_up "the tags of $repository cannot be listed"
  # An annotated tag is listed twice: as itself, and then with ^{} as its commit.
  version=$(awk -v ref="$ref" -v form="^refs/tags/$version_form\$" '
    { sub(/\^[{][}]$/, "", $2); commit[$2] = $1 }
    END {
      wanted = ref
      if (("refs/heads/" ref) in commit) wanted = commit["refs/heads/" ref]
      if (("refs/tags/" ref) in commit) wanted = commit["refs/tags/" ref]
      for (name in commit) if (name ~ form && commit[name] "" == wanted "") print substr(name, length("refs/tags/") + 1)
    }' <<<"$refs" | LC_ALL=C sort | sed -n 1p)
  [[ -n $version ]] || give_up "$ref is not at a release"
fi

case $RUNNER_OS in
  Linux) os=linux suffix=.tar.gz ;;
  macOS) os=darwin suffix=.tar.gz ;;
  Windows) os=windows suffix=.zip ;;
  *) give_up "releases are not built for $RUNNER_OS" ;;
esac
case $RUNNER_ARCH in
  X64) arch=amd64 ;;
  ARM64) arch=arm64 ;;
  *) give_up "releases are not built for $RUNNER_ARCH" ;;
esac
name=ci-triage_${version}_${os}_$arch
archive=$name$suffix

cd "$RUNNER_TEMP"
rm -rf ci-triage-bin ci-triage-download
mkdir ci-triage-bin ci-triage-download
cd ci-triage-download
for file in SHA256SUMS "$archive"; do
  curl --fail --silent --show-error --location --retry 3 --max-time 120 --output "$file" \
    "$repository/releases/download/$version/$file" || give_up "$file of $version cannot be downloaded"
done

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }
listed=$(awk -v file="$archive" '$2 == file { print $1 }' SHA256SUMS)
actual=$(sha256 <"$archive" | cut -d ' ' -f 1)
if [[ $actual != "$listed" ]]; then
  echo "::error::$archive does not match its checksum in the release's SHA256SUMS, so it was not run."
  exit 1
fi

if [[ $os == windows ]]; then
  unzip -q "$archive"
else
  tar -xzf "$archive"
fi
mv "$name"/ci-triage* ../ci-triage-bin/
echo "Using the binary of $version."
echo "found=true" >>"$GITHUB_OUTPUT"
