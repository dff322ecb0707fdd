# The oldest, a middle and the newest Node 20 that conda-forge has, and every later LTS line.
for version in 20.1.0 20.19 20 22 24 26; do
  [ -x ".cache/node-$version/bin/node" ] ||
    micromamba create -q -y -p "$PWD/.cache/node-$version" -c conda-forge "nodejs=$version"
done
