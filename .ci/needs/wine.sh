debian wine wine64
[ -f .cache/windows-node/node.exe ] ||
  micromamba create -q -y -p "$PWD/.cache/windows-node" --platform win-64 --no-deps -c conda-forge nodejs=20
npm install --prefix .cache/windows-watcher --no-save --no-package-lock --ignore-scripts --os=win32 --cpu=x64 \
  "@parcel/watcher@$(node -p "require('@parcel/watcher/package.json').version")"
