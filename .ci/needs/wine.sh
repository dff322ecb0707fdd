debian wine wine64
[ -f .cache/windows-node/node.exe ] ||
  micromamba create -q -y -p "$PWD/.cache/windows-node" --platform win-64 --no-deps -c conda-forge nodejs=20
