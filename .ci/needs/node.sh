# The oldest Node 20 that conda-forge has, and the two newest LTS lines.
for version in 20.1.0 24 26; do
  [ -x ".cache/node-$version/bin/node" ] ||
    micromamba create -q -y -p "$PWD/.cache/node-$version" -c conda-forge "nodejs=$version"
done
